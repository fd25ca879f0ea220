package suite

import (
	"cmp"
	"go/ast"
	"iter"
	"slices"
	"strings"
)

// Arbitrate returns the findings of one package, in the given order, without
// the fixes that conflict with one of higher priority. The fixes that remain can
// be applied together once identical edits are merged; the next run offers the others.
func (s *Suite) Arbitrate(files []*ast.File, findings []Finding) []Finding {
	findings = slices.Clone(findings)
	var order []*Finding
	for i := range findings {
		if len(findings[i].SuggestedFixes) > 0 {
			order = append(order, &findings[i])
		}
	}
	priority := func(f *Finding) int {
		return slices.IndexFunc(s.Rules, func(rule Rule) bool { return rule.Name == f.Rule })
	}
	slices.SortStableFunc(order, func(a, b *Finding) int { return cmp.Compare(priority(a), priority(b)) })

	var accepted []change
	for _, finding := range order {
		var changes []change
		for _, edit := range finding.SuggestedFixes[0].TextEdits {
			changes = append(changes, describeEdit(files, edit))
		}
		if slices.ContainsFunc(changes, func(c change) bool { return slices.ContainsFunc(accepted, c.conflicts) }) || orphans(changes, accepted) {
			finding.SuggestedFixes = nil
			continue
		}
		accepted = append(accepted, changes...)
	}
	return findings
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
