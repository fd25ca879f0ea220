package trial

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/site"
)

// isMeantToLast reports whether a paced site with no limit shows that it is to go on until it works.
func isMeantToLast(q *study, s *site.Site, tab *table) bool {
	if s.Bound.Limit != site.None || s.Bound.Broken != "" || s.Pause.Growth == catalog.NoPause {
		return false
	}
	onlyRateLimits := tab.everyRetried(func(r *row) bool { return isRateLimit(r.Failure) })
	return isInsistentHelper(q, tab) || hasNobodyToTell(q.Frame.RootFrame().Func) && !q.Counted || onlyRateLimits
}

// isInsistentHelper reports whether a site is, or calls, a helper that is named for never giving up.
func isInsistentHelper(q *study, tab *table) bool {
	return (tab.main.Callback || q.Frame.Parent != nil) && guess.ForEver.In(calls.LastName(calls.Declared(q.Frame.Func.Name)))
}

// hasNobodyToTell holds for a function that could only drop its work if it gave up: it has no result, no request to answer,
// and is not the program itself.
func hasNobodyToTell(fn *ir.Func) bool {
	return len(fn.Results) == 0 && fn.Name != "main" && !slices.ContainsFunc(fn.Params, func(p ir.Var) bool {
		return fn.Type(p.Type).Is("net/http", "ResponseWriter")
	})
}

// isRateLimit holds for the answer of a server that is up, and asks its client to come back.
func isRateLimit(f catalog.Failure) bool {
	return f.Status == http.StatusTooManyRequests || f.Status == 0 && guess.RateLimits.In(f.Name)
}
