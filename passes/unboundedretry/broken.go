package unboundedretry

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// advance makes the counter that was meant to bound the retry move on every attempt.
func advance(r *attempt.Retry) {
	test := edit.Enclosing[*ast.BinaryExpr](r.Fix, r.Site.Bound.Pos)
	if test == nil {
		return
	}
	counter, ok := r.Lookup(r.Site.Bound.Counter, test.Pos()).(*types.Var)
	if !ok || counter.Kind() == types.PackageVar || !r.Uses(test, counter) {
		return
	}
	var stores []ast.Node
	for _, store := range r.Stores(counter) {
		if r.Repeats(store.Node.Pos()) && !edit.Holds(store.Node, counter.Pos()) {
			stores = append(stores, store.Node)
		}
	}
	switch loop, _ := r.Site.Stmt.(*ast.ForStmt); {
	case r.Site.Form == site.Recursion && len(stores) == 0:
		passOn(r, counter, direction(r, test, counter, nil))
	case r.Repeats(counter.Pos()) && len(stores) > 0:
		declareOnce(r, counter)
	case loop != nil && loop.Post == nil && !r.Repeats(counter.Pos()):
		stepInHead(r, loop, counter, direction(r, test, counter, stores), stores)
	}
}

// direction tells whether a counter counts up or down: as it does elsewhere, or else down if it is compared with 0 or 1.
func direction(r *attempt.Retry, test *ast.BinaryExpr, counter *types.Var, stores []ast.Node) token.Token {
	for _, store := range stores {
		if step, ok := store.(*ast.IncDecStmt); ok {
			return step.Tok
		}
	}
	for _, side := range []ast.Expr{test.X, test.Y} {
		if literal, ok := side.(*ast.BasicLit); ok && (literal.Value == "0" || literal.Value == "1") {
			return token.DEC
		}
	}
	if r.Var(test.X) != counter && !r.IsConst(test.X) {
		r.Abandon() // either side may be the limit
	}
	return token.INC
}

func passOn(r *attempt.Retry, counter *types.Var, step token.Token) {
	for _, arg := range r.Site.Stmt.(*ast.CallExpr).Args {
		if r.Var(arg) == counter {
			r.Insert(arg.End(), step.String()[:1]+"1")
		}
	}
}

// declareOnce moves the declaration of a counter out of the attempts.
func declareOnce(r *attempt.Retry, counter *types.Var) {
	decl, setup := r.Statement(edit.Enclosing[*ast.Ident](r.Fix, counter.Pos())), r.Setup()
	if setup == nil {
		return
	}
	labeled, underLabel := decl.(*ast.LabeledStmt)
	if underLabel {
		decl = labeled.Stmt
	}
	declared := slices.DeleteFunc(slices.Collect(edit.Within[*ast.Ident](decl)), func(id *ast.Ident) bool { return r.Info.Defs[id] == nil })
	switch decl.(type) {
	case *ast.AssignStmt, *ast.DeclStmt:
		switch {
		case len(declared) != 1 || !r.Fits(decl, setup.Pos()):
		case underLabel:
			r.Before(setup, r.Text(decl))
			r.Delete(decl)
		case r.CanDeclare(counter.Name(), setup):
			r.Before(setup, r.Cut(decl))
		}
	}
}

// stepInHead moves the counter's step to the head of the loop, which no path can skip.
func stepInHead(r *attempt.Retry, loop *ast.ForStmt, counter *types.Var, step token.Token, stores []ast.Node) {
	for _, store := range stores {
		old, ok := store.(*ast.IncDecStmt)
		if !ok || old.Tok != step || !r.Stands(old) {
			r.Abandon()
			return
		}
		if branch, ok := r.Parent(r.Parent(old)).(*ast.IfStmt); ok && len(branch.Body.List) == 1 && branch.Body.List[0] == old {
			if branch.Init != nil || branch.Else != nil || !r.Stands(branch) {
				r.Abandon()
			}
			store = branch
		}
		r.Delete(store)
	}
	// A test later in the pass would see one attempt fewer than it does now.
	if len(stores) > 0 && edit.Holds(loop.Body, r.Site.Bound.Pos) && stores[0].Pos() < r.Site.Bound.Pos {
		r.Prepend(loop.Body, counter.Name()+step.String())
		return
	}
	if post := counter.Name() + step.String(); loop.Init == nil {
		r.LoopHead(loop, "", post)
	} else {
		r.Insert(loop.Body.Lbrace, post+" ")
	}
}

// startOnce moves the call that starts the timeout before the loop.
func startOnce(r *attempt.Retry) {
	call, setup := timerOf(r), r.Setup()
	if call == nil || setup == nil || !r.Fits(call, setup.Pos()) {
		return
	}
	if assign, ok := r.Parent(call).(*ast.AssignStmt); ok && len(assign.Lhs) == 1 && assign.Tok == token.DEFINE && r.Stands(assign) {
		// A timer that the loop stops or resets is more than a deadline.
		timer := r.Var(assign.Lhs[0])
		if timer != nil && len(r.References(timer)) == 1 && r.CanDeclare(timer.Name(), setup) {
			r.Before(setup, r.Cut(assign))
		}
		return
	}
	if r.Calls(call, "time.After") {
		name := r.Name("timeout", "deadline", "expired")
		r.Before(setup, name+" := "+r.Text(call))
		r.Replace(call, name)
	}
}

// timerOf returns the call that starts the one timer on which a select gives up, or nil.
func timerOf(r *attempt.Retry) *ast.CallExpr {
	wait := edit.Enclosing[*ast.SelectStmt](r.Fix, r.Site.Bound.Pos)
	if wait == nil {
		return edit.Enclosing[*ast.CallExpr](r.Fix, r.Site.Bound.Pos)
	}
	var timers []*ast.CallExpr
	for _, stmt := range wait.Body.List {
		clause := stmt.(*ast.CommClause)
		if clause.Comm == nil || !r.Leaves(clause.Body) {
			continue
		}
		for receive := range edit.Within[*ast.UnaryExpr](clause.Comm) {
			channel := receive.X
			if sel, ok := channel.(*ast.SelectorExpr); ok {
				channel = sel.X
			}
			if call, ok := r.Origin(channel).(*ast.CallExpr); ok && edit.IsNamed(r.TypeOf(receive), "time", "Time") {
				timers = append(timers, call)
			}
		}
	}
	if len(timers) != 1 {
		return nil
	}
	return timers[0]
}
