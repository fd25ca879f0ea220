package vet

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/code/source"
)

// abridge replaces the files of a dependency by copies, in dir, without the bodies and tables that the model does not
// read, and without the imports that only those use. The driver cannot be told to leave them out, and checking
// their types is most of what a run of go vet costs.
func abridge(unit *unitchecker.Config, dir string) error {
	var texts [][]byte
	for _, name := range unit.GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		texts = append(texts, text)
	}
	texts, imports := abridged(texts)
	for i, text := range texts {
		name := filepath.Join(dir, fmt.Sprintf("abridged%d.go", i))
		if err := os.WriteFile(name, append(fmt.Appendf(nil, "//line %s:1:1\n", unit.GoFiles[i]), text...), 0o666); err != nil {
			return err
		}
		unit.GoFiles[i] = name
	}
	if imports != nil {
		needed := map[string]bool{}
		for path := range imports {
			needed[unit.ImportMap[path]] = true
		}
		maps.DeleteFunc(unit.PackageVetx, func(path, _ string) bool { return !needed[path] })
	}
	return nil
}

// abridged returns the files of a package, which declare the same things on the same lines and still compile.
// It also returns the paths that they import, or nil if they do not parse.
func abridged(texts [][]byte) (short [][]byte, imports map[string]bool) {
	for i, text := range texts {
		texts[i] = bytes.TrimPrefix(text, []byte("\ufeff"))
	}
	var outlines []outline
	declared, read := map[string]bool{}, false
	for _, text := range texts {
		o, err := newOutline(text)
		if err != nil {
			return texts, nil // the driver reports it
		}
		outlines, read = append(outlines, o), read || o.isRead()
		for name := range o.file.Scope.Objects { //nolint:staticcheck // there are no types yet
			declared[name] = true
		}
	}
	imports = map[string]bool{}
	for i, o := range outlines {
		unused, ok := unusedImports(o.file, o.qualifiers(declared))
		if !ok || bytes.Contains(texts[i], []byte("retrylint:")) {
			short, unused = append(short, texts[i]), nil
		} else {
			short = append(short, o.without(unused, read))
		}
		for _, spec := range o.file.Imports {
			if read || !slices.Contains(unused, spec) {
				imports[pathOf(spec)] = true
			}
		}
	}
	return short, imports
}

// An outline is a file without the bodies that are not read.
type outline struct {
	text   []byte
	file   *ast.File
	tables []*ast.CompositeLit
}

func newOutline(text []byte) (o outline, err error) {
	if o.file, err = parser.ParseFile(token.NewFileSet(), "", text, parser.PackageClauseOnly); err != nil {
		return o, err
	}
	o.text = source.Outline(text, "for {}", source.MayRead(o.file.Name.Name))
	if o.file, err = parser.ParseFile(token.NewFileSet(), "", o.text, 0); err != nil {
		return o, err
	}
	o.tables = source.Tables(o.file)
	for _, table := range o.tables {
		table.Elts = nil
	}
	return o, nil
}

func (o outline) isRead() bool {
	return slices.ContainsFunc(o.file.Decls, func(decl ast.Decl) bool {
		fn, ok := decl.(*ast.FuncDecl)
		return ok && source.ReadsDependency(o.file.Name.Name, fn)
	})
}

// qualifiers returns the names by which the outline refers to imports, given those that its package declares.
func (o outline) qualifiers(declared map[string]bool) map[string]bool {
	names := map[string]bool{}
	for n := range ast.Preorder(o.file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			// The parser has resolved what the file itself declares.
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil && !declared[name.Name] {
				names[name.Name] = true
			}
		}
	}
	return names
}

// A cut is a stretch of a file whose lines are kept, with a filler in place of what they hold.
type cut struct {
	from, to token.Pos
	filler   string
}

// without returns the text without its tables' elements and some imports. With blank set, those become blank imports:
// a package that is read passes on the facts of all its imports.
func (o outline) without(unused []*ast.ImportSpec, blank bool) (out []byte) {
	var cuts []cut
	for _, table := range o.tables {
		cuts = append(cuts, cut{from: table.Lbrace + 1, to: table.Rbrace})
	}
	for _, decl := range o.file.Decls {
		gen, ok := decl.(*ast.GenDecl)
		if !ok || gen.Tok != token.IMPORT {
			break
		}
		group := "import ("
		for _, spec := range gen.Specs {
			if spec := spec.(*ast.ImportSpec); !slices.Contains(unused, spec) {
				group += string(o.text[spec.Pos()-o.file.FileStart:spec.End()-o.file.FileStart]) + ";"
			} else if blank {
				group += "_ " + spec.Path.Value + ";"
			}
		}
		cuts = append(cuts, cut{gen.Pos(), gen.End(), group + ")"})
	}
	slices.SortFunc(cuts, func(a, b cut) int { return cmp.Compare(a.from, b.from) })
	done := 0
	for _, c := range cuts {
		from, to := int(c.from-o.file.FileStart), int(c.to-o.file.FileStart)
		out = append(append(out, o.text[done:from]...), c.filler...)
		out, done = append(out, bytes.Repeat([]byte("\n"), bytes.Count(o.text[from:to], []byte("\n")))...), to
	}
	return append(out, o.text[done:]...)
}
