package toolerror

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of agents, made by agents.New, and the settings in that of the model.
func New(model, found *analysis.Analyzer) *analysis.Analyzer {
	return rule.Reading("toolerror", doc, []*analysis.Analyzer{model, found}, func(pass *analysis.Pass) []rule.Finding {
		return run(pass, pass.ResultOf[model].(*site.Package), pass.ResultOf[found].(*agents.Package))
	})
}

func run(pass *analysis.Pass, settings *site.Package, pkg *agents.Package) (findings []rule.Finding) {
	lightest := agents.Hidden
	if settings.Strict {
		lightest = agents.Unguided
	}
	for _, handler := range pkg.Handlers {
		worst := slices.MaxFunc(handler.Failures, func(a, b agents.Failure) int { return cmp.Compare(a.Flaw, b.Flaw) })
		if worst.Flaw >= lightest {
			draft := func() []edit.Proposal { return explain(pass, settings.Catalog, handler, lightest) }
			f := rule.AtPos(worst.Pos, message(handler, worst), draft).Showing(trace(worst)).As(rule.Warning)
			if worst.Raised && pass.Pkg.Name() != "main" {
				f.Related = []analysis.RelatedInformation{{Pos: worst.Pos, Message: unseenMiddleware}}
			}
			findings = append(findings, f)
		}
	}
	return findings
}

const unseenMiddleware = "nothing in this package or its imports converts the error; " +
	"if a middleware in an importer does, set toolMiddleware: true in .retrylint.yml"

func message(handler *agents.Handler, failure agents.Failure) string {
	const remedy = "a code, whether a retry can help, and the cause"
	when := ""
	if failure.Op != "" {
		when = fmt.Sprintf(" when %s fails", failure.Op)
	}
	switch {
	case failure.Raised:
		return fmt.Sprintf("the tool in %s returns a Go error%s, which the SDK sends as a protocol error "+
			"that the model never reads; return an error result with %s", handler.Func, when, remedy)
	case failure.Flaw == agents.Vague:
		return fmt.Sprintf("the tool in %s tells the model only %.60q%s, so it can but call again; give it %s",
			handler.Func, failure.Text, when, remedy)
	case failure.Flaw == agents.Hidden:
		return fmt.Sprintf("the tool in %s answers %.60q however %s fails, so the model cannot tell what to do; give it %s",
			handler.Func, failure.Text, failure.Op, remedy)
	}
	return fmt.Sprintf("the tool in %s does not tell the model what kind of failure it met%s; "+
		"give it a code, and say whether a retry can help", handler.Func, when)
}

func trace(failure agents.Failure) site.Witness {
	answer := "this is all that the model is told"
	if failure.Raised {
		answer = "the error goes to the SDK, and not to the model"
	}
	return slices.Concat(rule.Step(failure.Check, cmp.Or(failure.Op, "the tool's work")+" has failed"), rule.Step(failure.Pos, answer))
}
