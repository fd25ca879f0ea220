package unboundedretry

import (
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/site"
)

// isMeantToLast reports whether the code shows that its retry was written to be endless, so that a limit is the author's decision.
func isMeantToLast(r *attempt.Retry) bool {
	s := r.Site
	switch {
	case s.Bound.Meant || s.Bound.Limit == site.Caller || s.Kind == site.Wait:
		return true
	case !r.ReturnsError(s.Stmt.Pos()):
		return true // nobody could be told
	case !r.HandWritten() && s.Bound.Pos.IsValid():
		return true // a setting turns the limit off
	}
	return r.Guess.SaysForever(s.Func).Fired() || r.Guess.SaysForever(r.Comments(s.Stmt.End())).Fired()
}

// waitsForSomething reports whether the code singles out a failure that is no fault of a service, such as a lock
// that is held or a server that is starting, or is named for such a wait. Its author knows how long that can last.
func waitsForSomething(r *attempt.Retry) bool {
	s := r.Site
	if waitsOut(s) && s.Decision("429").Verdict != site.Retried || r.Guess.WaitsForOthers(s.Func).Fired() {
		return true
	}
	return slices.ContainsFunc(s.Retried(), func(d site.Decision) bool {
		return d.Test != "" && (d.Repaired || d.Failure.Class == "" && d.Failure.Text != "" || d.Failure.IsContention() && s.Blind())
	})
}

// outlastsLimit reports whether the pause grows to a cap that it would not reach within the new limit, and so is written for a longer retry.
func outlastsLimit(r *attempt.Retry) bool {
	pause, pauses := r.Site.Pause, r.Package.Pace.Attempts-1
	return r.HandWritten() && pause.Cap > 0 && len(pause.Delays) >= pauses && pauses > 0 && 2*pause.Delays[pauses-1] < pause.Cap
}
