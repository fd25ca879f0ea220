// Package finding is what a run reports, as plain data that outlives the syntax it came from.
package finding

import (
	"cmp"
	"go/token"
	"slices"
)

// A Finding is one report of one rule.
type Finding struct {
	Span
	Rule    string
	Message string
	Package string // the import path
	Func    string // the top-level declaration that holds it, as "Name" or "Type.Name"

	// Operation names what is retried. It is empty if the finding is not about a retry site.
	Operation string
	// Digest stands for the tokens of the site, whatever their layout and place.
	Digest string
	// Extent is the code whose change makes the finding a new one: its site and its operation.
	Extent []Span

	Chain []Step // the calls that lead to the cause
	Fixes []Fix  // alternatives, the safest first
}

// A Span is a stretch of one file, whose name is absolute.
type Span struct{ Start, End token.Position }

// A Step is one call in a chain.
type Step struct {
	Span
	Message string
}

// A Fix is a set of edits that are made together.
type Fix struct {
	Title string
	Edits []Edit
}

// An Edit replaces a span. Its positions take no notice of //line directives.
type Edit struct {
	Span
	Text string
}

// Sort puts findings in the order of their places, and drops repeats.
func Sort(findings []Finding) []Finding {
	slices.SortStableFunc(findings, compare)
	return slices.CompactFunc(findings, func(a, b Finding) bool { return compare(a, b) == 0 })
}

func compare(a, b Finding) int {
	return cmp.Or(ComparePositions(a.Start, b.Start), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
}

// ComparePositions orders positions by file, line and column.
func ComparePositions(a, b token.Position) int {
	return cmp.Or(cmp.Compare(a.Filename, b.Filename), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
