package hotretry

import (
	"cmp"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/pause"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	if s.Pause.Fades != "" {
		return nil // the setting is to be mended, and only its author knows what was meant
	}
	proposals := pause.Add(pass, pkg, s)
	if len(s.Wiring) > 0 && !isKnownToHammer(s) {
		for i := range proposals {
			proposals[i].Unsafe = cmp.Or(proposals[i].Unsafe, s.Attempt.Name+" does not move on to another endpoint or connection by itself")
		}
	}
	return append(proposals, edit.Advise("Wait on each path of %s that leads to another attempt of %s, longer after each failure", s.Func, s.Attempt.Name)...)
}
