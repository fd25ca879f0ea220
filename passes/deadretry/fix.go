package deadretry

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classifier.Index) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil {
		return nil
	}
	a := r.Attempt()
	switch {
	case s.Dead == site.SuccessStays:
		leaveOnSuccess(r)
		return r.Done("Leave the loop on success")
	case mayWriteTwice(s):
		return keyFirst(s)
	case s.Dead == site.NeverRuns:
		r.SetCount()
		return r.Done("Give the retry a positive count")
	case a == nil:
	case s.Dead == site.NothingMarked:
		mark(a, transient(a, index))
	case s.Dead == site.NeverAsks:
		askAgain(a, transient(a, index))
	case s.Dead == site.FailureLeaves:
		goRound(a)
	}
	return r.Done("Retry transient errors")
}

func keyFirst(s *site.Site) []edit.Proposal {
	return edit.Advise("Give %s an idempotency key first, or a working retry would repeat its effect", s.Attempt.Name)
}

// mayWriteTwice reports whether bringing the retry to life could repeat a write that has no key.
func mayWriteTwice(s *site.Site) bool {
	if len(s.Writes) == 0 {
		return s.Attempt.Effect == catalog.Write
	}
	return slices.ContainsFunc(s.Writes, func(w site.Write) bool { return w.Key.State != site.StableKey })
}

// transient returns the test for the errors to retry. Where nothing is known of them, those of the network are.
func transient(a *attempt.Attempt, index *classifier.Index) *classifier.Test {
	if test := index.Test(a.Retry, index.Of(a.Site, a.Failing)); test != nil {
		return test
	}
	return classifier.Call(a.Helper("isTransient", `
// isTransient reports whether err is a failure of the network, which may pass.
func isTransient(err error) bool {
	var netErr $net.Error
	return $errors.As(err, &netErr) || $errors.Is(err, $io.ErrUnexpectedEOF)
}`), true)
}

func mark(a *attempt.Attempt, test *classifier.Test) {
	p, err, marker := a.OnError(), a.ErrName(), a.Marker(catalog.MarkAgain)
	if marker == nil || a.Site.Bound.Limit == site.None {
		a.Abandon()
		return
	}
	ask := "return " + a.Mark(marker, a.Returned(p, err))
	if a.ReturnsError(p.Pos) {
		ask = a.Return(p.Pos, a.Mark(marker, a.Returned(p, err)))
	}
	a.Put(p, edit.Block("if "+test.Again(err, p.Failed), ask))
}

func askAgain(a *attempt.Attempt, test *classifier.Test) {
	p, err := a.OnError(), a.ErrName()
	keep := ""
	// The library's own error says only that the attempts ran out.
	if result, ok := a.Parent(a.Call).(*ast.AssignStmt); !a.Outside(a.Err) || ok && a.Var(result.Lhs[0]) == a.Err {
		last := a.Declare()
		keep = last + " = " + err
		a.AddCause(last)
	}
	a.Put(p, edit.Block("if "+test.Again(err, p.Failed), keep, "return false, nil"))
}

// goRound ends the branch that pauses for another attempt with the continue that it lacks.
func goRound(a *attempt.Attempt) {
	for branch := range edit.Within[*ast.IfStmt](a.Body) {
		list := branch.Body.List
		if branch.Pos() < a.Stmt.End() || len(list) == 0 || a.Err == nil || !a.Reported(a.End()) {
			continue
		}
		if _, nested := list[len(list)-1].(*ast.IfStmt); !nested && a.Pauses(list[len(list)-1]) && a.Continues(branch.Pos()) {
			a.Append(branch.Body, "continue")
			return
		}
	}
}

// leaveOnSuccess breaks where success reaches the end of the pass.
func leaveOnSuccess(r *attempt.Retry) {
	attempts := r.Attempts()
	if len(attempts) == 0 || r.Site.Form != site.Loop || countsSuccesses(r) {
		return
	}
	end := func(a *attempt.Attempt) bool {
		return a.End().Failed || a.Resp != nil && a.ReadsStatus(a.Body) && !a.End().Answered
	}
	switch a, list := attempts[0], r.Body.List; {
	case slices.ContainsFunc(attempts, end):
	case a.End().Answered && !r.Pauses(list[len(list)-1]):
		r.Append(r.Body, "break")
	case len(attempts) == 1 && a.Resp == nil && r.Pauses(list[len(list)-1]):
		points := a.Rounds()
		if p := points[len(points)-1]; !p.Answered && p.Next != nil && r.Parent(p.Next) == r.Body {
			a.Put(p, edit.Block("if "+a.ErrName()+" == nil", "break"))
		}
	case len(attempts) == 1 && a.Resp == nil:
		a.Put(a.End(), edit.Block("if "+a.ErrName()+" == nil", "break"))
	}
}

// countsSuccesses reports whether the loop's condition reads something that its body changes, and so may want several.
func countsSuccesses(r *attempt.Retry) bool {
	loop, ok := r.Site.Stmt.(*ast.ForStmt)
	return ok && loop.Cond != nil && loop.Post != nil && slices.ContainsFunc(r.Free(loop.Cond), func(id *ast.Ident) bool {
		return slices.ContainsFunc(r.Stores(r.Var(id)), func(store edit.Store) bool { return edit.Holds(r.Body, store.Node.Pos()) })
	})
}
