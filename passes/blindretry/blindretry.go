package blindretry

import (
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/handler"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("blindretry", doc, model, run)
}

var check = rule.Check{
	Kinds:  []site.Kind{site.Retry},
	Flawed: func(s *site.Site) bool { return s.Blind() && !s.Errors.AllPass() && !asksForTransient(s) },
	Sound: func(s *site.Site) string {
		if s.Errors.AllPass() || asksForTransient(s) {
			return "every error that the attempt can return is transient"
		}
		if len(s.Retried()) == 0 {
			return "it is not known which failures are retried"
		}
		return "some failure ends it, or may"
	},
	StrictOnly: []rule.Exemption{
		rule.Exempt("blind.blunt", "it runs a subprocess or removes something, so there is little to classify", func(s *site.Site) bool { return s.Attempt.Blunt }),
		rule.Exempt("blind.local", "the attempt is local, with no pause", (*site.Site).Trivial),
		rule.Exempt("blind.computes", "the attempt only computes", onlyComputes),
		rule.Exempt("blind.insists", "it is meant to last, and nothing is known of its operation", insists),
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	for _, s := range check.Sites(pkg) {
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, index) }
		findings = append(findings, finding(pass, s, draft))
	}
	return append(findings, rule.RunsInVain(pass, pkg, handlerCheck, handler.Stop)...)
}

func finding(pass *analysis.Pass, s *site.Site, draft rule.Draft) rule.Finding {
	worst := rule.Worst(pass, s, seen)
	if worst.Site == nil {
		d := s.Decision(catalog.Opaque)
		message := fmt.Sprintf("%s is retried on every error, even one that will never clear%s; stop on permanent and business errors",
			rule.Operation(s), rule.Within(s, d))
		return rule.At(s, nil, message, draft).Showing(rule.Course(s, d)).As(rule.Warning)
	}
	message := fmt.Sprintf("%s is retried on every error, even %s%s; stop on permanent and business errors",
		rule.OperationFor(s, worst.Site), rule.Hopeless(worst.Site, worst.Failure), rule.Within(worst.Site, worst.Decision))
	level := rule.ErrorIf(worst.Level == rule.Error && !check.Exemption(s).Holds())
	return rule.At(s, nil, message, draft).Showing(rule.Course(worst.Site, worst.Decision)).As(level)
}

// seen returns the permanent and business failures that the attempt is known to meet.
func seen(s *site.Site) (decisions []site.Decision) {
	for _, e := range s.Errors.Hopeless() {
		// A bad request is the likeliest refusal of a write. Of a read there is little to get wrong but its rights.
		if e.Failure.Status != http.StatusBadRequest && e.Failure.Status != http.StatusUnprocessableEntity || s.Attempt.Effect != catalog.Read {
			e.NamedBy = "" // a blind retry lists nothing
			decisions = append(decisions, e.Decision)
		}
	}
	for _, d := range s.Retried() {
		if d.Failure.Symbol != "" && d.Test != "" && d.Failure.IsHopeless() {
			decisions = append(decisions, d) // the code asks for it, and goes on all the same
		}
	}
	return decisions
}

// onlyComputes holds for an attempt that neither calls out nor reads what another has answered.
func onlyComputes(s *site.Site) bool {
	return s.Attempt.Reach == catalog.Pure && s.Attempt.Effect != catalog.Decode
}

// insists holds for a retry that is meant to last, of an operation of which nothing is known.
func insists(s *site.Site) bool {
	return s.Bound.Meant && s.Attempt.Reach == "" && s.Attempt.Effect == "" && !s.Attempt.HasContext
}

// asksForTransient holds for a site that retries only a transient sentinel, which its attempt makes of each failure
// to get an answer. Any other error would end it.
func asksForTransient(s *site.Site) bool {
	return !slices.ContainsFunc(s.Retried(), func(d site.Decision) bool {
		return d.Failure.Status != 0 || !slices.ContainsFunc(s.Errors.Seen, func(e site.Error) bool {
			return e.Failure.Name == d.Test && e.Failure.Class == catalog.Transient
		})
	}) && s.Blind()
}
