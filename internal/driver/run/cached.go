package run

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/suite"
)

// Cached is [Run] for a caller that needs plain data only: the result has no offers, and its sites no syntax
// and no token.Pos. It checks and analyzes only the packages that the cache lacks, and holds the syntax of few.
func Cached(program *load.Program, s *suite.Suite) (*Result, error) {
	c := &cachedRun{
		engine:  newEngine(program, s),
		tree:    tree(repo.Root(load.Home(program.Dir()))),
		keys:    map[string]cache.Key{},
		entries: map[string]entry{},
		states:  map[string]state{},
	}
	if program.Store() != nil {
		for pkg := range packages.Postorder(program.Listed()) {
			c.keys[pkg.ID] = c.key(pkg)
		}
	}
	var stale []*packages.Package
	for _, pkg := range program.Listed() {
		if data, ok := c.get(c.resultKey(pkg, c.keys[pkg.ID])); ok {
			c.record(pkg, outcome{result: c.tree.decode(data)})
		} else {
			stale, c.roots[pkg.ID] = append(stale, pkg), true
		}
	}
	c.program = program.Afresh()
	c.program.Stream(stale, load.Visitor{Skim: c.find, Visit: c.visit})
	return c.gather(c.program), nil
}

type cachedRun struct {
	*engine
	tree tree
	keys map[string]cache.Key // of each package's facts, by its ID

	statesMu sync.Mutex
	entries  map[string]entry // those that were found in the cache, by package ID
	states   map[string]state // likewise
}

// An entry is the outcome of a package's analysis, as the cache holds it.
type entry struct {
	facts  []byte
	result []byte // empty unless the package is a root
}

// key stands for all that the analysis of a package can read. Its imports have their keys.
func (c *cachedRun) key(pkg *packages.Package) cache.Key {
	h := cache.NewHash("facts").Key(c.settingsKey(pkg)).Key(c.program.Key(pkg))
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		h.Key(c.keys[pkg.Imports[path].ID])
	}
	return h.Sum()
}

// settingsKey stands for what a package's facts depend on, besides code.
func (c *cachedRun) settingsKey(pkg *packages.Package) cache.Key {
	settings, err := c.suite.FactInputs(pkg.Dir, c.program.Own(pkg))
	if err != nil {
		return cache.Key{} // the analysis tells of it
	}
	h := cache.NewHash("settings").Key(cache.Build()).Strings(c.tree.strip(pkg.Dir))
	for _, input := range settings {
		h.Strings(c.tree.strip(input))
	}
	return h.Sum()
}

// resultKey adds to a key of a package's facts what only the rules and their fixes read.
func (c *cachedRun) resultKey(pkg *packages.Package, facts cache.Key) cache.Key {
	if facts == (cache.Key{}) {
		return cache.Key{}
	}
	h := cache.NewHash("result").Key(facts).Strings(c.suite.ReportInputs())
	for _, name := range leftOut(pkg) {
		text, err := c.program.Hold(name)
		h.Strings(filepath.Base(name), fmt.Sprint(err == nil)).Bytes(text)
	}
	return h.Sum()
}

// find reports whether the cache has all that is wanted of a package whose imports have been visited.
func (c *cachedRun) find(listed *packages.Package) (ok bool) {
	var e entry
	if !c.roots[listed.ID] {
		e.facts, ok = c.get(c.keys[listed.ID])
	}
	if !ok {
		e, ok = c.recall(listed)
	}
	if ok {
		c.statesMu.Lock()
		defer c.statesMu.Unlock()
		c.entries[listed.ID] = e
	}
	return ok
}

func (c *cachedRun) visit(pkg *packages.Package) {
	if !c.ready(pkg) {
		return
	}
	c.statesMu.Lock()
	e, found := c.entries[pkg.ID]
	c.statesMu.Unlock()
	var o outcome
	if found {
		o.err = c.decodeFacts(pkg.Types, e.facts)
	} else {
		e, o.err = c.work(pkg)
	}
	if o.err == nil {
		c.settle(pkg, e.facts)
		if c.roots[pkg.ID] {
			o.result = c.tree.decode(e.result) // as a later run will find it
		}
	}
	c.record(pkg, o)
}

// work analyzes a package, and stores the outcome.
func (c *cachedRun) work(pkg *packages.Package) (e entry, err error) {
	reading := ir.NewReading()
	result, err := c.analyze(pkg, reading)
	if err != nil {
		return entry{}, err
	}
	if result != nil {
		if e.result, err = c.tree.encode(result); err != nil {
			return entry{}, fmt.Errorf("encoding the result of %s: %w", pkg.PkgPath, err)
		}
	}
	// The facts of a package with no code to read cost nothing.
	if c.keys[pkg.ID] == (cache.Key{}) || len(pkg.Syntax) == 0 && result == nil {
		return e, nil
	}
	if e.facts, err = c.encodeFacts(pkg.Types); err != nil {
		return entry{}, err
	}
	c.putEntry(pkg, e)
	return e, c.saveReceipt(pkg, reading)
}

func (c *cachedRun) putEntry(pkg *packages.Package, e entry) {
	c.put(c.keys[pkg.ID], e.facts)
	if c.roots[pkg.ID] {
		c.put(c.resultKey(pkg, c.keys[pkg.ID]), e.result)
	}
}

// put stores an entry for every copy of the tree, or, if it names this copy's place, for this one alone.
func (c *cachedRun) put(key cache.Key, data []byte) {
	if bytes.Contains(data, []byte(c.tree)) {
		key = c.tree.bind(key)
	}
	if !c.program.Changed() {
		c.program.Store().Put(key, data)
	}
}

func (c *cachedRun) get(key cache.Key) ([]byte, bool) {
	if data, ok := c.program.Store().Get(key); ok {
		return data, true
	}
	return c.program.Store().Get(c.tree.bind(key))
}
