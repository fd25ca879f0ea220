package suite

import (
	"cmp"
	"go/ast"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/directive"
	"github.com/retrylint/retrylint/internal/site"
)

// A Verdict is what one rule has made of a site, or of some other code: a finding, or a reason for having none.
type Verdict struct {
	Finding
	Silence site.Reason // why it is not reported, if it is not

	Code    ast.Node      // the loop or the tool handler, for a rule about agents
	Guesses []site.Reason // those that were made in Code
}

// Explainer returns the analyzer whose result is a []Verdict, in the order of the rules. It drafts no fixes.
func (s *Suite) Explainer() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "retryexplain",
		Doc:        "say why each of retrylint's rules reports a retry, or does not",
		Requires:   s.Judge.Requires,
		ResultType: reflect.TypeFor[[]Verdict](),
		Run:        func(pass *analysis.Pass) (any, error) { return s.explain(pass) },
	}
}

func (s *Suite) explain(pass *analysis.Pass) ([]Verdict, error) {
	u, err := s.setupOf(pass)
	if err != nil {
		return nil, err
	}
	files, directives := describeFiles(pass.Fset, pass.Files), directive.Read(pass.Fset, pass.Files, s.names())
	var verdicts []Verdict
	for _, r := range s.passes {
		described := *pass.ResultOf[s.Model].(*site.Package)
		described.OnSilence = func(at *site.Site, reason site.Reason) {
			if u.Rules[r.Name] {
				verdicts = append(verdicts, Verdict{Finding: Finding{Rule: r.Name, Finding: rule.At(at, nil, "", nil)}, Silence: reason})
			}
		}
		findings, err := s.try(pass, r.Analyzer, &described)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			f.Finding = f.As(cmp.Or(u.Levels[r.Name], f.Level()))
			v := Verdict{Finding: f}
			switch {
			case !u.Rules[r.Name]:
				v.Silence = configured("rule.off", "the rule is off", "-"+r.Name)
			case directives.Silence(r.Name, f.Pos):
				v.Silence = configured("rule.ignored", "a comment ignores it", "remove the //retrylint:ignore")
			case f.Level().Below(u.MinLevel):
				v.Silence = configured("rule.level", "warnings are left out", "-min-level warning")
			default:
				v.Silence = u.leavesOut(files.at(f.Pos))
			}
			verdicts = append(verdicts, v)
		}
	}
	return explainAgents(pass, pass.ResultOf[s.Agents].(*agents.Package), verdicts), nil
}

// leavesOut returns why nothing is reported in a file, if so.
func (u *setup) leavesOut(f *file) site.Reason {
	switch {
	case u.reports(f):
		return site.Reason{}
	case f != nil && f.test && !u.Tests:
		return configured("file.test", "this is test code", "-tests")
	case f != nil && f.generated && !u.Generated:
		return configured("file.generated", "the file is generated", "-generated")
	}
	return configured("file.excluded", "the configuration excludes the file", "take it out of exclude:")
}

func configured(id, claim, overrule string) site.Reason {
	return site.Reason{ID: id, Basis: site.ByDirective, Claim: claim, Overrule: overrule}
}
