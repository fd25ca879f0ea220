package permanentretry

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/stop"
	"github.com/retrylint/retrylint/internal/site"
)

// fixes corrects the code's own classification where it can, and otherwise adds a test ahead of it.
func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classifier.Index) []edit.Proposal {
	for _, mend := range []func(*attempt.Retry, *classifier.Index){unlist, extendStopList, stopFirst} {
		r := attempt.New(pass, pkg, s)
		if r == nil {
			return nil
		}
		mend(r, index)
		if fixes := r.Done("Stop on errors that another attempt cannot cure"); fixes != nil {
			return fixes
		}
	}
	return nil
}

func stopFirst(r *attempt.Retry, index *classifier.Index) {
	failures := hopeless(r.Site)
	if !slices.ContainsFunc(failures, func(f catalog.Failure) bool { return f.Status == 0 && f.Code == "" }) {
		// The test stops every hopeless status. That goes too far if the code
		// retries only the few that it names, or repairs one and sends it again.
		if slices.ContainsFunc(failures, isBadRequest) && !slices.ContainsFunc(r.Site.Retried(), func(d site.Decision) bool { return d.Repaired }) {
			stop.OnPermanent(r, index)
		}
		return
	}
	var sentinels []types.Object
	for _, f := range failures {
		sentinel := sentinelOf(r, f)
		if sentinel == nil {
			return
		}
		sentinels = append(sentinels, sentinel)
	}
	stop.When(r, classifier.Is(r.Fix, sentinels))
}

func sentinelOf(r *attempt.Retry, f catalog.Failure) *types.Var {
	for _, pkg := range append([]*types.Package{r.Pass.Pkg}, r.Pass.Pkg.Imports()...) {
		if name, ok := strings.CutPrefix(f.Symbol, pkg.Path()+"."); ok {
			if sentinel, ok := pkg.Scope().Lookup(name).(*types.Var); ok {
				return sentinel
			}
		}
	}
	return nil
}
