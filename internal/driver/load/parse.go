package load

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"os"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
)

// parse returns a package's files, and whether any analyzer reads more of them than their types.
func (p *Program) parse(u *unit, bodies bool) (files []*ast.File, read bool) {
	pkg, whole, standard := u.checked, p.whole(u), isStandard(u.listed)
	skims := whole && !bodies && !p.mayUseC(u)
	for _, name := range pkg.GoFiles {
		text, err := p.read(u, name)
		if err != nil {
			pkg.Errors = append(pkg.Errors, packages.Error{Msg: err.Error(), Kind: packages.ParseError})
			continue
		}
		mode := parser.SkipObjectResolution
		switch {
		case skims:
			text = source.Outline(text, "", func([]byte) bool { return false })
		case whole || !standard && bytes.Contains(text, []byte("retrylint:")):
			mode |= parser.ParseComments
			read = true
		default:
			text = source.Outline(text, "", source.MayRead(pkg.Name))
		}
		file, err := parser.ParseFile(p.Fset, name, text, mode)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			for _, e := range list {
				pkg.Errors = append(pkg.Errors, packages.Error{Pos: e.Pos.String(), Msg: e.Msg, Kind: packages.ParseError})
			}
		}
		if !whole && prune(file, standard) {
			read = true
		}
		files = append(files, file)
	}
	return files, read
}

// mayUseC reports whether one of the user's packages may use cgo. The types of its declarations then depend on its bodies.
func (p *Program) mayUseC(u *unit) bool {
	return slices.ContainsFunc(u.listed.GoFiles, func(name string) bool {
		text, _ := p.Hold(name) // parse tells of the error
		return bytes.Contains(text, []byte(`"C"`)) && slices.Contains(importPaths(text), "C")
	})
}

// prune drops the bodies and the tables of a dependency's file that the model does not read, and reports whether any
// body is left.
func prune(file *ast.File, standard bool) (left bool) {
	for _, table := range source.Tables(file) {
		table.Elts = nil
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			if !standard && source.ReadsDependency(file.Name.Name, fn) {
				left = true
			} else {
				fn.Body = nil
			}
		}
	}
	return left
}

// ReadFile returns a file's content as the program sees it.
func (p *Program) ReadFile(name string) ([]byte, error) {
	p.textsMu.Lock()
	text, ok := p.texts[name]
	p.textsMu.Unlock()
	if ok {
		return text, nil
	}
	return os.ReadFile(name)
}

// read returns a file of a unit. One of the user's is read from disk once, so that all who ask get the same text.
func (p *Program) read(u *unit, name string) ([]byte, error) {
	if p.whole(u) {
		return p.Hold(name)
	}
	text, err := p.ReadFile(name)
	if sum, known := u.sums[name]; known && sum != sha256.Sum256(text) {
		p.changed.Store(true)
	}
	return text, err
}

// Hold is ReadFile for a file that must be the same each time that it is read.
func (p *Program) Hold(name string) ([]byte, error) {
	text, err := p.ReadFile(name)
	if err != nil {
		return nil, err
	}
	p.textsMu.Lock()
	defer p.textsMu.Unlock()
	if held, ok := p.texts[name]; ok {
		return held, nil
	}
	p.texts[name] = text
	return text, nil
}
