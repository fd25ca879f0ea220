package suite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// ExportStatuses drafts the edits by which a package keeps the HTTP statuses that it turns into text for a site of another.
func ExportStatuses(pass *analysis.Pass, s *site.Site) []edit.Proposal {
	return classifier.ExportStatuses(pass, s.Sources)
}
