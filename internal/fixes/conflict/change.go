package conflict

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"
)

// A change is an edit, with what decides whether it goes with another.
type change struct {
	pos, end token.Pos
	text     string
	file     *ast.File
	decl     ast.Decl // the declaration that it lies inside, or nil

	inCode      bool // decl is no import declaration
	unordered   bool // it inserts in a group of imports, which drivers sort and rid of doubles
	dropsImport bool
	imports     map[string]string // those that it adds: name → path
	globals     []string          // the top-level names that it adds
	locals      []string          // the names that it declares inside decl
}

func describeEdit(files []*ast.File, edit analysis.TextEdit) change {
	c := change{pos: edit.Pos, end: max(edit.Pos, edit.End), text: string(edit.NewText), imports: map[string]string{}}
	i := slices.IndexFunc(files, func(file *ast.File) bool { return file.FileStart <= c.pos && c.pos <= file.FileEnd })
	if i < 0 {
		return c
	}
	c.file = files[i]
	for _, decl := range c.file.Decls {
		if decl.Pos() < c.pos && c.pos < decl.End() {
			c.decl = decl
		}
	}
	switch decl, _ := c.decl.(*ast.GenDecl); {
	case c.decl == nil:
		c.addDeclarations(c.text)
	case decl != nil && decl.Tok == token.IMPORT:
		c.unordered = decl.Lparen.IsValid() && c.pos == c.end && !startsGroup(c.text)
		c.addDeclarations("import (\n" + c.text + "\n)")
	default:
		c.inCode, c.locals = true, declaredNames(c.text)
	}
	c.dropsImport = slices.ContainsFunc(c.file.Imports, func(spec *ast.ImportSpec) bool {
		return c.pos < spec.End() && spec.Pos() < c.end && !strings.Contains(c.text, spec.Path.Value)
	})
	return c
}

func startsGroup(text string) bool {
	return strings.Contains(strings.ReplaceAll(text, "\r", ""), "\n\n")
}

// addDeclarations records what top-level source text declares. Text that is only part of a declaration yields what can be parsed.
func (c *change) addDeclarations(text string) {
	tree, _ := parser.ParseFile(token.NewFileSet(), "", "package p\n"+text, parser.SkipObjectResolution)
	for _, decl := range tree.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			c.globals = append(c.globals, decl.Name.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				c.addSpec(spec)
			}
		}
	}
}

func (c *change) addSpec(spec ast.Spec) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		imported, _ := strconv.Unquote(spec.Path.Value)
		unversioned, _, _ := module.SplitPathVersion(imported)
		name := path.Base(unversioned)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		c.imports[name] = imported
	case *ast.TypeSpec:
		c.globals = append(c.globals, spec.Name.Name)
	case *ast.ValueSpec:
		for _, name := range spec.Names {
			c.globals = append(c.globals, name.Name)
		}
	}
}

// declaredNames returns the variables, constants and labels that a fragment of a function declares in the
// scope where it stands, or for a loop, whose body is another's to edit. A fragment need not parse, so this reads tokens.
func declaredNames(fragment string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(fragment)), []byte(fragment), nil, 0)
	var names, list []string
	var before token.Token // what precedes the list of names
	depth := 0
	for {
		_, tok, text := s.Scan()
		if tok == token.IDENT {
			list = append(list, text)
			continue
		}
		if tok == token.COMMA {
			continue
		}
		ownScope := before == token.IF || before == token.SWITCH || before == token.CASE
		switch {
		case depth > 0 || ownScope || len(list) == 0:
		case tok == token.DEFINE || tok == token.COLON:
			names = append(names, list...)
		case before == token.VAR || before == token.CONST:
			names = append(names, list[0])
		}
		switch tok {
		case token.LBRACE:
			depth++
		case token.RBRACE:
			depth--
		case token.EOF:
			return names
		}
		before, list = tok, nil
	}
}
