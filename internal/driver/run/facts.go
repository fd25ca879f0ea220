package run

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/objectpath"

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

// A factHeader comes before each fact in a package's encoded facts.
type factHeader struct {
	Kind   int             // an index in [engine.factTypes]
	Object objectpath.Path // empty for a fact of the package
}

func (e *engine) factTypes() (kinds []reflect.Type) {
	for _, a := range e.exporters {
		for _, fact := range a.FactTypes {
			kinds = append(kinds, reflect.TypeOf(fact))
		}
	}
	return kinds
}

// encodeFacts returns a package's facts as gob encodes them, just as under go vet.
func (e *engine) encodeFacts(pkg *types.Package) ([]byte, error) {
	var data bytes.Buffer
	var paths objectpath.Encoder
	encoder, kinds := gob.NewEncoder(&data), e.factTypes()
	for _, f := range e.facts.of(pkg) {
		header := factHeader{Kind: slices.Index(kinds, reflect.TypeOf(f.Fact))}
		if f.Object != nil {
			var err error
			if header.Object, err = paths.For(f.Object); err != nil {
				continue // no other package can name it
			}
		}
		// The code of the imports is in their own entries.
		if code, ok := f.Fact.(*ir.Fact); ok {
			f.Fact = code.WithoutImports()
		}
		if err := encoder.Encode(header); err != nil {
			return nil, err
		}
		if err := encoder.Encode(f.Fact); err != nil {
			return nil, fmt.Errorf("encoding a fact of %s: %w", pkg.Path(), err)
		}
	}
	return data.Bytes(), nil
}

// decodeFacts gives a package whose imports have their facts those that encodeFacts has returned.
func (e *engine) decodeFacts(pkg *types.Package, encoded []byte) error {
	data := bytes.NewReader(encoded)
	decoder, kinds := gob.NewDecoder(data), e.factTypes()
	for data.Len() > 0 {
		var header factHeader
		if err := decoder.Decode(&header); err != nil {
			return err
		}
		fact := reflect.New(kinds[header.Kind].Elem()).Interface().(analysis.Fact)
		err := decoder.Decode(fact)
		var object types.Object
		if err == nil && header.Object != "" {
			object, err = objectpath.Object(pkg, header.Object)
		}
		if err != nil {
			return fmt.Errorf("decoding a fact of %s: %w", pkg.Path(), err)
		}
		if code, ok := fact.(*ir.Fact); ok {
			fact = code.WithImports(e.importedCode(pkg))
		}
		e.facts.set(pkg, object, fact)
	}
	return nil
}

func (e *engine) importedCode(pkg *types.Package) (code []*ir.Fact) {
	for _, imported := range pkg.Imports() {
		if fact := new(ir.Fact); e.facts.get(imported, nil, fact) {
			code = append(code, fact)
		}
	}
	return code
}
