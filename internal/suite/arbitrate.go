package suite

import (
	"cmp"
	"go/ast"
	"slices"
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
		if slices.ContainsFunc(changes, func(c change) bool { return slices.ContainsFunc(accepted, c.conflicts) }) {
			finding.SuggestedFixes = nil
			continue
		}
		accepted = append(accepted, changes...)
	}
	return findings
}

// conflicts reports whether two edits of different fixes cannot both be applied.
func (a change) conflicts(b change) bool {
	if a.pos == b.pos && a.end == b.end && a.text == b.text {
		return false
	}
	if shareName(a.globals, b.globals) {
		return true
	}
	if a.file != b.file {
		return false
	}
	// An import that one fix has no more use for may be what the other relies on.
	if a.dropsImport || b.dropsImport {
		return true
	}
	return a.overlaps(b) || a.importsClash(b) || a.decl == b.decl && shareName(a.locals, b.locals)
}

func (a change) overlaps(b change) bool {
	if a.pos == b.pos {
		return !a.unordered || !b.unordered
	}
	return a.pos < b.end && b.pos < a.end
}

// importsClash reports whether two edits would declare one name twice.
// Drivers remove a doubled import only where the two lines meet in a block.
func (a change) importsClash(b change) bool {
	for name, path := range a.imports {
		if other, ok := b.imports[name]; ok && (other != path || a.pos != b.pos) {
			return true
		}
	}
	return false
}

func shareName(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return name != "_" && slices.Contains(b, name) })
}
