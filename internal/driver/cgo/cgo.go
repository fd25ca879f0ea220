// Package cgo type-checks Go code that imports "C", with no C compiler and no headers.
//
// The type checker's own FakeImportC gives every C name an invalid type, from
// which go/ssa cannot build. So this package makes up a package C from the way
// in which the Go code uses each name: as a type, a function or a value. A
// function takes any arguments and has no body, and a constant has an unknown
// value. Each name starts out as a number. While the checker complains of a
// name, the next shape is tried for it, such as a pointer or a struct.
//
// Errors may be left, here or in an importer, that the real declarations would
// not cause. [Excuse] tells those from the user's own, and drops the code that has them.
package cgo

import (
	"embed"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/retrylint/retrylint/internal/code/source"
)

// Source is the code of this package. A cache of types has it in its keys.
//
//go:embed cgo.go declare.go excuse.go
var Source embed.FS

// A Checked is the outcome of type-checking a package once.
type Checked struct {
	Types  *types.Package
	Info   *types.Info
	Errors []types.Error
}

// Check calls check with one guess at package C after another, and returns the outcome of the last.
// Each call must check the files into the package that it is given, and resolve the import "C" to c.
func Check(path, name string, files []*ast.File, check func(pkg, c *types.Package) Checked) Checked {
	h := newHeader(files)
	defer h.rename()()
	attempt := func() Checked {
		pkg := types.NewPackage(path, name)
		checked := check(pkg, h.declare(pkg))
		h.settleLengths(checked.Info)
		return checked
	}
	for range maxGuesses {
		if checked := attempt(); !h.revise(checked) {
			return checked
		}
	}
	return attempt()
}

// settleLengths gives a value to each unknown constant that is a length in a call of make, as go/ssa reads it.
func (h *header) settleLengths(info *types.Info) {
	for call := range inspector.All[*ast.CallExpr](h.code) {
		if !isIdent(call.Fun, "make") {
			continue
		}
		for _, arg := range call.Args {
			if tv := info.Types[arg]; tv.Value != nil && tv.Value.Kind() == constant.Unknown {
				tv.Value = constant.MakeInt64(arrayLength)
				info.Types[arg] = tv
			}
		}
	}
}

// maxGuesses lets one name run through its shapes, and then another that shares its error.
const maxGuesses = 14

// A header is all that the Go code shows of the C declarations.
type header struct {
	code    *inspector.Inspector
	symbols map[string]*symbol
	uses    map[*ast.SelectorExpr]use
	fields  []string // every name that is selected from something else than C
}

// A use is one occurrence of C.name.
type use struct {
	*symbol
	errno bool // it is a call that takes errno as a second result
}

func newHeader(files []*ast.File) *header {
	h := &header{code: inspector.New(files), symbols: map[string]*symbol{}, uses: map[*ast.SelectorExpr]use{}}
	for file := range h.code.Root().Children() {
		importsC := source.ImportsC(file.Node().(*ast.File))
		for at := range file.Preorder((*ast.SelectorExpr)(nil), (*ast.KeyValueExpr)(nil)) {
			switch node := at.Node().(type) {
			case *ast.KeyValueExpr:
				if key, ok := node.Key.(*ast.Ident); ok {
					h.fields = append(h.fields, key.Name)
				}
			case *ast.SelectorExpr:
				if x, ok := node.X.(*ast.Ident); ok && importsC && x.Name == "C" {
					h.note(node, at)
				} else {
					h.fields = append(h.fields, node.Sel.Name)
				}
			}
		}
	}
	slices.Sort(h.fields)
	h.fields = slices.Compact(h.fields)
	return h
}

func (h *header) note(selector *ast.SelectorExpr, at inspector.Cursor) {
	name := selector.Sel.Name
	s := h.symbols[name]
	if s == nil {
		s = &symbol{name: name}
		h.symbols[name] = s
	}
	u := use{symbol: s}
	switch parent, index := at.ParentEdge(); {
	case isTypeName(name), slices.Contains(typePositions, parent):
		s.role = max(s.role, typeName)
	case parent == edge.CallExpr_Args && index == 0 && isIdent(at.Parent().Node().(*ast.CallExpr).Fun, "new"):
		s.role = max(s.role, typeName)
	case parent == edge.CallExpr_Fun:
		s.role, u.errno = max(s.role, function), takesTwo(at.Parent().Parent().Node())
	case parent == edge.ArrayType_Len:
		s.role = max(s.role, length)
	}
	h.uses[selector] = u
}

