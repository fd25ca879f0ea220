package unkeyedwrite

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/key"
	"github.com/retrylint/retrylint/internal/fixes/stop"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, writes []*site.Write, index *classifier.Index) []edit.Proposal {
	proposals, w := key.Add(pass, pkg, s, writes), writes[0]
	// Giving up the retries after a timeout is a loss, so it is only for an API that is not known to offer anything better.
	if slices.ContainsFunc(writes, hasSlot) {
		slot := cmp.Or(w.Key.Slot, "the key")
		return append(proposals, edit.Advise("Make a key before the attempts, and pass it down to %s as %s", cmp.Or(w.What, s.Attempt.Name), slot)...)
	}
	if r := attempt.New(pass, pkg, s); r != nil && s.Attempt.Call != nil && writesOnce(r, w) {
		retryUnsent(r, index, w)
		switch {
		case w.Minor && !r.Guess.Creates(w.What).Fired():
			r.Doubt("a second " + cmp.Or(w.What, w.Name) + " does harm; if the receiver can take it twice, keep the retries")
		case deliversAtLeastOnce(pass, s, w):
			r.Doubt("losing " + w.Name + " after a timeout is better than making it twice")
		}
		proposals = append(proposals, r.Done("Retry only when nothing was sent")...)
	}
	return append(proposals, edit.Advise("Have the receiver of %s drop repeats by an ID that is made before the attempts, or stop after %s",
		cmp.Or(w.What, s.Attempt.Name), w.Repeated)...)
}

func hasSlot(w *site.Write) bool {
	return w.Key.Slot != "" || w.Entry != nil && w.Entry.Key.Field+w.Entry.Key.Option+w.Entry.Key.Setter != ""
}

// writesOnce reports whether an attempt makes just this write. After a second that was never sent, the first would be repeated.
func writesOnce(r *attempt.Retry, w *site.Write) bool {
	return len(r.Site.Writes) == 1 && !slices.ContainsFunc(w.Chain, func(link site.Step) bool {
		f := r.Set().At(link.Pos)
		if f == nil || f == r.Fix && !r.Repeats(link.Pos) {
			return false
		}
		call := edit.Enclosing[*ast.CallExpr](f, link.Pos)
		for n := range f.Around(link.Pos) {
			if edit.LoopBody(n) != nil && !edit.Holds(n, r.Site.Stmt.Pos()) {
				return true
			}
		}
		return f != r.Fix && call != nil && len(f.References(f.Callee(call))) > 1
	})
}

// retryUnsent stops the retry on every failure after which the write may have happened.
func retryUnsent(r *attempt.Retry, index *classifier.Index, w *site.Write) {
	s := r.Site
	r.Aim = edit.Aim{Cures: true, Stops: func(f catalog.Failure) bool { return f.Name != catalog.Refused || s.Attempt.GRPC }}
	index.DoubtListed(r, func(f catalog.Failure) bool { return f.Ambiguous })
	retried := func(test func(catalog.Failure) bool) bool {
		return slices.ContainsFunc(s.Decisions, func(d site.Decision) bool { return d.Verdict != site.Stopped && test(d.Failure) })
	}
	if a := r.Attempt(); a != nil && a.Resp != nil {
		if retried(func(f catalog.Failure) bool { return f.Ambiguous && f.Status != 0 }) {
			serverError := a.Sprintf("%s >= ${net/http}.StatusInternalServerError", a.Status())
			stop.OnResponse(a, stop.Late, stop.Refusal{Holds: serverError, Comment: "// The server may have carried out the request all the same."})
		}
		if !retried(func(f catalog.Failure) bool { return f.Ambiguous && f.Status == 0 }) {
			return
		}
	}
	switch test := index.Unsent(r, index.Of(s, s.Attempt.Call), w); {
	case test == nil:
		r.Abandon()
	case s.Decision(catalog.Refused).Verdict == site.Retried:
		stop.When(r, test)
	default:
		r.Aim.Retries = func(f catalog.Failure) bool { return !f.Ambiguous }
		replaceClassifier(r, test)
	}
}

// replaceClassifier serves a site that retries just the ambiguous failures: a narrower test would leave it nothing to retry.
func replaceClassifier(r *attempt.Retry, test *classifier.Test) {
	var used []ast.Expr
	ast.Inspect(r.Decl, func(n ast.Node) bool {
		fn, ok := r.Info.Uses[edit.NameOf(n)].(*types.Func)
		if !ok || !classifier.IsPredicate(fn.Type()) || !r.Repeats(n.Pos()) && !edit.Holds(r.Site.Stmt, n.Pos()) {
			return true
		}
		if name := fn.Name(); r.Guess.PicksRetries(name).Fired() || r.Guess.AboutTimeouts(name).Fired() && !r.Guess.PicksStops(name).Fired() {
			used = append(used, n.(ast.Expr))
		}
		return false
	})
	if len(used) != 1 {
		r.Abandon()
		return
	}
	r.Replace(used[0], test.Func)
}
