package rule

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// OtherRun words what a handler's queue does about a failure, so that it can follow the name of a call.
func OtherRun(s *site.Site) string {
	switch s.Bound.Limit {
	case site.Count:
		if s.Bound.Attempts > 0 && s.Handler.Limit == site.InCode {
			return fmt.Sprintf("is run again by %s (%d runs)", s.Handler.Queue.Name, s.Bound.Attempts)
		}
	case site.None:
		if s.Handler.Limit != site.MaybeUnset {
			return fmt.Sprintf("is run again by %s, without end,", s.Handler.Queue.Name)
		}
	}
	return "is run again by " + s.Handler.Queue.Name
}

// Rerun returns the step of a trace that shows how a handler asks for another run.
func Rerun(s *site.Site) site.Witness {
	if s.Handler.Answer != nil {
		return Step(s.Handler.AnsweredAt, "this asks "+s.Handler.Queue.Name+" for another run")
	}
	return Step(s.Bound.Pos, "the runs are limited here")
}

// RetriedWithin reports whether a retry inside a handler's own declaration repeats the same write with the same flaw.
// That retry's finding then stands for both.
func RetriedWithin(pkg *site.Package, s *site.Site, w *site.Write) bool {
	same := func(inner site.Write) bool {
		return inner.Key.State == w.Key.State && inner.Repeated != "" && len(inner.Chain) > 0 &&
			slices.ContainsFunc(w.Chain, func(step site.Step) bool { return step.Pos.IsValid() && step.Pos == inner.Chain[0].Pos })
	}
	return slices.ContainsFunc(pkg.Sites, func(inner *site.Site) bool {
		return inner.Handler == nil && inner.Func == s.Func && slices.ContainsFunc(inner.Writes, same)
	})
}

// HopelessRuns returns the permanent and business errors after which a handler asks for another run.
// A status that any remote call can give counts only for a call that writes.
func HopelessRuns(s *site.Site) []site.Error {
	return slices.DeleteFunc(s.Errors.Hopeless(), func(e site.Error) bool {
		switch {
		case e.Failure.Class == catalog.Business, e.Origin == site.Returned:
			return false
		case e.Origin == site.Declared:
			return true
		}
		return s.Attempt.Effect != catalog.Write
	})
}

// AlwaysAsks reports whether a handler asks for another run after every error that it gets.
// A response that its callee takes for a success is none.
func AlwaysAsks(s *site.Site) bool {
	return !slices.ContainsFunc(s.Decisions, func(d site.Decision) bool {
		return d.Verdict != site.Retried && !d.Failure.Context && !d.Forgiven
	})
}

// AsksInVain reports whether a handler asks for another run after a failure that no run can cure.
func AsksInVain(s *site.Site) bool { return s.Handler.Poison != nil || len(HopelessRuns(s)) > 0 }

// A StopRuns drafts the fixes that end a handler's runs. It is told whether the handler's work has hopeless errors.
type StopRuns func(pass *analysis.Pass, pkg *site.Package, s *site.Site, hopeless bool) []edit.Proposal

// RunsInVain returns the findings for the handlers that a check picks among those of which [AsksInVain] holds.
func RunsInVain(pass *analysis.Pass, pkg *site.Package, check Check, fix StopRuns) (findings []Finding) {
	for _, s := range check.Sites(pkg) {
		findings = append(findings, inVain(s, func() []edit.Proposal { return fix(pass, pkg, s, len(HopelessRuns(s)) > 0) }))
	}
	return findings
}

// inVain returns the finding for one handler. Like any background worker,
// a handler keeps nobody waiting, so only a business error makes it an error.
func inVain(s *site.Site, draft Draft) Finding {
	hopeless, remedy := HopelessRuns(s), s.Handler.Queue.Remedy
	if len(hopeless) == 0 || hopeless[0].Failure.Class != catalog.Business && s.Handler.Poison != nil {
		poison := s.Handler.Poison
		message := fmt.Sprintf("the handler %s when %s cannot decode its message, which no run can mend; %s",
			OtherRun(s), poison.Name, remedy)
		return At(s, poison.Chain, message, draft).Showing(Calls(poison.Chain), Rerun(s)).As(Warning)
	}
	e := hopeless[0]
	message := fmt.Sprintf("%s %s after %s; %s", s.Attempt.Name, OtherRun(s), Hopeless(s, e.Failure), remedy)
	level := ErrorIf(e.Failure.Class == catalog.Business && !s.Handler.Doubted)
	return At(s, s.Attempt.Chain, message, draft).Showing(Course(s, e.Decision), Rerun(s)).As(level)
}
