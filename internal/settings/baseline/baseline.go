// Package baseline records the findings that a code base already has, so that only others fail a run.
//
// A baseline is a header and one line for each finding, sorted, so that
// branches which change different functions merge without a conflict:
//
//	retrylint baseline 1
//	example.com/shop/pay Client.Charge blindretry 5d41402a c.post
//
// An entry names no file, line or message, and so survives changes to those.
package baseline

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/settings/document"
)

const (
	title   = "retrylint baseline"
	version = "1"
	maxSize = 64 << 20
)

// An Entry excuses one finding.
type Entry struct {
	Package, Func, Rule, Operation string

	Digest string // of the code
	Line   int    // in the baseline
}

// kind is what an entry has in common with the findings that it can excuse.
type kind struct{ pkg, fn, rule string }

func (e Entry) kind() kind { return kind{e.Package, e.Func, e.Rule} }

// matches holds the ways in which an entry fits a finding of its kind, the closest first. How an operation is
// named depends on the version of retrylint, so unchanged code is excused under any name, but for further writes.
var matches = []func(entry, found Entry) bool{
	func(entry, found Entry) bool {
		return entry.Digest == found.Digest && entry.Operation == found.Operation
	},
	func(entry, found Entry) bool {
		return entry.Digest == found.Digest && len(entry.calls()) >= len(found.calls())
	},
	func(entry, found Entry) bool { return entry.Operation == found.Operation },
	func(entry, found Entry) bool { return slices.Equal(entry.calls(), found.calls()) },
}

// calls returns the sorted names in the operation, without their receivers.
func (e Entry) calls() []string {
	names := strings.Split(e.Operation, ",")
	for i, name := range names {
		names[i] = name[strings.LastIndex(name, ".")+1:]
	}
	slices.Sort(names)
	return names
}

func (e Entry) String() string {
	return strings.Join([]string{e.Package, e.Func, e.Rule, e.Digest, e.Operation}, " ")
}

func entryOf(f finding.Finding) Entry {
	word := func(text string) string { return cmp.Or(strings.Join(strings.Fields(plain.Line(text)), ""), "-") }
	return Entry{Package: word(f.Package), Func: word(f.Func), Rule: f.Rule, Digest: word(f.Digest), Operation: word(f.Operation)}
}

// Write writes the baseline that excuses the findings.
func Write(w io.Writer, findings []finding.Finding) error {
	var lines []string
	for _, f := range findings {
		lines = append(lines, entryOf(f).String()+"\n")
	}
	slices.Sort(lines)
	_, err := io.WriteString(w, title+" "+version+"\n"+strings.Join(lines, ""))
	return err
}

// Read reads a baseline file.
func Read(name string) ([]Entry, error) {
	text, err := document.Read(name, maxSize)
	if err != nil {
		return nil, err
	}
	return parse(name, string(text))
}

func parse(name, text string) (entries []Entry, err error) {
	number, headed := 0, false
	for line := range strings.Lines(text) {
		number++
		fields := strings.Fields(line)
		header, isHeader := strings.CutPrefix(strings.Join(fields, " "), title+" ")
		switch {
		case len(fields) == 0 || strings.HasPrefix(fields[0], "#"):
		case strings.HasPrefix(fields[0], "<<<<<<<"):
			return nil, fmt.Errorf("%s:%d: unresolved merge conflict; keep the lines of both sides", name, number)
		case isHeader && header != version:
			return nil, fmt.Errorf("%s:%d: this retrylint reads baselines of version %s, not %.20q; upgrade it", name, number, version, header)
		case isHeader:
			headed = true
		case !headed:
			return nil, fmt.Errorf("%s:%d: want %q; write baselines with retrylint baseline", name, number, title+" "+version)
		case len(fields) != 5:
			return nil, fmt.Errorf("%s:%d: want package, function, rule, digest and operation, found %d fields", name, number, len(fields))
		default:
			entries = append(entries, Entry{Package: fields[0], Func: fields[1], Rule: fields[2], Digest: fields[3], Operation: fields[4], Line: number})
		}
	}
	if !headed {
		return nil, fmt.Errorf("%s: the baseline is empty; write it with retrylint baseline", name)
	}
	return entries, nil
}

// Apply returns the findings that no entry excuses, and the entries that excuse none.
// An entry goes to a finding whose code is unchanged before it goes to another.
func Apply(entries []Entry, findings []finding.Finding) (left []finding.Finding, stale []Entry) {
	unused := map[kind][]Entry{}
	for _, e := range entries {
		unused[e.kind()] = append(unused[e.kind()], e)
	}
	left = slices.Clone(findings)
	for _, match := range matches {
		left = slices.DeleteFunc(left, func(f finding.Finding) bool {
			want := entryOf(f)
			i := slices.IndexFunc(unused[want.kind()], func(e Entry) bool { return match(e, want) })
			if i >= 0 {
				unused[want.kind()] = slices.Delete(unused[want.kind()], i, i+1)
			}
			return i >= 0
		})
	}
	for _, entries := range unused {
		stale = append(stale, entries...)
	}
	slices.SortFunc(stale, func(a, b Entry) int { return cmp.Compare(a.Line, b.Line) })
	return left, stale
}
