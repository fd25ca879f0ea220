// Package novelty tells which findings of one version of the code, the head, another version lacks, the base.
//
// Each finding of the base excuses at most one of the head, of the same rule, so a copy is new. The two are the
// same finding if they are in the same declaration and about the same operation, however the retry was edited; or
// if the code has left one declaration and much the same code has arrived in another, which covers a move, a
// renamed function and an extracted one. The operation may have been renamed too. Even so, the finding is new if
// it has become an error, or if it is about a write that the old one was not.
package novelty

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/retrylint/retrylint/internal/output/finding"
)

// minLikeness is the share of its shape that code must keep to count as moved, and not as written anew.
const minLikeness = 0.8

// A Comparison is of two versions of a tree of files. It reads each file once.
type Comparison struct {
	base, head *version
	changed    func() []string // the folders whose Go files differ
	renames    func() renames
}

// Compare returns the comparison of the trees with the given roots.
func Compare(base, head string) *Comparison {
	c := &Comparison{base: newVersion(base), head: newVersion(head)}
	c.changed = sync.OnceValue(func() []string { return changedFolders(base, head) })
	c.renames = sync.OnceValue(c.findRenames)
	return c
}

// Folders returns the folders of the base that must be analyzed to judge the head's findings:
// their own, and those that their code may have moved from.
func (c *Comparison) Folders(head []finding.Finding) []string {
	folders := map[string]bool{}
	var arrivals []*flaw
	for _, f := range c.head.flaws(head) {
		if c.base.folder(f.folder).exists {
			folders[f.folder] = true
		}
		if f.onlyIn(c.head, c.base) {
			arrivals = append(arrivals, f)
		}
	}
	if len(arrivals) > 0 {
		for _, folder := range c.changed() {
			if !folders[folder] && c.mayHaveLost(folder, arrivals) {
				folders[folder] = true
			}
		}
	}
	var paths []string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		paths = append(paths, c.base.path(folder))
	}
	return paths
}

// mayHaveLost reports whether a declaration that the head has changed or removed held code like that of a flaw.
func (c *Comparison) mayHaveLost(folder string, flaws []*flaw) bool {
	for name, code := range c.base.folder(folder).code {
		if code == c.head.folder(folder).code[name] {
			continue
		}
		old := shapeOf(code)
		if slices.ContainsFunc(flaws, func(f *flaw) bool { return old.covers(f.shape()) >= minLikeness*minLikeness }) {
			return true
		}
	}
	return false
}

// New returns the findings of the head that those of the base do not excuse, in their order.
func (c *Comparison) New(base, head []finding.Finding) []finding.Finding {
	old, now := c.base.flaws(base), c.head.flaws(head)
	pair(old, now, func(f *flaw) bucket { return bucket{f.Rule, f.folder, f.Func, f.Code} }, unedited)
	pair(old, now, func(f *flaw) bucket { return bucket{f.Rule, f.folder, f.Func, ""} }, c.edited)

	left := slices.DeleteFunc(old, func(f *flaw) bool { return f.twin != nil || !f.onlyIn(c.base, c.head) })
	arrived := slices.DeleteFunc(slices.Clone(now), func(f *flaw) bool { return f.twin != nil || !f.onlyIn(c.head, c.base) })
	// Declarations that keep their name come first, so that a copy beside them is the one that is new.
	pair(left, arrived, func(f *flaw) bucket { return bucket{rule: f.Rule, declaration: f.Func} }, c.moved)
	pair(left, arrived, func(f *flaw) bucket { return bucket{rule: f.Rule} }, c.moved)

	var fresh []finding.Finding
	for _, f := range now {
		if f.twin == nil || f.twin.Level.Below(f.Level) || c.writesMore(f.twin, f) {
			fresh = append(fresh, *f.Finding)
		}
	}
	return fresh
}

// A bucket is what flaws must have in common to be compared.
type bucket struct{ rule, folder, declaration, code string }

// pair makes twins of the flaws that have none yet, the most alike first. A likeness of 0 rules a pair out.
func pair(old, now []*flaw, bucketOf func(*flaw) bucket, likeness func(old, now *flaw) float64) {
	buckets := map[bucket][]*flaw{}
	for _, f := range old {
		if f.twin == nil {
			buckets[bucketOf(f)] = append(buckets[bucketOf(f)], f)
		}
	}
	type candidate struct {
		old, now *flaw
		likeness float64
	}
	var candidates []candidate
	for _, f := range now {
		if f.twin != nil {
			continue
		}
		for _, before := range buckets[bucketOf(f)] {
			if score := likeness(before, f); score > 0 {
				candidates = append(candidates, candidate{before, f, score + tieBreak(before, f)})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if c.old.twin == nil && c.now.twin == nil {
			c.old.twin, c.now.twin = c.now, c.old
		}
	}
}

// tieBreak chooses among pairs whose code is equally alike.
func tieBreak(old, now *flaw) (bonus float64) {
	for _, same := range []bool{
		old.Message == now.Message,
		old.Level == now.Level,
		old.Code == now.Code,
		old.folder == now.folder,
		lastName(old.Func) == lastName(now.Func),
		filepath.Base(old.Start.Filename) == filepath.Base(now.Start.Filename),
	} {
		if same {
			bonus += 1e-6
		}
	}
	return bonus
}

func unedited(_, _ *flaw) float64 { return 1 }

// edited compares flaws of one declaration. Another call of a loop may have become its operation.
func (c *Comparison) edited(old, now *flaw) float64 {
	if c.sameOperation(old, now) || now.mentions(old.operations) || old.mentions(now.operations) {
		return 1 + old.shape().likeness(now.shape())
	}
	return 0
}

// moved compares a flaw whose code has left its declaration with one whose code is new to its own.
func (c *Comparison) moved(old, now *flaw) float64 {
	if !c.sameOperation(old, now) {
		return 0
	}
	if likeness := old.shape().likeness(now.shape()); likeness >= minLikeness {
		return likeness
	}
	return 0
}

func (c *Comparison) sameOperation(old, now *flaw) bool {
	return len(old.operations)+len(now.operations) == 0 || slices.ContainsFunc(old.operations, func(before string) bool {
		return slices.ContainsFunc(now.operations, func(name string) bool { return c.sameName(before, name) })
	})
}

func (c *Comparison) sameName(old, now string) bool {
	return old == now || c.renames().gone[old] && c.renames().fresh[now]
}

// writesMore reports whether a flaw is about a write that its twin in the base was not.
func (c *Comparison) writesMore(old, now *flaw) bool {
	known := slices.Clone(old.Writes)
	for _, write := range now.Writes {
		i := slices.IndexFunc(known, func(before string) bool { return c.sameName(lastName(before), lastName(write)) })
		if i < 0 {
			return true
		}
		known = slices.Delete(known, i, i+1)
	}
	return false
}
