package blindretry

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/attempt"
	"github.com/retrylint/retrylint/internal/classify"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/stop"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classify.Index) []analysis.SuggestedFix {
	r := attempt.New(pass, pkg, s)
	if r == nil {
		return nil
	}
	stop.OnPermanent(r, index)
	return r.Done("Stop on errors that another attempt cannot cure")
}
