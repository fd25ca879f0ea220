package suite

import (
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// ExportStatuses drafts the edits by which some return statements of a package keep the HTTP status that they turn into text.
func ExportStatuses(pass *analysis.Pass, returns []token.Pos) []edit.Proposal {
	return classifier.ExportStatuses(pass, returns)
}
