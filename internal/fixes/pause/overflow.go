package pause

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// clampExponent stops the exponent a few doublings short of the overflow, which is far above any cap.
func (p *fixer) clampExponent() {
	const margin, step = 4, 5
	limit := (p.Site.Pause.Overflows - margin) / step * step
	f, exponent := p.findExponent()
	if exponent == nil || limit <= 0 || !f.GoAtLeast("go1.21") || f.Lookup("min", exponent.Pos()).Pkg() != nil {
		p.Abandon()
		return
	}
	f.Replace(exponent, fmt.Sprintf("min(%s, %d)", f.Text(ast.Unparen(exponent)), limit))
}

// findExponent looks in the waits, and then in the functions of the package that they lead to.
func (p *fixer) findExponent() (*edit.Fix, ast.Expr) {
	type code struct {
		fix  *edit.Fix
		node ast.Node
	}
	var queue []code
	enqueue := func(f *edit.Fix, n ast.Node) {
		if !slices.Contains(queue, code{f, n}) {
			queue = append(queue, code{f, n})
		}
	}
	for _, w := range p.waits {
		enqueue(p.Fix, w.delay)
	}
	if call := edit.Enclosing[*ast.CallExpr](p.Fix, p.Site.Pause.Pos); call != nil {
		enqueue(p.Fix, call)
	}
	for i := 0; i < len(queue); i++ {
		f := queue[i].fix
		for e := range edit.Within[ast.Expr](queue[i].node) {
			if exponent := p.exponentOf(e); exponent != nil {
				return f, exponent
			}
			for _, store := range f.Stores(f.Var(e)) {
				if store.Value != nil {
					enqueue(f, store.Value)
				}
			}
			if call, ok := e.(*ast.CallExpr); ok {
				if there, decl := p.set.Declaration(p.Callee(call)); decl != nil {
					enqueue(there, decl.Body)
				}
			}
		}
	}
	return nil, nil
}

func (p *fixer) exponentOf(e ast.Expr) (exponent ast.Expr) {
	switch e := e.(type) {
	case *ast.BinaryExpr:
		if e.Op == token.SHL {
			exponent = e.Y
		}
	case *ast.CallExpr:
		if p.Calls(e, "math.Pow", "math.Exp2") {
			exponent = e.Args[len(e.Args)-1]
		}
	}
	if exponent == nil || p.IsConst(exponent) {
		return nil
	}
	return exponent
}
