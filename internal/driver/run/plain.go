package run

import (
	"bytes"
	"encoding/gob"
	"errors"
	"go/ast"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/site"
)

// A tree is the root folder of the code under analysis. The cache holds paths from there,
// so that a copy of the code elsewhere, such as the base of a pull request, shares its entries.
type tree string

// anyTree stands for the root in a stored path. No real path has it.
const anyTree = "\x00"

func (t tree) strip(path string) string { return replaceRoot(path, string(t), anyTree) }

func replaceRoot(path, from, to string) string {
	if rest, ok := strings.CutPrefix(path, from); ok && (rest == "" || rest[0] == filepath.Separator) {
		return to + rest
	}
	return path
}

// bind returns the key under which only this copy of the code finds an entry.
func (t tree) bind(key cache.Key) cache.Key {
	return cache.NewHash("bound").Key(key).Strings(string(t)).Sum()
}

// liveFields are those of a [Result] that the cache does not hold. It carries every other, with all that is exported below it.
var liveFields = []string{"Scopes", "Offers"}

// storedFields returns the other fields of a result, in order.
func storedFields(r *Result) (fields []reflect.Value) {
	for field, value := range reflect.ValueOf(r).Elem().Fields() {
		if !slices.Contains(liveFields, field.Name) {
			fields = append(fields, value)
		}
	}
	return fields
}

// encode returns a package's result without what refers to its syntax. The result is spoiled.
func (t tree) encode(r *Result) ([]byte, error) {
	var data bytes.Buffer
	encoder := gob.NewEncoder(&data)
	for i, field := range storedFields(r) {
		if field.IsZero() {
			continue
		}
		detach(field, t.strip)
		if err := errors.Join(encoder.Encode(i), encoder.EncodeValue(field)); err != nil {
			return nil, err
		}
	}
	return data.Bytes(), nil
}

// decode returns the result that this build of retrylint has encoded.
func (t tree) decode(encoded []byte) *Result {
	r, data := &Result{}, bytes.NewReader(encoded)
	decoder, fields := gob.NewDecoder(data), storedFields(r)
	for data.Len() > 0 {
		var i int
		err := decoder.Decode(&i)
		if err == nil {
			err = decoder.DecodeValue(fields[i].Addr())
		}
		if err != nil {
			return &Result{Problems: []load.Problem{{Message: "decoding a result: " + err.Error()}}}
		}
		detach(fields[i], func(path string) string { return replaceRoot(path, anyTree, string(t)) })
	}
	return r
}

var nodeType = reflect.TypeFor[ast.Node]()

// detach clears the syntax and the token.Pos that a value leads to, cuts catalog entries down
// to their names, and rewrites paths. It writes to nothing else, as other packages may share that.
func detach(v reflect.Value, rewrite func(path string) string) {
	if v.IsZero() {
		return
	}
	if v.CanAddr() {
		switch p := v.Addr().Interface().(type) {
		case *token.Pos, **catalog.Call:
			v.SetZero()
		case *[]*site.Site:
			v.SetZero() // a helper's callers lead back to it
		case **catalog.Library:
			*p = &catalog.Library{Name: (*p).Name, Module: (*p).Module}
		case *token.Position:
			p.Filename = rewrite(p.Filename)
		case *load.Problem:
			p.Pos = rewrite(p.Pos)
		case *finding.Finding:
			p.Dir = rewrite(p.Dir)
		}
	}
	switch kind := v.Kind(); {
	case v.Type().Implements(nodeType):
		v.SetZero()
	case kind == reflect.Pointer && !v.IsNil():
		detach(v.Elem(), rewrite)
	case kind == reflect.Slice || kind == reflect.Array:
		for i := range v.Len() {
			detach(v.Index(i), rewrite)
		}
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				detach(value, rewrite)
			}
		}
	}
}
