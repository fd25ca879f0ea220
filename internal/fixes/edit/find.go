package edit

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// Holds reports whether pos lies within a node.
func Holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// treeAt returns the root of the fix's file, cut down to the declaration that holds pos.
// To index the whole file for each fix would take time that grows with the square of its size.
func (f *Fix) treeAt(pos token.Pos) inspector.Cursor {
	part := *f.File
	part.Decls = nil
	var decl ast.Decl
	if i := slices.IndexFunc(f.File.Decls, func(decl ast.Decl) bool { return Holds(decl, pos) }); i >= 0 {
		decl, part.Decls = f.File.Decls[i], f.File.Decls[i:i+1]
	}
	if _, made := f.trees[decl]; !made {
		f.trees[decl] = inspector.New([]*ast.File{&part}).Root()
	}
	return f.trees[decl]
}

// cursor returns the place of a node in the file's tree. For a node of another
// file it abandons the fix, and returns the place of the declaration being fixed.
func (f *Fix) cursor(n ast.Node) inspector.Cursor {
	c, ok := f.treeAt(n.Pos()).FindNode(n)
	if !ok {
		f.Abandon()
		c, _ = f.treeAt(f.Decl.Pos()).FindNode(f.Decl)
	}
	return c
}

// Parent returns the node that directly holds n.
func (f *Fix) Parent(n ast.Node) ast.Node { return f.cursor(n).Parent().Node() }

// Around yields the nodes of the fix's file that hold pos, from the inside out.
func (f *Fix) Around(pos token.Pos) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		c, ok := f.treeAt(pos).FindByPos(pos, pos+1)
		if !ok {
			return
		}
		for c := range c.Enclosing() {
			if !yield(c.Node()) {
				return
			}
		}
	}
}

// Enclosing returns the innermost node of type N that holds pos, or nil.
// The position that a site gives for a call is found with N = *ast.CallExpr.
func Enclosing[N ast.Node](f *Fix, pos token.Pos) (none N) {
	for n := range f.Around(pos) {
		if found, ok := n.(N); ok {
			return found
		}
	}
	return none
}

// Within yields the nodes of type N in root, in source order. It does not enter function literals below root.
func Within[N ast.Node](root ast.Node) iter.Seq[N] {
	return func(yield func(N) bool) {
		more := true
		ast.Inspect(root, func(n ast.Node) bool {
			if found, ok := n.(N); ok && more {
				more = yield(found)
			}
			_, literal := n.(*ast.FuncLit)
			return more && (!literal || n == root)
		})
	}
}

// Statement returns the member of a statement list that is or holds n, with its label.
// If there is none, it abandons the fix and returns an empty statement.
func (f *Fix) Statement(n ast.Node) ast.Stmt {
	for c := range f.cursor(n).Enclosing() {
		switch stmt := c.Node().(type) {
		case *ast.CaseClause, *ast.CommClause:
		case ast.Stmt:
			for _, member := range List(c.Parent().Node()) {
				if member == stmt {
					return stmt
				}
			}
		}
	}
	f.Abandon()
	return &ast.EmptyStmt{Semicolon: f.Decl.Pos(), Implicit: true}
}

// Siblings returns the statements before and after the one that is or holds n.
func (f *Fix) Siblings(n ast.Node) (before, after []ast.Stmt) {
	stmt := f.Statement(n)
	list := List(f.Parent(stmt))
	for i := range list {
		if list[i] == stmt {
			return list[:i], list[i+1:]
		}
	}
	return nil, nil
}

// List returns the statements of a block or a clause, and nil for any other node.
func List(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// LoopBody returns the body of a for or range statement, and nil for any other node.
func LoopBody(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.ForStmt:
		return n.Body
	case *ast.RangeStmt:
		return n.Body
	}
	return nil
}

// A Func is a function declaration or literal.
type Func struct {
	Node ast.Node
	Body *ast.BlockStmt
	Sig  *types.Signature
}

// Func returns the innermost function that holds pos, or nil.
func (f *Fix) Func(pos token.Pos) *Func {
	for n := range f.Around(pos) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return &Func{n, n.Body, f.Info.TypeOf(n).(*types.Signature)}
		case *ast.FuncDecl:
			if obj, ok := f.Info.Defs[n.Name].(*types.Func); ok && n.Body != nil {
				return &Func{n, n.Body, obj.Signature()}
			}
		}
	}
	return nil
}

// InMain reports whether the innermost function that holds pos is the program's main.
func (f *Fix) InMain(pos token.Pos) bool {
	decl, ok := f.Func(pos).Node.(*ast.FuncDecl)
	return ok && decl.Recv == nil && decl.Name.Name == "main" && f.Pass.Pkg.Name() == "main"
}

// Uses reports whether n mentions an object, in a function literal or not.
func (f *Fix) Uses(n ast.Node, obj types.Object) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && f.Info.Uses[id] == obj {
			return true
		}
	}
	return false
}

// Declaration returns the syntax of a function of the package that has a body, or nil.
func Declaration(pass *analysis.Pass, fn *types.Func) *ast.FuncDecl {
	if fn == nil || fn.Pkg() != pass.Pkg {
		return nil
	}
	if file := fileAt(pass, fn.Pos()); file != nil {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Pos() == fn.Pos() && decl.Body != nil {
				return decl
			}
		}
	}
	return nil
}

// Comments returns the text of the comments in the declaration, and of its own, up to a position.
func (f *Fix) Comments(end token.Pos) string {
	start := f.Decl.Pos()
	if decl, ok := f.Decl.(*ast.FuncDecl); ok && decl.Doc != nil {
		start = decl.Doc.Pos()
	}
	var text strings.Builder
	for _, group := range f.File.Comments {
		if start <= group.Pos() && group.Pos() < end {
			text.WriteString(group.Text())
		}
	}
	return text.String()
}

// UsesOf returns the places in the package that name an object, in order.
func (f *Fix) UsesOf(obj types.Object) (uses []*ast.Ident) {
	for id, used := range f.Info.Uses {
		if used.Pos() == obj.Pos() { // an instance of a generic function is another object
			uses = append(uses, id)
		}
	}
	slices.SortFunc(uses, func(a, b *ast.Ident) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return uses
}
