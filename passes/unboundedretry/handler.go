package unboundedretry

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry}, Handlers: true,
	Flawed: func(s *site.Site) bool {
		h := s.Handler
		// Where the broker may hold the limit, a handler that names its delay, or gives no answer, has left the limit to it.
		leftToBroker := h.Limit == site.MaybeUnset && (h.Answer == nil || h.Answer.Delay > 0)
		return s.Bound.Limit == site.None && !leftToBroker
	},
	Sound: rule.Says("its runs have a limit, or that is the broker's to set"),
	StrictOnly: []rule.Exemption{
		rule.Exempt("handler.converges",
			"it brings state up to date at the queue's own pace, and may do so until that works", converges),
		rule.Exempt("handler.postpones", "it puts its job off only after failures that it has singled out", postpones),
	},
}

// converges holds for the worker of a controller, which has only the name of an object to work on.
func converges(s *site.Site) bool {
	return len(s.Handler.Queue.Takes) > 0 && s.Bound.Broken == "" && len(s.Writes) == 0 && s.Pause.Growth != catalog.NoPause
}

func postpones(s *site.Site) bool {
	return s.Handler.Answer != nil && s.Handler.Answer.Uncounted && !rule.AlwaysAsks(s)
}

func handlers(_ *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range handlerCheck.Sites(pkg) {
		h := s.Handler
		message := fmt.Sprintf("%s is run again by %s for ever if it keeps failing; %s",
			s.Attempt.Name, h.Queue.Name, h.Queue.Limiting)
		switch {
		case s.Bound.Broken != "" && h.Answer != nil && h.Answer.Stalls:
			message = fmt.Sprintf("%s can be run again by %s for ever, because this way of asking for a run does not advance %s; "+
				"ask in a way that is counted", s.Attempt.Name, h.Queue.Name, s.Bound.Counter)
		case s.Bound.Broken != "":
			message = fmt.Sprintf("%s can be run again by %s for ever, because %s is reset on a failing path; reset it only when the work ends",
				s.Attempt.Name, h.Queue.Name, s.Bound.Counter)
		case h.Limit == site.MaybeUnset:
			message = fmt.Sprintf("%s is run again by %s for ever if it keeps failing, unless the broker's own settings hold a limit; %s",
				s.Attempt.Name, h.Queue.Name, h.Queue.Limiting)
		}
		level := rule.ErrorIf(s.Bound.Broken != "" || h.Limit != site.MaybeUnset && s.Pause.Growth == catalog.NoPause)
		draft := func() []edit.Proposal { return edit.Advise("To limit the runs, %s", h.Queue.Limiting) }
		f := rule.At(s, s.Attempt.Chain, message, draft).Showing(rule.Round(s, rule.Rerun(s))).As(level)
		if s.Bound.Broken != "" && answersElsewhere(h) {
			f.Pos, f.End = h.AnsweredAt, token.NoPos
		}
		findings = append(findings, f)
	}
	return findings
}

// answersElsewhere reports whether another function of the package keeps the handler's count, and so takes the edit.
func answersElsewhere(h *site.Handler) bool {
	return h.Func != nil && h.AnsweredAt.IsValid() && !edit.Holds(h.Func, h.AnsweredAt)
}
