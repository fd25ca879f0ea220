package vet

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/code/source"
)

// minAbridged is the size of a file below which writing a copy costs more than it saves.
const minAbridged = 4 << 10

// abridge replaces the files of a dependency by copies, in dir, without the bodies and tables that the model does not read.
// The driver cannot be told to leave them out, and checking their types is most of what a run of go vet costs.
func abridge(unit *unitchecker.Config, dir string) error {
	for i, name := range unit.GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if len(text) < minAbridged {
			continue
		}
		unit.GoFiles[i] = filepath.Join(dir, fmt.Sprintf("abridged%d.go", i))
		if err := os.WriteFile(unit.GoFiles[i], abridged(name, text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// abridged returns a file that declares the same things on the same lines, and still compiles.
func abridged(name string, text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	out := fmt.Appendf(nil, "//line %s:1:1\n", name)
	file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
	if err != nil {
		return append(out, text...) // the driver reports it
	}
	done := 0
	for _, part := range spareParts(file) {
		start, end := int(part.open-file.FileStart)+1, int(part.End()-file.FileStart)-1
		out = append(append(out, text[done:start]...), part.filler...)
		out = append(out, bytes.Repeat([]byte("\n"), bytes.Count(text[start:end], []byte("\n")))...)
		done = end
	}
	return append(out, text[done:]...)
}

// A part is a function's body or a table, whose content a filler can replace.
type part struct {
	ast.Node
	open   token.Pos // of its brace
	filler string
}

// spareParts returns, in source order, the parts that a file can do without.
// An import must stay in use, so the shortest part that names it is kept.
func spareParts(file *ast.File) (spare []part) {
	if slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name != nil && spec.Name.Name == "." }) {
		return nil
	}
	used, isSpare := map[string]bool{}, map[ast.Node]bool{}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil && !source.ReadsDependency(file.Name.Name, fn) {
			spare, isSpare[fn.Body] = append(spare, part{fn.Body, fn.Body.Lbrace, "for {}"}), true
		}
	}
	for _, table := range source.Tables(file) {
		noteQualifiers(table.Type, used, nil)
		spare, isSpare[table] = append(spare, part{table, table.Lbrace, ""}), true
	}
	noteQualifiers(file, used, isSpare)
	slices.SortStableFunc(spare, func(a, b part) int { return cmp.Compare(a.End()-a.Pos(), b.End()-b.Pos()) })
	spare = slices.DeleteFunc(spare, func(p part) bool { return noteQualifiers(p.Node, used, nil) })
	slices.SortFunc(spare, func(a, b part) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return spare
}

// noteQualifiers adds the names that may stand for an import in a node, outside what is skipped, and reports whether
// any is new.
func noteQualifiers(node ast.Node, used map[string]bool, skipped map[ast.Node]bool) bool {
	before := len(used)
	ast.Inspect(node, func(n ast.Node) bool {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			// The parser has resolved what the file itself declares.
			if name, ok := selector.X.(*ast.Ident); ok && name.Obj == nil {
				used[name.Name] = true
			}
		}
		return !skipped[n]
	})
	return len(used) > before
}
