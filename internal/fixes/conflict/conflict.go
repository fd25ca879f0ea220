// Package conflict tells which suggested fixes of a package can be applied together.
package conflict

import (
	"cmp"
	"go/ast"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A Set holds fixes that can be applied together, once identical edits are merged.
type Set struct {
	files    []*ast.File
	accepted []change
}

// NewSet returns an empty set for the files of a package.
func NewSet(files []*ast.File) *Set { return &Set{files: files} }

// Add adds a fix, unless it conflicts with one that the set holds. It reports whether it did.
func (s *Set) Add(fix analysis.SuggestedFix) bool {
	var changes []change
	for _, edit := range fix.TextEdits {
		changes = append(changes, describeEdit(s.files, edit))
	}
	if slices.ContainsFunc(changes, func(c change) bool { return slices.ContainsFunc(s.accepted, c.conflicts) }) || orphans(changes, s.accepted) {
		return false
	}
	s.accepted = append(s.accepted, changes...)
	return true
}

// conflicts reports whether two edits of different fixes cannot both be applied.
func (c change) conflicts(other change) bool {
	if c.pos == other.pos && c.end == other.end && c.text == other.text {
		return false
	}
	if shareName(c.globals, other.globals) {
		return true
	}
	if c.file != other.file {
		return false
	}
	// An import that one fix has no more use for may be what the other relies on.
	if c.dropsImport || other.dropsImport {
		return true
	}
	return c.overlaps(other) || c.importsClash(other) || c.decl == other.decl && shareName(c.locals, other.locals)
}

func (c change) overlaps(other change) bool {
	if c.pos == other.pos {
		return !c.unordered || !other.unordered
	}
	if c.inCode && other.inCode { // edits that touch may each complete the same clause
		return c.pos <= other.end && other.pos <= c.end
	}
	return c.pos < other.end && other.pos < c.end
}

// importsClash reports whether two edits would declare one name twice.
// Drivers remove a doubled import only where the two lines meet in a block.
func (c change) importsClash(other change) bool {
	for name, path := range c.imports {
		if theirs, ok := other.imports[name]; ok && (theirs != path || c.pos != other.pos) {
			return true
		}
	}
	return false
}

// orphans reports whether a fix takes away the last use of an import that, but for the accepted fixes, would have another.
func orphans(fix, accepted []change) bool {
	return slices.ContainsFunc(fix, func(c change) bool {
		if c.decl == nil || c.pos == c.end {
			return false
		}
		for name := range qualifiers(c.decl) {
			if c.covers(name) && survives(name.Name, c.file, fix) && !survives(name.Name, c.file, slices.Concat(fix, accepted)) {
				return true
			}
		}
		return false
	})
}

// survives reports whether a name still qualifies something in a file after the changes.
func survives(name string, file *ast.File, changes []change) bool {
	if slices.ContainsFunc(changes, func(c change) bool { return c.file == file && strings.Contains(c.text, name+".") }) {
		return true
	}
	for use := range qualifiers(file) {
		if use.Name == name && !slices.ContainsFunc(changes, func(c change) bool { return c.covers(use) }) {
			return true
		}
	}
	return false
}

func (c change) covers(node ast.Node) bool { return c.pos <= node.Pos() && node.End() <= c.end }

// qualifiers yields the x of each x.y.
func qualifiers(root ast.Node) iter.Seq[*ast.Ident] {
	return func(yield func(*ast.Ident) bool) {
		for node := range ast.Preorder(root) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				if name, ok := selector.X.(*ast.Ident); ok && !yield(name) {
					return
				}
			}
		}
	}
}

func shareName(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return name != "_" && slices.Contains(b, name) })
}

// JoinInsertions sorts a fix's edits and makes one of the insertions at one offset.
// Drivers merge the identical edits of two fixes only if no other comes between them.
func JoinInsertions(edits []analysis.TextEdit) []analysis.TextEdit {
	edits = slices.Clone(edits)
	for i, edit := range edits {
		edits[i].End = max(edit.Pos, edit.End)
	}
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
	var joined []analysis.TextEdit
	for _, edit := range edits {
		if last := len(joined) - 1; last >= 0 && joined[last].Pos == edit.End {
			joined[last].NewText = slices.Concat(joined[last].NewText, edit.NewText)
		} else {
			joined = append(joined, edit)
		}
	}
	return joined
}
