package ir

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A syntaxIndex finds the few nodes that say more than SSA does, by the position that go/ssa gives them.
type syntaxIndex map[token.Pos]ast.Node

func indexSyntax(files []*ast.File) syntaxIndex {
	index := syntaxIndex{}
	for _, file := range files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.CallExpr:
				index[n.Lparen] = n
			case *ast.ReturnStmt:
				index[n.Return] = n
			case *ast.BinaryExpr:
				if n.Op.Precedence() == token.EQL.Precedence() {
					index[n.OpPos] = n
				}
			}
		}
	}
	return index
}

func (s syntaxIndex) callName(pos token.Pos) string {
	if call, ok := s[pos].(*ast.CallExpr); ok {
		return CallName(call)
	}
	return ""
}

// CallName returns the callee as it is written, by its last two names: "client.Charge".
func CallName(call *ast.CallExpr) string { return lastNames(call.Fun, 2) }

func lastNames(expr ast.Expr, n int) string {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.IndexExpr:
		return lastNames(expr.X, n)
	case *ast.IndexListExpr:
		return lastNames(expr.X, n)
	case *ast.CallExpr:
		return lastNames(expr.Fun, n)
	case *ast.TypeAssertExpr:
		return lastNames(expr.X, n)
	case *ast.SelectorExpr:
		if n == 1 {
			return expr.Sel.Name
		}
		return strings.TrimPrefix(lastNames(expr.X, n-1)+"."+expr.Sel.Name, ".")
	}
	return ""
}

// counter returns the local integer variable that a comparison tests against a
// limit, and whether it is the right operand.
func (s syntaxIndex) counter(info *types.Info, pos token.Pos) (name string, right bool) {
	comparison, ok := s[pos].(*ast.BinaryExpr)
	if !ok {
		return "", false
	}
	for i, operand := range []ast.Expr{comparison.X, comparison.Y} {
		id, ok := ast.Unparen(operand).(*ast.Ident)
		if !ok {
			continue
		}
		v, ok := info.Uses[id].(*types.Var)
		lower := strings.ToLower(id.Name)
		isLimit := strings.Contains(lower, "max") || strings.Contains(lower, "limit")
		if ok && !isLimit && v.Kind() != types.PackageVar && kindOf(v.Type()) == Int {
			return id.Name, i == 1
		}
	}
	return "", false
}

func (s syntaxIndex) returnsVariable(info *types.Info, pos token.Pos) bool {
	stmt, ok := s[pos].(*ast.ReturnStmt)
	if !ok || len(stmt.Results) == 0 {
		return ok
	}
	id, _ := ast.Unparen(stmt.Results[len(stmt.Results)-1]).(*ast.Ident)
	_, isVariable := info.Uses[id].(*types.Var)
	return isVariable
}

// ClauseNames returns the identifiers in the clauses of a loop, with spaces between them.
func ClauseNames(loop ast.Stmt) string {
	var clauses []ast.Node
	switch loop := loop.(type) {
	case *ast.ForStmt:
		clauses = []ast.Node{loop.Init, loop.Cond, loop.Post}
	case *ast.RangeStmt:
		clauses = []ast.Node{loop.Key, loop.X}
	case *ast.LabeledStmt:
		clauses = []ast.Node{loop.Label}
	}
	var names []string
	for _, clause := range clauses {
		if clause == nil {
			continue
		}
		for n := range ast.Preorder(clause) {
			if id, ok := n.(*ast.Ident); ok {
				names = append(names, id.Name)
			}
		}
	}
	return strings.Join(names, " ")
}
