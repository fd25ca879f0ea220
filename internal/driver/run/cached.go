package run

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/suite"
)

// Cached is [Run] for a caller that needs plain data only: the result has no offers, and its sites no syntax
// and no token.Pos. It checks and analyzes only the packages that the cache lacks, and holds the syntax of few.
func Cached(program *load.Program, s *suite.Suite) (*Result, error) {
	c := &cachedRun{
		engine: newEngine(program, s),
		tree:   tree(repo.Root(load.Home(program.Dir()))),
		keys:   map[string]cache.Key{},
		stored: map[string][]byte{},
	}
	if program.Store() != nil {
		for pkg := range packages.Postorder(program.Listed()) {
			c.keys[pkg.ID] = c.key(pkg)
		}
	}
	var stale []*packages.Package
	for _, pkg := range program.Listed() {
		if data, ok := c.get(c.resultKey(pkg)); ok {
			c.record(pkg, outcome{result: c.tree.decode(data)})
		} else {
			stale, c.roots[pkg.ID] = append(stale, pkg), true
		}
	}
	c.program = program.Afresh()
	c.program.Stream(stale, load.Visitor{Skim: c.hasFacts, Visit: c.visit})
	return c.gather(c.program), nil
}

type cachedRun struct {
	*engine
	tree tree
	keys map[string]cache.Key // of each package's facts, by its ID

	storedMu sync.Mutex
	stored   map[string][]byte // the facts that were found in the cache, by package ID
}

// key stands for all that the analysis of a package reads. Its imports have their keys.
func (c *cachedRun) key(pkg *packages.Package) cache.Key {
	settings, err := c.suite.FactInputs(pkg.Dir, c.program.Own(pkg))
	if err != nil {
		return cache.Key{} // the analysis tells of it
	}
	h := cache.NewHash("facts").Key(cache.Build()).Key(c.program.Key(pkg)).Strings(c.tree.strip(pkg.Dir))
	for _, input := range settings {
		h.Strings(c.tree.strip(input))
	}
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		h.Key(c.keys[pkg.Imports[path].ID])
	}
	return h.Sum()
}

// resultKey adds what only the rules and their fixes read.
func (c *cachedRun) resultKey(pkg *packages.Package) cache.Key {
	if c.keys[pkg.ID] == (cache.Key{}) {
		return cache.Key{}
	}
	h := cache.NewHash("result").Key(c.keys[pkg.ID]).Strings(c.suite.ReportInputs())
	for _, name := range leftOut(pkg) {
		text, err := c.program.Hold(name)
		h.Strings(filepath.Base(name), fmt.Sprint(err == nil)).Bytes(text)
	}
	return h.Sum()
}

func (c *cachedRun) hasFacts(listed *packages.Package) bool {
	if c.roots[listed.ID] {
		return false
	}
	data, ok := c.get(c.keys[listed.ID])
	if ok {
		c.storedMu.Lock()
		defer c.storedMu.Unlock()
		c.stored[listed.ID] = data
	}
	return ok
}

func (c *cachedRun) visit(pkg *packages.Package) {
	c.storedMu.Lock()
	data, ok := c.stored[pkg.ID]
	c.storedMu.Unlock()
	switch {
	case !c.ready(pkg):
	case ok:
		c.record(pkg, outcome{err: c.decodeFacts(pkg.Types, data)})
	default:
		result, err := c.analyze(pkg)
		if err == nil {
			result, err = c.save(pkg, result)
		}
		c.record(pkg, outcome{result, err})
	}
}

// save stores a package's facts and its result, if it has one. It returns that as a later run will find it.
func (c *cachedRun) save(pkg *packages.Package, result *Result) (*Result, error) {
	// The facts of a package with no code to read cost nothing.
	if key := c.keys[pkg.ID]; key != (cache.Key{}) && len(pkg.Syntax) > 0 {
		data, err := c.encodeFacts(pkg.Types)
		if err != nil {
			return nil, err
		}
		c.put(key, data)
	}
	if result == nil {
		return nil, nil
	}
	data, err := c.tree.encode(result)
	if err != nil {
		return nil, fmt.Errorf("encoding the result of %s: %w", pkg.PkgPath, err)
	}
	c.put(c.resultKey(pkg), data)
	return c.tree.decode(data), nil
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
