package pause

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A wait is a pause that the attempts already have.
type wait struct {
	stmt   ast.Stmt // holds the call
	delay  ast.Expr
	sleeps bool // the statement is a time.Sleep
}

func (p *fixer) findWaits() []wait {
	var waits []wait
	for _, stmt := range p.Stmts {
		for call := range edit.Within[*ast.CallExpr](stmt) {
			i := slices.IndexFunc(call.Args, p.isDuration)
			if i < 0 || slices.ContainsFunc(call.Args[i+1:], p.isDuration) || !p.pauses(call) {
				continue
			}
			w := wait{stmt: p.Statement(call), delay: call.Args[i]}
			w.sleeps = p.Calls(call, "time.Sleep") && p.Parent(call) == w.stmt
			waits = append(waits, w)
		}
	}
	return waits
}

// pauses reports whether a call that takes a duration waits for it, or starts a timer that does.
func (p *fixer) pauses(call *ast.CallExpr) bool {
	switch {
	case call == p.Site.Stmt || call == p.Site.Attempt.Call:
		return false
	case p.Calls(call, "time.After"):
		return p.onlyWaits(call)
	case p.Calls(call, "time.NewTimer"):
		_, after := p.Siblings(call)
		return slices.ContainsFunc(after, func(stmt ast.Stmt) bool {
			_, selects := stmt.(*ast.SelectStmt)
			return selects && p.onlyWaits(stmt)
		})
	}
	return p.Sleeps(call)
}

// onlyWaits tells a pause from the timeout of an attempt, whose select also receives a result.
func (p *fixer) onlyWaits(n ast.Node) bool {
	choice, ok := p.Statement(n).(*ast.SelectStmt)
	return !ok || !slices.ContainsFunc(choice.Body.List, func(clause ast.Stmt) bool {
		_, bare := clause.(*ast.CommClause).Comm.(*ast.ExprStmt)
		return !bare
	})
}

// setting returns the expression that sets a wait's delay: the definition of its variable, so that a log line stays true.
func (p *fixer) setting(w wait) ast.Expr {
	if def, ok := p.Definition(w.delay); ok && def.Value != nil && p.Repeats(def.Node.Pos()) {
		return def.Value
	}
	return w.delay
}

// retune puts another delay in the place of old, which is the wait's delay or its setting.
func (p *fixer) retune(w wait, old ast.Expr, delay string) {
	if old != w.delay {
		p.Replace(old, delay)
		delay = p.Text(w.delay)
	}
	if w.sleeps && p.heedsContext() {
		if text := p.interruptible(w.stmt, delay); text != "" {
			p.replaceSleep(w, text)
			return
		}
	}
	if old == w.delay {
		p.Replace(old, delay)
	}
}

func (p *fixer) replaceSleep(w wait, text string) {
	// A comment beside the sleep would otherwise end up beside the select's closing brace.
	for _, group := range p.File.Comments {
		if comment := group.List[0]; comment.Pos() >= w.stmt.End() && strings.Trim(p.Between(w.stmt.End(), comment.Pos()), " \t") == "" {
			p.Splice(w.stmt.Pos(), comment.End(), comment.Text+"\n"+text)
			return
		}
	}
	p.Replace(w.stmt, text)
}

// heedsContext is false for an operation that takes no context: it may be a cleanup that is meant to outlive one.
// A wait whose length the server chooses ends with the context all the same.
func (p *fixer) heedsContext() bool {
	return p.Site.Attempt.HasContext || p.Package.Strict || p.obeys || p.watchesContext()
}

// watchesContext reports whether the retry itself asks whether a context has ended.
func (p *fixer) watchesContext() bool {
	for call := range edit.Within[*ast.CallExpr](p.Func(p.Site.Stmt.Pos()).Body) {
		if p.Repeats(call.Pos()) && p.Calls(call, "(context.Context).Err", "(context.Context).Done") {
			return true
		}
	}
	return false
}

// pause returns a new wait for the place of a node.
func (p *fixer) pause(at ast.Node, delay string) string {
	if p.heedsContext() {
		if text := p.interruptible(at, delay); text != "" {
			return text
		}
	}
	if ctx := p.context(at.Pos()); ctx != "" {
		p.Doubt("the pause may go on after " + ctx + " has ended")
	}
	return p.Sprintf("$time.Sleep(%s)", delay)
}

// interruptible returns a wait that ends the retry with the context, or "" if that cannot be done safely.
func (p *fixer) interruptible(at ast.Node, delay string) string {
	ctx := p.context(at.Pos())
	if ctx == "" {
		return ""
	}
	choice := func(ended string) string {
		return p.Sprintf("select {\ncase <-%s.Done():%s\ncase <-$time.After(%s):\n}", ctx, ended, delay)
	}
	fn := p.Func(at.Pos())
	mayReturn := !p.CleansUp(at, fn.Node)
	switch {
	case mayReturn && p.ReturnsError(at.Pos()):
		return choice("\n\t" + p.Return(at.Pos(), p.cause(ctx, at.Pos())))
	case p.mayBreak(at):
		// The timeout may be the context's own.
		p.Aim.Stops = func(f catalog.Failure) bool { return f.Context || f.Name == catalog.Timeout }
		return choice("") + "\n" + edit.Block("if "+ctx+".Err() != nil", "break")
	case mayReturn && fn.Sig.Results().Len() == 0:
		return choice("\n\treturn")
	}
	return ""
}

// context returns the context of the whole retry. One that an attempt derives may have ended with that attempt.
func (p *fixer) context(pos token.Pos) string {
	outside := p.Site.Stmt.Pos()
	if p.Site.Form == site.Recursion {
		outside = p.Func(outside).Body.Lbrace + 1
	}
	ctx := p.Context(outside)
	name, _, _ := strings.Cut(ctx, ".")
	v, _ := p.Lookup(name, outside).(*types.Var)
	if v == nil || !p.Visible(v, pos) || p.Changes(v) {
		return ""
	}
	return ctx
}

// cause returns the context's error, with the last failure if that is at hand.
func (p *fixer) cause(ctx string, pos token.Pos) string {
	a := p.Attempt()
	for _, v := range p.Locals(pos) {
		if a != nil && edit.IsError(v.Type()) && p.GoAtLeast("go1.20") && a.HoldsFailure(v, pos) {
			return p.Sprintf(`$fmt.Errorf("%%w; last failure: %%w", %s.Err(), %s)`, ctx, v.Name())
		}
	}
	return ctx + ".Err()"
}

// mayBreak reports whether a break leads where running out of attempts does.
func (p *fixer) mayBreak(at ast.Node) bool {
	return p.HasExit() && p.BreaksAt(at.Pos()) && !p.CleansUp(at, p.Site.Stmt)
}
