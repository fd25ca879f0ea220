package pause

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"

	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// A counter is a variable that numbers the attempts.
type counter struct {
	name   string
	start  int  // its value during the first attempt
	manual bool // no loop advances it, so each pause must
	other  bool // its type is not int
}

// plus returns the number of the attempts before this one, plus n, as an int.
func (c *counter) plus(n int) string {
	text := c.name
	if c.other {
		text = "int(" + text + ")"
	}
	if n == c.start {
		return text
	}
	return fmt.Sprintf("%s%+d", text, n-c.start)
}

// count returns the site's counter, and adds one if it has none that can be named at pos.
func (p *fixer) count(pos token.Pos) *counter {
	if v, start := p.existingCounter(pos); v != nil && p.Visible(v, pos) {
		return &counter{name: v.Name(), start: start, other: v.Type() != types.Typ[types.Int]}
	}
	if p.counter == nil {
		p.counter = p.newCounter()
	}
	return p.counter
}

func (p *fixer) existingCounter(pos token.Pos) (*types.Var, int) {
	switch stmt := p.Site.Stmt.(type) {
	case *ast.ForStmt:
		return p.CounterAt(pos)
	case *ast.RangeStmt:
		if stmt.Key != nil && p.indexed(stmt) && len(p.Stores(p.Var(stmt.Key))) == 1 {
			return p.Var(stmt.Key), 0
		}
	case *ast.CallExpr:
		if p.Site.Form == site.Recursion {
			return p.depth(stmt), 0
		}
	}
	return nil, 0
}

// depth returns the parameter to which a recursive call adds one, or nil.
func (p *fixer) depth(call *ast.CallExpr) *types.Var {
	for _, arg := range call.Args {
		if sum, ok := arg.(*ast.BinaryExpr); ok && sum.Op == token.ADD && p.Var(sum.X) != nil && p.Var(sum.X).Kind() == types.ParamVar {
			if step, _ := p.constant(sum.Y); step == 1 {
				return p.Var(sum.X)
			}
		}
	}
	return nil
}

// indexed reports whether the key of a range statement counts its passes.
func (p *fixer) indexed(loop *ast.RangeStmt) bool {
	switch t := p.TypeOf(loop.X).Underlying().(type) {
	case *types.Slice, *types.Array:
		return true
	case *types.Basic:
		return t.Info()&types.IsInteger != 0
	}
	return false
}

// newCounter returns nil for a recursion, which has no place for one.
func (p *fixer) newCounter() *counter {
	if p.Site.Form == site.Recursion {
		return nil
	}
	switch loop := p.Site.Stmt.(type) {
	case *ast.RangeStmt:
		if loop.Key == nil && p.indexed(loop) {
			t, basic := p.TypeOf(loop.X).Underlying().(*types.Basic)
			c := &counter{name: p.Name("attempt", "try"), other: basic && (t.Kind() != types.Int || ssautil.Named(p.TypeOf(loop.X)) != nil)}
			p.Insert(loop.Range, c.name+" := ")
			return c
		}
	case *ast.ForStmt:
		if loop.Init == nil && loop.Post == nil {
			c := &counter{name: p.Name("attempt", "try")}
			p.LoopHead(loop, c.name+" := 0", c.name+"++")
			return c
		}
	}
	return p.manualCounter()
}

// manualCounter declares a counter before the retry.
func (p *fixer) manualCounter() *counter {
	c := &counter{name: p.Name(p.counts, "retries"), manual: true}
	if setup := p.Setup(); setup != nil {
		p.Before(setup, c.name+" := 0")
	} else {
		p.Abandon()
	}
	return c
}

// failures returns the number of failed attempts for a pause at pos, and a statement, if any, that must come before the pause.
func (p *fixer) failures(pos token.Pos) (number, advance string) {
	switch c := p.count(pos); {
	case c == nil:
		p.Doubt("a pause that does not grow will do, as the recursion has no count of its attempts at hand")
		return "1", ""
	case c.manual:
		return c.name, c.name + "++"
	case p.Site.Attempt.Call != nil && p.Repeats(p.Site.Attempt.Call.Pos()) && pos < p.Site.Attempt.Call.Pos() && p.Primed() == nil:
		return c.plus(0), ""
	default:
		return c.plus(1), ""
	}
}
