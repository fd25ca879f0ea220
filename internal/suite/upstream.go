package suite

import (
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// ExportStatuses drafts the edits by which a function of the package in dir keeps the HTTP status that it turns into text.
func (s *Suite) ExportStatuses(pass *analysis.Pass, dir, name string) []edit.Proposal {
	configs, err := s.Configs(dir)
	if err != nil {
		return nil // the analysis of the package has reported it
	}
	return classifier.New(pass, &site.Package{Catalog: configs[0].Catalog}).ExportStatuses(name)
}
