package retries

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/site"
)

// meantToLast returns how a paced site with no limit shows that it is to go on until it works, if it does.
func (c *cycle) meantToLast() site.Reason {
	if s := c.site; s.Bound.Limit != site.None || s.Bound.Broken != "" || s.Pause.Growth == catalog.NoPause {
		return site.Reason{}
	}
	onlyRateLimits := c.everyRetried(func(r trial.Reaction) bool {
		f := r.Failure
		return f.Status == http.StatusTooManyRequests || f.Status == 0 && c.guess.IsRateLimit(f.Name).Fired()
	})
	return cmp.Or(
		guessed(c.main.Callback || c.InHelper, c.guess.NeverGivesUp(c.Holder)),
		when(hasNobodyToTell(c.fn) && !c.Counted, "endless.background", "its function has no caller to report to"),
		when(onlyRateLimits, "endless.rate-limit", "it repeats only a rate limit, from a server that is up"),
	)
}

// hasNobodyToTell holds for a function that could only drop its work if it gave up: it has no result,
// no request to answer, and is not the program itself.
func hasNobodyToTell(fn *ir.Func) bool {
	return len(fn.Results) == 0 && fn.Name != "main" && !slices.ContainsFunc(fn.Params, func(p ir.Var) bool {
		return fn.Type(p.Type).Is("net/http", "ResponseWriter")
	})
}
