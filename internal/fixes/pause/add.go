package pause

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

func (p *fixer) add() string {
	const pauseTitle = "Pause longer after each failure"
	pause := p.Site.Pause
	worthless := pause.Growth == catalog.NoPause || pause.First > 0 && pause.First < time.Microsecond
	if pause.Overflows > 0 {
		p.clampExponent()
		return "Cap the exponent of the pause"
	}
	p.doubtNewPause()
	switch {
	case len(p.waits) == 0 && p.configure():
	case len(p.waits) == 0 && worthless:
		p.pauseEverywhere()
	case worthless || slices.ContainsFunc(p.waits, func(w wait) bool { return p.tiny(w.delay) }):
		p.lengthenWaits()
	case p.Op == nil:
		p.Aim.Partial = true // the finding names one path, and another may be beyond this fix
		p.pauseWhereSkipped()
		return "Pause on every failing path"
	}
	return pauseTitle
}

// newPause returns the statements of a pause for the place of a node.
func (p *fixer) newPause(at ast.Node) string {
	var advance string
	delay := p.newDelay(at, func() (failures string) {
		failures, advance = p.failures(at.Pos())
		return failures
	})
	return strings.TrimSpace(advance + "\n" + p.pause(at, p.atLeast(at.Pos(), delay)))
}

// pauseEverywhere paces a site that has no pause at all.
func (p *fixer) pauseEverywhere() {
	body := p.Body
	if p.Site.SuccessRepeats && p.Site.Form == site.Loop {
		p.pauseAfterFailures()
		return
	}
	if p.Site.Form == site.Loop && p.unusedDelay(body) != nil {
		end := place(body.Rbrace)
		p.Append(body, p.pause(end, p.atLeast(end.Pos(), p.unusedDelay(body).Name())))
		return
	}
	if edges := p.unpausedEdges(); p.Op == nil && (p.Site.Form != site.Loop || len(edges) == 1 && p.alwaysGoesOn(p.Pos(edges[0]))) {
		for _, e := range edges {
			p.AtEdge(e, p.newPause(place(p.Pos(e))))
		}
		return
	}
	// At the top, one pause serves every failing path, and none follows the last attempt.
	top := place(body.Lbrace + 1)
	if p.Primed() != nil {
		// What comes before the call reports the last failure, or stops on it.
		if call := p.Site.Attempt.Call; call != nil && p.Parent(p.Statement(call)) == body {
			p.Before(call, p.newPause(place(p.Statement(call).Pos())))
		} else {
			p.Prepend(body, p.newPause(top))
		}
		return
	}
	p.counts = "attempts"
	c := p.count(top.Pos())
	delay := p.newDelay(top, func() string { return c.plus(0) })
	text := edit.Block("if "+c.name+" > "+strconv.Itoa(c.start), p.pause(top, p.atLeast(top.Pos(), delay)))
	if c.manual {
		text += "\n" + c.name + "++"
	}
	if call := p.Site.Attempt.Call; call != nil && p.givesUpAtTop(call) {
		p.Before(call, text)
	} else if len(body.List) > 1 && p.endsByCount(body.List[0]) {
		p.After(body.List[0], text)
	} else {
		p.Prepend(body, text)
	}
}

// pauseAfterFailures paces a loop that goes round after a success too. Only the failures in a row count, and only they pause.
func (p *fixer) pauseAfterFailures() {
	a := p.Attempt()
	if a == nil {
		p.Abandon()
		return
	}
	failing, working, apart := a.SplitEdges()
	if !apart {
		p.Abandon()
		return
	}
	for _, e := range failing {
		at, advance := place(p.Pos(e)), ""
		delay := p.newDelay(at, func() string {
			if p.counter == nil {
				p.counter = p.manualCounter()
			}
			advance = p.counter.name + "++\n"
			return p.counter.name
		})
		p.AtEdge(e, advance+p.pause(at, p.atLeast(at.Pos(), delay)))
	}
	for _, e := range working {
		if p.counter != nil {
			p.AtEdge(e, p.counter.name+" = 0")
		}
	}
}

// alwaysGoesOn reports whether a way round at pos is known to lead to another attempt: the loop has no limit, or has just tested it.
func (p *fixer) alwaysGoesOn(pos token.Pos) bool {
	bound, call := p.Site.Bound, p.Site.Attempt.Call
	tested := call != nil && p.Repeats(call.Pos()) && call.End() < bound.Pos && bound.Pos < pos
	return tested && !p.endsBySuccess() || !p.HasExit() && (bound.Limit == site.None || bound.Limit == site.Caller)
}

