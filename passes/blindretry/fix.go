package blindretry

import (
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/stop"
	"github.com/retrylint/retrylint/internal/site"
)

func fixes(pass *analysis.Pass, pkg *site.Package, s *site.Site, index *classifier.Index) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil {
		return nil
	}
	// The author has chosen the failures to stop on.
	r.Aim.Stops = func(catalog.Failure) bool { return true }
	if labelBreaks(r) {
		return r.Done("Make the break leave the loop")
	}
	if useOwnMarker(r) {
		return r.Done("Use the stop marker of the version that runs the retry")
	}
	return append(stop.OnPermanent(pass, pkg, s, index, stop.Hopeless(r, index)), stop.Advice(r, index)...)
}

// labelBreaks mends a break that leaves only its switch, if the code after the loop reports the error.
func labelBreaks(r *attempt.Retry) bool {
	a := r.Attempt()
	if a == nil || r.Site.Form != site.Loop || len(a.IdleBreaks()) == 0 || !a.Reported(a.OnError()) {
		return false
	}
	for _, jump := range a.IdleBreaks() {
		r.Insert(jump.End(), " "+r.LoopLabel())
	}
	return true
}

// useOwnMarker replaces the stop marker of another major version, which is an ordinary error to this one.
func useOwnMarker(r *attempt.Retry) bool {
	marker := r.Marker(catalog.MarkStop)
	if marker == nil || r.Op == nil {
		return false
	}
	own, replaced := r.Function(r.Site.Library, marker.Names[0]), false
	for ret := range edit.Within[*ast.ReturnStmt](r.Op) {
		for _, result := range ret.Results {
			call, ok := result.(*ast.CallExpr)
			if !ok || own == nil {
				continue
			}
			if fn := r.Callee(call); fn != nil && fn != own && fn.Name() == own.Name() && fn.Pkg().Name() == own.Pkg().Name() {
				r.Replace(call.Fun, r.Ref(own))
				replaced = true
			}
		}
	}
	return replaced
}
