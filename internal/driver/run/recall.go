package run

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/driver/cache"
)

// An edit changes the key of every package above it. Yet an importer sees only the declarations of the edited package,
// its small facts, and the few functions that its studies read. So the cache also notes, under a key that
// leaves out the code of the user's other packages, how much of that an analysis has read. If all that is as it was,
// the earlier outcome is recalled.

// A version is one state of the code of one of the user's packages.
type version struct {
	Key cache.Key // of its facts
	Sum cache.Key // of their bytes
}

// A state is what this run knows of one of the user's packages whose facts are settled.
type state struct {
	version
	surface cache.Key // stands for all that importers see of it and of those below it, but for their code
	code    func() *ir.Unit
}

// A receipt says what an analysis has read, and where its outcome is kept.
type receipt struct {
	Facts    cache.Key
	Reading  *ir.Reading
	Versions map[string]version // of the units that it has read
}

func (c *cachedRun) stateOf(pkg *packages.Package) (s state) {
	c.statesMu.Lock()
	defer c.statesMu.Unlock()
	return c.states[pkg.ID]
}

// settle notes the state of a package that has its facts, given their bytes.
func (c *cachedRun) settle(pkg *packages.Package, data []byte) {
	if !c.program.Own(pkg) || c.keys[pkg.ID] == (cache.Key{}) {
		return
	}
	code := new(ir.Fact)
	c.facts.get(pkg.Types, nil, code)
	surface := c.withSurfaces(cache.NewHash("surface"), pkg).Key(c.program.DeclarationsKey(pkg)).Key(c.summarizeFacts(pkg.Types))
	s := state{version{c.keys[pkg.ID], sha256.Sum256(data)}, surface.Sum(), code.Unit}
	c.statesMu.Lock()
	defer c.statesMu.Unlock()
	c.states[pkg.ID] = s
}

// withSurfaces adds what a package sees of its imports, but for the code of the user's.
func (c *cachedRun) withSurfaces(h *cache.Hash, pkg *packages.Package) *cache.Hash {
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		if imported := pkg.Imports[path]; c.program.Own(imported) {
			h.Strings(path).Key(c.stateOf(imported).surface)
		} else {
			h.Strings(path).Key(c.keys[imported.ID])
		}
	}
	return h
}

// receiptKey is zero unless the package is the user's. What is read depends on whether the rules run, and how.
func (c *cachedRun) receiptKey(pkg *packages.Package) cache.Key {
	if !c.program.Own(pkg) {
		return cache.Key{}
	}
	key := c.withSurfaces(cache.NewHash("receipt"), pkg).Key(c.settingsKey(pkg)).Key(c.program.SourceKey(pkg)).Sum()
	if c.roots[pkg.ID] {
		return c.resultKey(pkg, key)
	}
	return key
}

// statesBelow returns the states of the user's packages that a package leads to, by import path.
func (c *cachedRun) statesBelow(pkg *packages.Package, wanted map[string]*ir.Read) map[string]state {
	states, seen := map[string]state{}, map[string]bool{}
	for queue := []*packages.Package{pkg}; len(queue) > 0 && len(states) < len(wanted); queue = queue[1:] {
		for _, imported := range queue[0].Imports {
			if !seen[imported.ID] {
				seen[imported.ID], queue = true, append(queue, imported)
				if wanted[imported.PkgPath] != nil {
					states[imported.PkgPath] = c.stateOf(imported)
				}
			}
		}
	}
	return states
}

func (c *cachedRun) saveReceipt(pkg *packages.Package, reading *ir.Reading) error {
	key := c.receiptKey(pkg)
	if key == (cache.Key{}) {
		return nil
	}
	r := receipt{Facts: c.keys[pkg.ID], Reading: reading, Versions: map[string]version{}}
	for path, s := range c.statesBelow(pkg, reading.Units) {
		r.Versions[path] = s.version
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(r); err != nil {
		return err
	}
	c.put(key, data.Bytes())
	return nil
}

// recall returns the facts, and for a root the result, of an earlier analysis that has read the same as a new one would.
// It keeps them under the package's present keys too.
func (c *cachedRun) recall(pkg *packages.Package) (e entry, ok bool) {
	var r receipt
	data, ok := c.get(c.receiptKey(pkg))
	if !ok || gob.NewDecoder(bytes.NewReader(data)).Decode(&r) != nil {
		return entry{}, false
	}
	states := c.statesBelow(pkg, r.Reading.Units)
	for path := range r.Reading.Units {
		if !c.readsAlike(r.Reading, r.Versions[path], states[path]) {
			return entry{}, false
		}
	}
	if e.facts, ok = c.get(r.Facts); ok && c.roots[pkg.ID] {
		e.result, ok = c.get(c.resultKey(pkg, r.Facts))
	}
	if ok {
		c.putEntry(pkg, e)
	}
	return e, ok
}

// readsAlike reports whether a reading finds the same in a package as it did in an earlier version.
func (c *cachedRun) readsAlike(reading *ir.Reading, earlier version, now state) bool {
	if now.code == nil || now.Sum == earlier.Sum {
		return now.code != nil
	}
	data, ok := c.get(earlier.Key)
	if !ok {
		return false
	}
	before, after := c.codeIn(data), now.code()
	return before != nil && after != nil && bytes.Equal(reading.Excerpt(before), reading.Excerpt(after))
}