// endsByCount reports whether a statement leaves the retry on a test of a variable that the loop's head declares.
func (p *fixer) endsByCount(stmt ast.Stmt) bool {
	branch, ok := stmt.(*ast.IfStmt)
	return ok && branch.Init == nil && p.Leaves(branch.Body.List) && slices.ContainsFunc(p.Free(branch.Cond), func(id *ast.Ident) bool {
		declared := p.Info.Uses[id].Pos()
		return p.Site.Stmt.Pos() < declared && declared < p.Body.Pos()
	})
}

// givesUpAtTop reports whether the count is tested in the body before the call, so that a pause above that would be idle.
func (p *fixer) givesUpAtTop(call *ast.CallExpr) bool {
	bound := p.Site.Bound.Pos
	return edit.Holds(p.Body, bound) && bound < call.Pos() && edit.Holds(p.Body, call.Pos()) && p.Parent(p.Statement(call)) == p.Body
}

// place returns a node that stands for new code at pos.
func place(pos token.Pos) ast.Node { return &ast.EmptyStmt{Semicolon: pos, Implicit: true} }

// unusedDelay returns a pause that the loop works out on its only way round, and does not wait for.
func (p *fixer) unusedDelay(body *ast.BlockStmt) *types.Var {
	if edges := p.unpausedEdges(); len(edges) != 1 || edges[0].Stmt != nil || p.endsBySuccess() {
		return nil
	}
	for _, v := range p.Locals(body.Rbrace) {
		if edit.Holds(body, v.Pos()) && edit.IsNamed(v.Type(), "time", "Duration") && p.Guess.PauseVariable(v.Name()).Fired() {
			return v
		}
	}
	return nil
}

// endsBySuccess reports whether the loop's condition may be what notices a success, which then passes the end of the body.
func (p *fixer) endsBySuccess() bool {
	loop, ok := p.Site.Stmt.(*ast.ForStmt)
	return ok && loop.Cond != nil && slices.ContainsFunc(p.Free(loop.Cond), func(id *ast.Ident) bool {
		basic, _ := p.TypeOf(id).Underlying().(*types.Basic)
		return (basic == nil || basic.Info()&types.IsNumeric == 0) && p.Changes(p.Var(id))
	})
}

// unpausedEdges returns the ways round on which no path pauses.
func (p *fixer) unpausedEdges() []attempt.Edge {
	const unpaused, paused attempt.State = 1, 2
	edges := p.Edges(attempt.Flow{Start: unpaused, Step: func(n ast.Node, s attempt.State) attempt.State {
		if edit.Holds(n, p.Site.Pause.Pos) || slices.ContainsFunc(p.waits, func(w wait) bool { return edit.Holds(n, w.delay.Pos()) }) {
			return paused
		}
		return s
	}})
	return slices.DeleteFunc(edges, func(e attempt.Edge) bool { return e.State != unpaused })
}

// pauseWhereSkipped repeats the site's own pause, if it can, on the paths that lack one.
func (p *fixer) pauseWhereSkipped() {
	edges := p.unpausedEdges()
	for _, e := range edges {
		if e.Stmt == nil && p.endsBySuccess() {
			p.Abandon()
		}
		p.AtEdge(e, p.samePause(place(p.Pos(e))))
	}
	if len(edges) == 0 && len(p.waits) == 1 && !p.endsBySuccess() {
		last, ok := p.Stmts[len(p.Stmts)-1].(*ast.IfStmt)
		if ok && p.Site.Form == site.Loop && last.Else == nil && p.Parent(p.waits[0].stmt) == last.Body {
			p.Insert(last.End(), edit.Block(" else", p.newPause(place(last.End()))))
		}
	}
}

func (p *fixer) samePause(at ast.Node) string {
	for _, w := range p.waits {
		if _, call := w.stmt.(*ast.ExprStmt); call && p.Fits(w.stmt, at.Pos()) && p.safeToRepeat(w.delay) {
			return p.guardedLike(w, at.Pos(), p.Text(w.stmt))
		}
		if delay := p.setting(w); p.Fits(delay, at.Pos()) && p.safeToRepeat(delay) {
			return p.guardedLike(w, at.Pos(), p.pause(at, p.Text(delay)))
		}
	}
	return p.unlessLast(at.Pos(), p.newPause(at))
}

