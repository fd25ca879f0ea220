package report

import (
	"fmt"
	"go/token"
	"io"
	"path/filepath"
	"strings"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/rule"
)

const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	yellow = "33"
)

// text writes each finding as compilers do, and below it its source line, its trace and its fix.
func (r *Report) text(w io.Writer) error {
	var out strings.Builder
	for _, f := range r.Findings {
		color := red
		if f.Level == rule.Warning {
			color = yellow
		}
		fmt.Fprintf(&out, "%s %s %s\n", r.paint(bold, r.place(r.Dir, f.Start)+":"), r.paint(color, caption(f)), plain.Line(f.Message))
		if line := strings.TrimSpace(r.line(f.Start)); line != "" {
			fmt.Fprintf(&out, "%s %s\n", r.paint(faint, fmt.Sprintf("%6d |", f.Start.Line)), plain.Line(line))
		}
		for _, line := range r.details(r.Dir, f) {
			fmt.Fprintf(&out, "    %s\n", line)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func caption(f finding.Finding) string { return fmt.Sprintf("%s: %s:", f.Rule, f.Level) }

// details returns a line for each step of a finding's trace, with paths from dir, and for what can be done about it.
func (r *Report) details(dir string, f finding.Finding) (lines []string) {
	for _, step := range f.Trace {
		step.Start.Column = 0
		place := r.place(dir, step.Start)
		if _, inside := r.path(step.Start.Filename); !inside && filepath.Dir(step.Start.Filename) != f.Dir {
			place = plain.Line(step.Start.String()) // it is in a dependency, far from dir
		}
		lines = append(lines, place+": "+plain.Line(step.Message))
	}
	for _, fix := range f.Fixes {
		if fix.Unsafe == "" {
			lines = append(lines, "fix: "+plain.Line(fix.Title)+" (retrylint -fix)")
		} else {
			lines = append(lines, "unsafe fix: "+plain.Line(fix.Title+"; check that "+fix.Unsafe)+" (retrylint -fix -unsafe-fixes)")
		}
	}
	if f.Refusal != "" {
		lines = append(lines, "no fix: "+plain.Line(f.Refusal))
	}
	if f.Advice != "" {
		lines = append(lines, "by hand: "+plain.Line(f.Advice))
	}
	return lines
}

// place returns a position with its path from dir.
func (r *Report) place(dir string, pos token.Position) string {
	if dir == r.Root {
		pos.Filename, _ = r.path(pos.Filename)
	} else {
		pos.Filename = Relative(dir, pos.Filename)
	}
	if strings.HasPrefix(strings.TrimSpace(plain.Line(pos.Filename)), "::") {
		pos.Filename = "./" + pos.Filename // or the line would be a command to GitHub's runner
	}
	return plain.Line(pos.String())
}

func (r *Report) paint(style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
