package permanentretry

import (
	"fmt"
	"go/token"
	"net/http"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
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
		findings = append(findings, rule.At(s, s.Attempt.Chain, message(s), draft).As(level(pass, s)))
	}
	return findings
}

func level(pass *analysis.Pass, s *site.Site) rule.Level {
	// An author who lists one of these has mostly seen it clear, as a token or a new record spreads.
	failures := slices.DeleteFunc(hopeless(s), func(f catalog.Failure) bool {
		clears := f.Status == http.StatusUnauthorized || f.Status == http.StatusForbidden || f.Status == http.StatusNotFound
		return clears && s.Decision(f.Name).NamedBy != ""
	})
	return rule.ErrorIf(rule.Hurts(pass, s, failures))
}

var guesser = guess.New(catalog.Words{})

// hopeless returns the permanent and business failures that the site chooses to retry.
func hopeless(s *site.Site) []catalog.Failure {
	if s.Blind() {
		return nil
	}
	var failures []catalog.Failure
	for _, d := range s.Retried() {
		f := d.Failure
		unreadable := f.Name == catalog.Malformed || guesser.Undecodable(f.Name).Fired()
		if d.Repaired || unreadable || f.Class != catalog.Permanent && f.Class != catalog.Business {
			continue
		}
		if f.Class == catalog.Permanent && len(s.Retried()) == 1 && (!isBadRequest(f) || d.Test != "") {
			// A retry that is written for this error alone expects it to clear, as when a permission is on its way.
			continue
		}
		if singledOut(s, d) || isBadRequest(f) && stopsByStatus(s) {
			failures = append(failures, f)
		}
	}
	return failures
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
		return d.NamedBy != "" || d.Test != ""
	default:
		return isBadRequest(f) && d.StatusTested && d.Test == "" && stops(catalog.Opaque)
	}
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

func message(s *site.Site) string {
	f := hopeless(s)[0]
	name := f.Name
	switch {
	case s.Attempt.GRPC && f.Code != "":
		name = f.Code
	case f.Status != 0:
		name = "HTTP " + name
	}
	if f.Class == catalog.Business {
		return fmt.Sprintf("%s is retried after %s, a refusal that another attempt will not change; stop on it and tell the user", s.Attempt.Name, name)
	}
	return fmt.Sprintf("%s is retried after %s, which time cannot cure; retry transient errors only", s.Attempt.Name, name)
}
