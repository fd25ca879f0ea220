// Package finding is what a run reports, as plain data that outlives the syntax it came from.
package finding

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Finding is one report of one rule.
type Finding struct {
	Span
	Rule    string
	Level   rule.Level
	Message string
	Package string // the import path
	Dir     string // the package's folder, whatever a //line directive says
	Func    string // the top-level declaration that holds it, as "Name" or "Type.Name"

	// Operation names what is retried. It is empty if the finding is not about a retry site.
	Operation string
	// Writes holds, for a rule about keys, each write that the finding is about: "POST /orders".
	Writes []string
	// Code is the site, or else the statement, as [Tokens] gives it.
	Code string
	// Digest stands for Code in a baseline.
	Digest string
	// Imported is set if it was found in the package that wires the site, and not in the site's own.
	Imported bool

	Cause Cause  // the zero value if the cure lies with the finding itself
	Trace []Step // the evidence
	Fixes []Fix  // alternatives: a safe one, an unsafe one, or both in that order

	Advice  string // without a fix: what to change by hand
	Refusal string // without a fix: why one that was drafted has failed its check
}

// A Span is a stretch of one file, whose name is absolute.
type Span struct{ Start, End token.Position }

// A Step is one line of a trace.
type Step struct {
	Span
	Message string
}

// A Fix is a set of edits that are made together.
type Fix struct {
	Title  string
	Unsafe string // completes "check that ..."; empty for a safe fix
	Edits  []Edit
}

// Caption returns the title of a fix, with what the user must check if it is unsafe.
func (f Fix) Caption() string { return edit.Caption(f.Title, f.Unsafe) }

// An Edit replaces a span. Its positions take no notice of //line directives.
type Edit struct {
	Span
	Text string
}

// Sort puts findings in the order of their places, and drops repeats.
func Sort(findings []Finding) []Finding {
	slices.SortStableFunc(findings, Compare)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return Compare(a, b) == 0 })
}

// Intersect returns those of some findings that are also among others.
func Intersect(findings, others []Finding) []Finding {
	others = Sort(slices.Clone(others))
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		_, found := slices.BinarySearchFunc(others, f, Compare)
		return !found
	})
}

// Compare orders findings by place, rule and message.
func Compare(a, b Finding) int {
	return cmp.Or(ComparePositions(a.Start, b.Start), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
}

// ComparePositions orders positions by file, line and column.
func ComparePositions(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
