package sharedkey

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, key site.SharedKey) []analysis.SuggestedFix {
	return nil
}
