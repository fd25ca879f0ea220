package handler

import (
	"go/ast"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// leastDelay is the shortest pause that a fix asks a queue for. The delay is constant, and a worker
// has other messages to go on with.
const leastDelay = 5 * time.Second

// Pause returns the fix that asks for another run after a pause, and not at once.
func Pause(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	h := s.Handler
	advice := edit.Advise("Wait before asking for another run, or have the broker delay it")
	if h.Answer.Slower == "" || !h.AnsweredAt.IsValid() {
		return advice
	}
	f := edit.New(pass, h.AnsweredAt)
	if f == nil {
		return advice
	}
	f.Aim.Pause = true
	slower := h.Queue.Answers[slices.IndexFunc(h.Queue.Answers, func(a catalog.Answer) bool {
		return strings.HasSuffix(a.Names[0], "."+h.Answer.Slower)
	})]
	method := edit.NameOf(edit.Enclosing[*ast.CallExpr](f, h.AnsweredAt).Fun)
	for call := range edit.Within[*ast.CallExpr](f.Func(h.AnsweredAt).Body) {
		if name := edit.NameOf(call.Fun); name != nil && f.Info.Uses[name] == f.Info.Uses[method] {
			if f.Replace(name, h.Answer.Slower); slower.Delay > 0 {
				f.AddArg(call, f.Duration(max(pkg.Pace.First, leastDelay)))
			}
		}
	}
	return append(f.Done("Ask for another run with "+h.Answer.Slower), advice...)
}
