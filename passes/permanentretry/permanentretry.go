package permanentretry

import (
	"fmt"
	"go/token"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/handler"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("permanentretry", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry},
	Flawed: func(s *site.Site) bool { return len(hopeless(s)) > 0 },
	Sound: func(s *site.Site) string {
		if s.Blind() {
			return "it tells no failures apart, which is for blindretry"
		}
		return "no permanent or business failure is seen to be retried unchanged"
	},
	Excuse: func(s *site.Site) site.Reason {
		for _, d := range s.Retried() {
			if hit := guesser.Undecodable(d.Failure.Name); hit.Fired() && d.Failure.Name != catalog.Malformed && !s.Blind() {
				return hit.Reason(token.NoPos)
			}
		}
		return site.Reason{}
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	reported := map[string]bool{} // the policies of clients, each of which is one flaw however many calls it serves
	for _, s := range check.Sites(pkg) {
		if reported[s.Policy] {
			rule.Quiet(pkg, s, "rule.shared", "its client's policy is reported at another call")
			continue
		}
		reported[s.Policy] = s.Policy != ""
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, index) }
		worst := rule.Worst(pass, s, letThrough)
		trace := rule.Course(worst.Site, worst.Decision)
		findings = append(findings, rule.At(s, nil, message(s, worst), draft).Showing(trace).As(worst.Level))
	}
	return append(findings, rule.RunsInVain(pass, pkg, handlerCheck, handler.Stop)...)
}

var guesser = guess.New(catalog.Words{})

// hopeless returns the permanent and business failures that the site chooses to retry.
func hopeless(s *site.Site) (failures []catalog.Failure) {
	for _, d := range letThrough(s) {
		failures = append(failures, d.Failure)
	}
	return failures
}

// letThrough returns the decisions about those failures. A business error comes first.
func letThrough(s *site.Site) []site.Decision {
	if s.Blind() {
		return nil
	}
	decisions := listed(s)
	for _, d := range unlisted(s) {
		decisions = slices.DeleteFunc(decisions, func(other site.Decision) bool { return other.Failure.Name == d.Failure.Name })
		decisions = append(decisions, d)
	}
	isBusiness := func(d site.Decision) bool { return d.Failure.Class == catalog.Business }
	if i := slices.IndexFunc(decisions, isBusiness); i > 0 {
		decisions[0], decisions[i] = decisions[i], decisions[0]
	}
	return decisions
}

// unlisted returns the sentinels and types that the attempt is seen to return, and that a stop list does not hold.
func unlisted(s *site.Site) (decisions []site.Decision) {
	if s.Decision(catalog.Opaque).Verdict != site.Retried {
		return nil // it lists what to retry
	}
	for _, e := range s.Errors.Hopeless() {
		if e.Origin == site.Returned || e.Origin == site.Declared && stopsOnSibling(s, e) {
			decisions = append(decisions, e.Decision)
		}
	}
	return decisions
}

// stopsOnSibling reports whether the stop list holds another error of the package that declares this one,
// which shows that the unseen operation returns that package's errors.
func stopsOnSibling(s *site.Site, e site.Error) bool {
	pkg := strings.TrimSuffix(e.Failure.Symbol, e.Failure.Name)
	return slices.ContainsFunc(s.Decisions, func(d site.Decision) bool {
		return d.Verdict == site.Stopped && d.Failure.Symbol == pkg+d.Failure.Name
	})
}

// listed returns the failures that the site's own tests send round again.
func listed(s *site.Site) (decisions []site.Decision) {
	for _, d := range s.Retried() {
		f := d.Failure
		unreadable := f.Name == catalog.Malformed || guesser.Undecodable(f.Name).Fired()
		if d.Repaired || unreadable || !f.IsHopeless() {
			continue
		}
		if f.Class == catalog.Permanent && len(s.Retried()) == 1 && (!isBadRequest(f) || d.Test != "") {
			// A retry that is written for this error alone expects it to clear, as when a permission is on its way.
			continue
		}
		if !slices.ContainsFunc(s.Retried(), func(d site.Decision) bool { return !isRefusedAccess(d.Failure) }) {
			continue // and so does one for nothing but 401 and 403
		}
		if singledOut(s, d) || isBadRequest(f) && stopsByStatus(s) {
			decisions = append(decisions, d)
		}
	}
	return decisions
}

// singledOut reports whether a test on the retrying side picks the failure, where others like it stop.
func singledOut(s *site.Site, d site.Decision) bool {
	stops := func(failure string) bool { return s.Decision(failure).Verdict == site.Stopped }
	switch f := d.Failure; {
	case f.Status == 0 && f.Code == "":
		return d.Test != "" && stops(catalog.Opaque)
	case s.Attempt.GRPC && (f.Status == http.StatusUnprocessableEntity || f.Status == http.StatusUnauthorized):
		// FailedPrecondition often means "not yet", and a connection fetches its credentials anew for each call.
		return false
	case stops(catalog.Unlisted):
		return d.NamedBy != "" || d.Test != "" || isBadRequest(f) && d.StatusTested
	default:
		return isBadRequest(f) && d.StatusTested && d.Test == "" && stops(catalog.Opaque)
	}
}

func isRefusedAccess(f catalog.Failure) bool {
	return f.Status == http.StatusUnauthorized || f.Status == http.StatusForbidden
}

func isBadRequest(f catalog.Failure) bool {
	return f.Status == http.StatusBadRequest || f.Status == http.StatusUnprocessableEntity
}

// stopsByStatus reports whether the site has a stop list of statuses or gRPC codes.
func stopsByStatus(s *site.Site) bool {
	if s.Attempt.GRPC && s.Decision("400").Verdict == site.Stopped {
		return false
	}
	return slices.ContainsFunc(s.Decisions, func(d site.Decision) bool {
		return d.Verdict == site.Stopped && d.Failure.Status >= 400 && d.Test == "" && d.NamedBy != "" && (!d.Forgiven || d.Failure.Status != http.StatusNotFound)
	})
}

func message(s *site.Site, c rule.Case) string {
	remedy := "retry transient errors only"
	if c.Failure.Class == catalog.Business {
		remedy = "stop on it and tell the user"
	}
	return fmt.Sprintf("%s is retried after %s%s; %s",
		rule.OperationFor(s, c.Site), rule.Hopeless(c.Site, c.Failure), rule.Within(c.Site, c.Decision), remedy)
}
