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
func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classifier.Index) (proposals []edit.Proposal) {
	failures, own := hopeless(s), attempt.New(pass, pkg, s)
	if own == nil {
		return nil
	}
	stops := func(f catalog.Failure) bool { return stop.Hopeless(own, index)(f) || slices.Contains(failures, f) }
	for _, mend := range []func(*attempt.Retry, *classifier.Index){unlist, extendStopList, stopOnSentinels} {
		r := attempt.New(pass, pkg, s)
		r.Aim = edit.Aim{Stops: stops, Cures: true}
		mend(r, index)
		proposals = append(proposals, r.Done(stop.Title)...)
	}
	// A test of every hopeless status goes too far if the code retries only the few that it names.
	if slices.ContainsFunc(failures, isBadRequest) && !slices.ContainsFunc(failures, isSentinel) {
		proposals = append(proposals, stop.OnPermanent(pass, pkg, s, index, stops)...)
	}
	return append(proposals, edit.Advise("Make the test that decides on another attempt of %s reject %s", s.Attempt.Name, failures[0])...)
}

func isSentinel(f catalog.Failure) bool { return f.Status == 0 && f.Code == "" }

// stopOnSentinels adds a test of the sentinels that the code's own lets through.
func stopOnSentinels(r *attempt.Retry, index *classifier.Index) {
	var sentinels []types.Object
	for _, f := range hopeless(r.Site) {
		sentinel, ok := index.Lookup(site.Member{Pkg: strings.TrimSuffix(f.Symbol, "."+f.Name), Name: f.Name}).(*types.Var)
		if !ok {
			return
		}
		if r.Site.Decision(f.Name).Test != "" {
			classifier.Overrule(r, f)
		}
		sentinels = append(sentinels, sentinel)
	}
	stop.When(r, classifier.Is(r.Fix, sentinels))
}
