package deadretry

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site) []analysis.SuggestedFix {
	return nil
}
