package stop

import (
	"go/types"
	"strings"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Advice says what stands in the way of stopping on permanent failures, and where to change that.
func Advice(r *attempt.Retry, index *classifier.Index) []edit.Proposal {
	s := r.Site
	source, elsewhere := s.Attempt.Name, false
	for _, step := range s.Attempt.Chain {
		if index.OwnSymbol(step.Symbol) {
			source, elsewhere = step.Name, elsewhere || !strings.HasPrefix(step.Symbol, r.Pass.Pkg.Path()+".")
		}
	}
	if s.Form == site.Helper && s.Library == nil && predicateOf(r) == nil {
		return edit.Advise("Give %s a way to stop, such as a predicate of the error, and use it here", types.ExprString(r.Call.Fun))
	}
	advice := "Have " + source + " return a sentinel or an error type for failures that will not clear, and stop on it"
	if elsewhere {
		advice += "; retrylint -fix does so if its package turns an HTTP status into text"
	}
	return edit.Advise("%s", advice)
}
