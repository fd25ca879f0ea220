// Package why tells what retrylint has made of some code, and for what reasons.
package why

import (
	"bytes"
	"cmp"
	"fmt"
	"go/token"
	"io"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/site"
)

// A Subject is a loop, a call or a function that retrylint has looked at.
type Subject struct {
	finding.Span
	What string // "loop", "call of retry.Do"
	Func string

	Description string // of the site, as the retry map gives it; empty if it is none
	Rejection   Reason // why it is none
	Followed    []Step // the calls that lead to the operation
	Notes       []Reason
	Verdicts    []Verdict
}

// A Reason is a [site.Reason] with its place, which may be missing.
type Reason struct {
	site.Reason
	At token.Position
}

// A Step is a call that the simulation has followed.
type Step struct {
	Name string
	At   token.Position
}

// A Verdict is a rule's finding, or the reason for its silence, or a finding with the reason why it is not shown.
type Verdict struct {
	Rule, Level, Message string
	Silence              Reason
}

// maxNotes keeps the notes of a long attempt from hiding the verdicts.
const maxNotes = 25

// Write prints the subjects, with paths from dir.
func Write(w io.Writer, subjects []Subject, dir string) error {
	p := &printer{dir: dir}
	for i, s := range subjects {
		if i > 0 {
			p.out.WriteByte('\n')
		}
		p.subject(s)
	}
	_, err := p.out.WriteTo(w)
	return err
}

// WriteNearest says that a line has no candidate on it, and lists some that lie near it.
func WriteNearest(w io.Writer, at token.Position, nearest []Subject, dir string) error {
	p := &printer{dir: dir}
	p.line(0, "%s: there is no loop here, and no call that retrylint knows to retry", p.place(at))
	if len(nearest) > 0 {
		p.line(0, "the nearest candidates are:")
	}
	for _, s := range nearest {
		p.line(1, "%s: %s in %s", p.place(s.Start), s.What, s.Func)
	}
	_, err := p.out.WriteTo(w)
	return err
}

type printer struct {
	out bytes.Buffer
	dir string
}

func (p *printer) line(depth int, format string, args ...any) {
	fmt.Fprintf(&p.out, "%s%s\n", strings.Repeat("  ", depth), plain.Line(fmt.Sprintf(format, args...)))
}

func (p *printer) place(at token.Position) string {
	return fmt.Sprintf("%s:%d", report.Relative(p.dir, at.Filename), at.Line)
}

func (p *printer) subject(s Subject) {
	switch {
	case s.Description != "":
		p.out.WriteString(s.Description)
	case s.Rejection.Holds():
		p.line(0, "%s:%d: the %s in %s is no retry", p.place(s.Start), s.Start.Column, s.What, s.Func)
		p.line(1, "because %s", p.reason(s.Rejection))
	default:
		p.line(0, "%s:%d: %s in %s", p.place(s.Start), s.Start.Column, s.What, s.Func)
	}
	if len(s.Followed) > 0 {
		p.line(1, "followed")
	}
	for _, step := range s.Followed {
		if step.At.IsValid() {
			step.Name += " at " + p.place(step.At)
		}
		p.line(2, "%s", step.Name)
	}
	notes := slices.DeleteFunc(slices.Clone(s.Notes), func(r Reason) bool { return r.Reason == s.Rejection.Reason })
	p.notes("not followed", notes, func(b site.Basis) bool { return !b.IsGuess() })
	p.notes("guessed", notes, site.Basis.IsGuess)
	p.verdicts(s.Verdicts)
}

func (p *printer) notes(title string, notes []Reason, wanted func(site.Basis) bool) {
	notes = slices.DeleteFunc(slices.Clone(notes), func(r Reason) bool { return !wanted(r.Basis) })
	if len(notes) > 0 {
		p.line(1, "%s", title)
	}
	for i, note := range notes {
		if i == maxNotes {
			p.line(2, "and %d more", len(notes)-i)
			break
		}
		p.line(2, "%s", p.reason(note))
	}
}

func (p *printer) verdicts(verdicts []Verdict) {
	if len(verdicts) > 0 {
		p.line(1, "rules")
	}
	for _, v := range verdicts {
		switch {
		case !v.Silence.Holds():
			p.line(2, "%-15s %s: %s", v.Rule, cmp.Or(v.Level, "error"), v.Message)
		case v.Message != "":
			p.line(2, "%-15s not shown: %s", v.Rule, p.reason(v.Silence))
			p.line(2, "%-15s %s", "", v.Message)
		default:
			p.line(2, "%-15s quiet: %s", v.Rule, p.reason(v.Silence))
		}
	}
}

func (p *printer) reason(r Reason) string {
	where := ""
	if r.At.IsValid() {
		where = p.place(r.At)
	}
	return r.Describe(where)
}