var typePositions = []edge.Kind{
	edge.Field_Type, edge.ValueSpec_Type, edge.TypeSpec_Type, edge.CompositeLit_Type, edge.TypeAssertExpr_Type,
	edge.ArrayType_Elt, edge.Ellipsis_Elt, edge.MapType_Key, edge.MapType_Value, edge.ChanType_Value, edge.StarExpr_X,
}

// isTypeName reports whether cgo itself gives the name to a type.
func isTypeName(name string) bool {
	_, basic := basicTypes[name]
	return basic || strings.HasPrefix(name, "struct_") || strings.HasPrefix(name, "union_") || strings.HasPrefix(name, "enum_")
}

func isIdent(e ast.Expr, name string) bool {
	ident, ok := e.(*ast.Ident)
	return ok && ident.Name == name
}

// takesTwo reports whether a node assigns one expression to two variables.
func takesTwo(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return len(node.Lhs) == 2 && len(node.Rhs) == 1
	case *ast.ValueSpec:
		return len(node.Names) == 2 && len(node.Values) == 1
	}
	return false
}

// declaredName returns the name of the use's object: one that is exported, and differs by the number of results.
func (u use) declaredName() string {
	if u.errno && u.role == function {
		return "C2_" + u.name
	}
	return "C_" + u.name
}

// rename makes the syntax name the made-up objects, until the function that it returns is called.
func (h *header) rename() (restore func()) {
	for selector, u := range h.uses {
		selector.Sel.Name = u.declaredName()
	}
	return func() {
		for selector, u := range h.uses {
			selector.Sel.Name = u.name
		}
	}
}

// revise moves each name that the errors blame on to its next shape, and reports whether any has moved.
func (h *header) revise(checked Checked) (moved bool) {
	blamed, origins := map[*symbol]int{}, h.origins(checked.Info)
	for _, err := range checked.Errors {
		if s := h.blame(err.Pos, checked.Info, origins); s != nil {
			blamed[s]++
		}
	}
	for s, errors := range blamed {
		s.reject(errors)
	}
	return len(blamed) > 0
}

// origins returns, for each variable, field and type, the syntax that gives it its type.
func (h *header) origins(info *types.Info) map[types.Object]ast.Node {
	origins := map[types.Object]ast.Node{}
	for at := range h.code.Root().Preorder((*ast.Ident)(nil)) {
		if object := info.Defs[at.Node().(*ast.Ident)]; object != nil {
			switch parent := at.Parent().Node().(type) {
			case *ast.AssignStmt, *ast.ValueSpec, *ast.Field, *ast.TypeSpec:
				origins[object] = parent
			}
		}
	}
	return origins
}

// blame returns the name nearest to an error, within its statement, that has another shape to try; or nil.
func (h *header) blame(pos token.Pos, info *types.Info, origins map[types.Object]ast.Node) (found *symbol) {
	seen := map[ast.Node]bool{nil: true}
	var search func(ast.Node) bool
	search = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.CallExpr:
			ast.Inspect(node.Fun, search)
			selector, _ := node.Fun.(*ast.SelectorExpr)
			u, isC := h.uses[selector]
			return found == nil && (!isC || u.role != function) // such a function takes anything
		case *ast.SelectorExpr:
			if u, ok := h.uses[node]; ok && found == nil && u.open() {
				found = u.symbol
			}
		case *ast.Ident:
			if origin := origins[info.Uses[node]]; !seen[origin] {
				seen[origin] = true
				ast.Inspect(origin, search)
			}
		}
		return found == nil
	}
	for _, node := range statementAround(h.code, pos) {
		ast.Inspect(node, search)
	}
	return found
}

// statementAround returns the nodes around a position, from the inside out, up to the statement or declaration.
func statementAround(code *inspector.Inspector, pos token.Pos) (path []ast.Node) {
	innermost, ok := code.Root().FindByPos(pos, pos+1)
	if !ok {
		return nil
	}
	for at := range innermost.Enclosing() {
		path = append(path, at.Node())
		switch at.Node().(type) {
		case ast.Stmt, ast.Spec, ast.Decl:
			return path
		}
	}
	return nil
}
