package unkeyedwrite

import (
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
	if keyed := key.Add(pass, pkg, s, writes); keyed != nil {
		return keyed
	}
	// Giving up the retries after a timeout is a loss, so it is only for an API that offers nothing better.
	r := attempt.New(pass, pkg, s)
	if r == nil || slices.ContainsFunc(writes, hasSlot) || s.Attempt.GRPC || s.Attempt.HTTP || s.Attempt.Call == nil {
		return nil
	}
	test := index.Unsent(r, index.Of(s, s.Attempt.Call), writes[0])
	switch {
	case test == nil:
		return nil
	case s.Decision(catalog.Refused).Verdict == site.Retried:
		stop.When(r, test)
	default:
		replaceClassifier(r, test)
	}
	return r.Done("Retry only when nothing was sent, as the call takes no idempotency key")
}

func hasSlot(w *site.Write) bool {
	if w.HTTP {
		return len(w.Chain) > 0 && w.Chain[len(w.Chain)-1].Pos.IsValid()
	}
	return w.Key.Slot != "" || w.Entry != nil && w.Entry.Key.Field+w.Entry.Key.Option+w.Entry.Key.Setter != ""
}

// replaceClassifier serves a site that retries just the ambiguous failures: a narrower test would leave it nothing to retry.
func replaceClassifier(r *attempt.Retry, test *classifier.Test) {
	var used []ast.Expr
	ast.Inspect(r.Decl, func(n ast.Node) bool {
		fn, ok := r.Info.Uses[edit.NameOf(n)].(*types.Func)
		if !ok || !classifier.IsPredicate(fn.Type()) || !r.Repeats(n.Pos()) && !edit.Holds(r.Site.Stmt, n.Pos()) {
			return true
		}
		if transient, known := classifier.Polarity(fn.Name()); transient && (known || catalog.List{"timeout"}.In(fn.Name())) {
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