// guardedLike puts a pause for pos under the test of the count, if any, by which a wait leaves out the last attempt.
func (p *fixer) guardedLike(w wait, pos token.Pos, pause string) string {
	v, first := p.existingCounter(pos)
	guard, ok := p.Parent(p.Parent(w.stmt)).(*ast.IfStmt)
	if v == nil || !ok || guard.Body != p.Parent(w.stmt) || p.followsTest(pos, v) {
		return pause
	}
	_, atGuard := p.existingCounter(guard.Pos())
	for _, test := range attempt.Operands(guard.Cond, token.LAND) {
		if atGuard == first && p.Uses(test, v) && p.Fits(test, pos) {
			return edit.Block("if "+p.Text(test), pause)
		}
	}
	return pause
}

// unlessLast guards a pause at the end of a pass by the test of the count that the next pass will make.
// It adds none where the code has tested its count on the way.
func (p *fixer) unlessLast(pos token.Pos, pause string) string {
	v, first := p.existingCounter(pos)
	test := edit.Enclosing[*ast.BinaryExpr](p.Fix, p.Site.Bound.Pos)
	if v == nil || test == nil || p.Var(test.X) != v || !p.Fits(test, pos) || p.followsTest(pos, v) {
		return pause
	}
	next, op := v.Name(), test.Op
	if _, atTest := p.existingCounter(test.Pos()); atTest == first {
		next += "+1"
	}
	if edit.Holds(p.Body, test.Pos()) { // it holds when the attempts have run out
		op = map[token.Token]token.Token{token.GTR: token.LEQ, token.GEQ: token.LSS, token.EQL: token.NEQ}[op]
	}
	if op == token.ILLEGAL {
		return pause
	}
	return edit.Block("if "+next+" "+op.String()+" "+p.Text(test.Y), pause)
}

// followsTest reports whether the way from the attempt to pos passes a test of a variable.
func (p *fixer) followsTest(pos token.Pos, v *types.Var) bool {
	for branch := range edit.Within[*ast.IfStmt](p.Body) {
		after := p.Site.Attempt.Call != nil && branch.Pos() > p.Site.Attempt.Call.Pos()
		if after && branch.Pos() < pos && edit.Holds(p.Parent(branch), pos) && p.Uses(branch.Cond, v) {
			return true
		}
	}
	return false
}

// safeToRepeat is false for a delay that depends on what an attempt returned, which may be nil on another path.
func (p *fixer) safeToRepeat(delay ast.Expr) bool {
	return !slices.ContainsFunc(p.Free(delay), func(id *ast.Ident) bool {
		_, basic := p.TypeOf(id).Underlying().(*types.Basic)
		return !basic && p.Changes(p.Var(id))
	})
}

// floorServerDelays gives a least length to each pause that is worked out from a failure, and is seen to come to nothing.
func (p *fixer) floorServerDelays() {
	for _, w := range p.waits {
		idle := func(d site.Decision) bool { return d.Unpaused && edit.Holds(w.stmt, d.PausedAt) }
		if p.safeToRepeat(p.setting(w)) || !slices.ContainsFunc(p.Site.Decisions, idle) {
			continue
		}
		least := p.Duration(p.Package.Pace.First)
		switch def, named := p.Definition(w.delay); {
		case p.GoAtLeast("go1.21") && p.Lookup("max", w.delay.Pos()) == types.Universe.Lookup("max"):
			p.Replace(p.setting(w), "max("+edit.AmongArguments(p.Text(p.setting(w)))+", "+edit.AmongArguments(least)+")")
		case named && p.Stands(def.Node):
			p.After(def.Node, edit.Block("if "+p.Text(w.delay)+" < "+edit.AmongArguments(least), p.Text(w.delay)+" = "+least))
		}
	}
}

// lengthenWaits mends pauses that last no time.
func (p *fixer) lengthenWaits() {
	for _, w := range p.waits {
		old := p.setting(w)
		if _, fixed := p.constant(old); fixed && !p.tiny(old) {
			continue
		}
		if unit := p.unitIn(old); unit != 0 {
			p.retune(w, old, p.operand(old)+" * "+p.Duration(unit))
		} else {
			p.reschedule(w, func(failures string) string { return p.paced(failures, p.Package.Pace.First) })
		}
	}
}

func (p *fixer) operand(e ast.Expr) string {
	if _, binary := e.(*ast.BinaryExpr); binary {
		return "(" + p.Text(e) + ")"
	}
	return p.Text(e)
}

// unitIn returns the unit that a name in the expression says was meant, or 0.
func (p *fixer) unitIn(e ast.Expr) (unit time.Duration) {
	for id := range edit.Within[*ast.Ident](e) {
		if named, hit := p.Guess.Unit(id.Name); hit.Fired() {
			unit = named
		}
	}
	return unit
}
