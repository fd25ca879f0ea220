package stop

import (
	"go/types"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Advice says what stands in the way of stopping on permanent failures, and where to change that.
func Advice(r *attempt.Retry, index *classifier.Index) []edit.Proposal {
	s := r.Site
	source := s.Attempt.Name
	for _, step := range s.Attempt.Chain {
		if index.OwnSymbol(step.Symbol) {
			source = step.Name
		}
	}
	if s.Form == site.Helper && s.Library == nil && predicateOf(r) == nil {
		return edit.Advise("Give %s a way to stop, such as a predicate of the error, and use it here", types.ExprString(r.Call.Fun))
	}
	return edit.Advise("Have %s return a sentinel or an error type for failures that will not clear, and test for it before the pause", source)
}
