package run

import (
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// facts holds the facts of every package of one run.
type facts struct {
	mu     sync.RWMutex
	values map[factKey]analysis.Fact
	keys   map[*types.Package][]factKey // in the order of their export
}

type factKey struct {
	pkg    *types.Package
	object types.Object // nil for a fact of the package
	kind   reflect.Type
}

func newFacts() *facts {
	return &facts{values: map[factKey]analysis.Fact{}, keys: map[*types.Package][]factKey{}}
}

func (f *facts) get(pkg *types.Package, object types.Object, into analysis.Fact) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	fact, ok := f.values[factKey{pkg, object, reflect.TypeOf(into)}]
	if ok {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(fact).Elem())
	}
	return ok
}

func (f *facts) set(pkg *types.Package, object types.Object, fact analysis.Fact) {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := factKey{pkg, object, reflect.TypeOf(fact)}
	if f.values[key] == nil {
		f.keys[pkg] = append(f.keys[pkg], key)
	}
	f.values[key] = fact
}

// of returns the facts that a package has exported. Those of the package itself have no object.
func (f *facts) of(pkg *types.Package) (all []analysis.ObjectFact) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	for _, key := range f.keys[pkg] {
		all = append(all, analysis.ObjectFact{Object: key.object, Fact: f.values[key]})
	}
	return all
}

// below visits an analyzer's facts in a package and in all below it.
func (f *facts) below(top *packages.Package, a *analysis.Analyzer, visit func(*types.Package, analysis.ObjectFact)) {
	for pkg := range packages.Postorder([]*packages.Package{top}) {
		for _, fact := range f.of(pkg.Types) {
			if slices.ContainsFunc(a.FactTypes, func(kind analysis.Fact) bool { return reflect.TypeOf(kind) == reflect.TypeOf(fact.Fact) }) {
				visit(pkg.Types, fact)
			}
		}
	}
}

func (f *facts) allOfObjects(top *packages.Package, a *analysis.Analyzer) (all []analysis.ObjectFact) {
	f.below(top, a, func(_ *types.Package, fact analysis.ObjectFact) {
		if fact.Object != nil {
			all = append(all, fact)
		}
	})
	return all
}

func (f *facts) allOfPackages(top *packages.Package, a *analysis.Analyzer) (all []analysis.PackageFact) {
	f.below(top, a, func(pkg *types.Package, fact analysis.ObjectFact) {
		if fact.Object == nil {
			all = append(all, analysis.PackageFact{Package: pkg, Fact: fact.Fact})
		}
	})
	return all
}

// setFact gives a package a fact. The code of its imports is taken from their own facts, which no reading watches.
func (e *engine) setFact(pkg *types.Package, object types.Object, fact analysis.Fact) {
	if code, ok := fact.(*ir.Fact); ok {
		fact = code.WithImports(e.importedCode(pkg))
	}
	e.facts.set(pkg, object, fact)
}

func (e *engine) importedCode(pkg *types.Package) (code []*ir.Fact) {
	for _, imported := range pkg.Imports() {
		if fact := new(ir.Fact); e.facts.get(imported, nil, fact) {
			code = append(code, fact)
		}
	}
	return code
}
