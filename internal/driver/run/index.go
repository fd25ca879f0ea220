package run

import (
	"cmp"
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// An index finds code in a program.
type index struct{ program *load.Program }

func newIndex(program *load.Program) *index { return &index{program} }

func (x *index) span(pos, end token.Pos) finding.Span {
	return finding.Span{Start: x.program.Fset.Position(pos), End: x.program.Fset.Position(cmp.Or(end, pos))}
}

// text returns the source of a node of the user's own code.
func (x *index) text(node ast.Node) []byte {
	file := x.program.Fset.File(node.Pos())
	content, _ := x.program.ReadFile(file.Name()) // the program holds such files in memory
	return content[file.Offset(node.Pos()):file.Offset(node.End())]
}

func fileAt(pkg *packages.Package, pos token.Pos) *ast.File {
	for _, file := range pkg.Syntax {
		if file.FileStart <= pos && pos < file.FileEnd {
			return file
		}
	}
	return nil
}

// enclosing returns the nodes around a position, from the inside out.
func enclosing(pkg *packages.Package, pos token.Pos) (path []ast.Node) {
	if file := fileAt(pkg, pos); file != nil {
		path, _ = astutil.PathEnclosingInterval(file, pos, pos)
	}
	return path
}

// statement returns the innermost statement or declaration at a position, or nil.
func statement(pkg *packages.Package, pos token.Pos) ast.Node {
	for _, node := range enclosing(pkg, pos) {
		switch node.(type) {
		case ast.Stmt, ast.Decl:
			return node
		}
	}
	return nil
}

// function returns the innermost function at a position, or nil.
func function(pkg *packages.Package, pos token.Pos) ast.Node {
	for _, node := range enclosing(pkg, pos) {
		switch node.(type) {
		case *ast.FuncLit, *ast.FuncDecl:
			return node
		}
	}
	return nil
}

// topLevelName names the top-level function or variable at a position.
func topLevelName(pkg *packages.Package, pos token.Pos) string {
	if file := fileAt(pkg, pos); file != nil {
		for name, node := range finding.Declarations(file) {
			if node.Pos() <= pos && pos < node.End() {
				return name
			}
		}
	}
	return ""
}
