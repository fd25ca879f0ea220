package toolerror

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/agent"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of agents, made by agent.New, and the settings in that of the model.
func New(model, agents *analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     "toolerror",
		Doc:      doc,
		Requires: []*analysis.Analyzer{model, agents},
		Run: func(pass *analysis.Pass) (any, error) {
			run(pass, pass.ResultOf[model].(*site.Package), pass.ResultOf[agents].(*agent.Package))
			return nil, nil
		},
	}
}

func run(pass *analysis.Pass, settings *site.Package, pkg *agent.Package) {
	lightest := agent.Hidden
	if settings.Strict {
		lightest = agent.Unguided
	}
	for _, handler := range pkg.Handlers {
		worst := slices.MaxFunc(handler.Failures, func(a, b agent.Failure) int { return cmp.Compare(a.Flaw, b.Flaw) })
		if worst.Flaw >= lightest {
			pass.Report(analysis.Diagnostic{
				Pos:            worst.Pos,
				Message:        message(handler, worst),
				SuggestedFixes: explain(pass, settings.Catalog, handler, lightest),
			})
		}
	}
}

func message(handler *agent.Handler, failure agent.Failure) string {
	const remedy = "a code, whether a retry can help, and the cause"
	when := ""
	if failure.Op != "" {
		when = fmt.Sprintf(" when %s fails", failure.Op)
	}
	switch {
	case failure.Raised:
		return fmt.Sprintf("the tool in %s returns a Go error%s, which the SDK sends as a protocol error that the model never reads; return an error result with %s", handler.Func, when, remedy)
	case failure.Flaw == agent.Vague:
		return fmt.Sprintf("the tool in %s tells the model only %.60q%s, so it can but call again; give it %s", handler.Func, failure.Text, when, remedy)
	case failure.Flaw == agent.Hidden:
		return fmt.Sprintf("the tool in %s answers %.60q however %s fails, so the model cannot tell what to do; give it %s", handler.Func, failure.Text, failure.Op, remedy)
	}
	return fmt.Sprintf("the tool in %s does not tell the model what kind of failure it met%s; give it a code, and say whether a retry can help", handler.Func, when)
}
