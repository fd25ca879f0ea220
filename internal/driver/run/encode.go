package run

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"iter"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/objectpath"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/driver/cache"
)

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

// exported yields the facts of a package that another can name, without the code of its imports.
func (e *engine) exported(pkg *types.Package) iter.Seq2[factHeader, analysis.Fact] {
	return func(yield func(factHeader, analysis.Fact) bool) {
		var paths objectpath.Encoder
		kinds := e.factTypes()
		for _, f := range e.facts.of(pkg) {
			header := factHeader{Kind: slices.Index(kinds, reflect.TypeOf(f.Fact))}
			if f.Object != nil {
				var err error
				if header.Object, err = paths.For(f.Object); err != nil {
					continue
				}
			}
			if code, ok := f.Fact.(*ir.Fact); ok {
				f.Fact = code.WithoutImports()
			}
			if !yield(header, f.Fact) {
				return
			}
		}
	}
}

// encodeFacts returns a package's facts as gob encodes them, just as under go vet.
func (e *engine) encodeFacts(pkg *types.Package) ([]byte, error) {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	for header, fact := range e.exported(pkg) {
		if err := errors.Join(encoder.Encode(header), encoder.Encode(fact)); err != nil {
			return nil, fmt.Errorf("encoding a fact of %s: %w", pkg.Path(), err)
		}
	}
	return data.Bytes(), nil
}

// summarizeFacts returns a key of a package's facts, which of its code says only whether there is any.
// It goes by JSON, as the bytes of gob differ from one process to the next.
func (e *engine) summarizeFacts(pkg *types.Package) cache.Key {
	h := cache.NewHash("summary")
	for header, fact := range e.exported(pkg) {
		text, err := json.Marshal(fact)
		if err != nil {
			return cache.Key{}
		}
		h.Strings(fmt.Sprint(header, fact)).Bytes(text)
	}
	return h.Sum()
}

// readFacts visits the facts that encodeFacts has returned.
func (e *engine) readFacts(encoded []byte, visit func(factHeader, analysis.Fact) error) error {
	data := bytes.NewReader(encoded)
	decoder, kinds := gob.NewDecoder(data), e.factTypes()
	for data.Len() > 0 {
		var header factHeader
		if err := decoder.Decode(&header); err != nil {
			return err
		}
		fact := reflect.New(kinds[header.Kind].Elem()).Interface().(analysis.Fact)
		if err := decoder.Decode(fact); err != nil {
			return err
		}
		if err := visit(header, fact); err != nil {
			return err
		}
	}
	return nil
}

// decodeFacts gives a package whose imports have their facts those that encodeFacts has returned.
func (e *engine) decodeFacts(pkg *types.Package, encoded []byte) error {
	err := e.readFacts(encoded, func(header factHeader, fact analysis.Fact) (err error) {
		var object types.Object
		if header.Object != "" {
			object, err = objectpath.Object(pkg, header.Object)
		}
		if err == nil {
			e.setFact(pkg, object, fact)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("decoding a fact of %s: %w", pkg.Path(), err)
	}
	return nil
}

// codeIn returns the code among a package's encoded facts, or nil.
func (e *engine) codeIn(encoded []byte) (unit *ir.Unit) {
	_ = e.readFacts(encoded, func(_ factHeader, fact analysis.Fact) error { // what cannot be read is not found
		if code, ok := fact.(*ir.Fact); ok {
			unit = code.Unit()
		}
		return nil
	})
	return unit
}
