package agentloop

import (
	"fmt"
	"go/ast"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of agents, made by agents.New.
func New(found *analysis.Analyzer) *analysis.Analyzer {
	return rule.Reading("agentloop", doc, []*analysis.Analyzer{found}, func(pass *analysis.Pass) []rule.Finding {
		return run(pass, pass.ResultOf[found].(*agents.Package))
	})
}

func run(pass *analysis.Pass, pkg *agents.Package) (findings []rule.Finding) {
	for _, loop := range pkg.Loops {
		if !loop.Limited || !loop.Notices {
			draft := func() []edit.Proposal { return guard(pass, loop) }
			findings = append(findings, rule.At(&site.Site{Stmt: loop.Stmt}, nil, message(loop), draft).Showing(trace(loop)).As(rule.ErrorIf(!loop.Limited)))
		}
	}
	for _, runner := range pkg.Runners {
		text := fmt.Sprintf("%s makes an agent loop with no step limit, so a model that keeps asking for tools never stops; set %s", runner.Name, runner.Limit)
		var unset site.Witness
		if runner.Config != nil {
			unset = rule.Step(runner.Config.Pos(), runner.Limit+" is zero in these settings")
		}
		draft := func() []edit.Proposal { return limitRunner(pass, runner) }
		findings = append(findings, rule.At(&site.Site{Stmt: runner.Call}, nil, text, draft).Showing(unset))
	}
	return findings
}

func message(loop *agents.Loop) string {
	limit := "limit the steps"
	if _, recursive := loop.Stmt.(*ast.CallExpr); recursive {
		limit = "pass a step count down and limit it"
	}
	const detect = "stop when one tool gets the same arguments three times in a row"
	switch {
	case loop.Limited:
		return fmt.Sprintf("the agent loop in %s does not notice a repeated tool call, so a stuck model spends every step on it; %s", loop.Func, detect)
	case loop.Notices:
		return fmt.Sprintf("the agent loop in %s has no step limit, so a model that varies its tool calls never stops; %s", loop.Func, limit)
	}
	return fmt.Sprintf("the agent loop in %s has no step limit and does not notice a repeated tool call, so a stuck model never stops; %s, and %s", loop.Func, limit, detect)
}

func trace(loop *agents.Loop) (w site.Witness) {
	if len(loop.Runs) > 0 {
		w = rule.Step(loop.Runs[0], "the model's tool calls are run, or their results handed back, here")
	}
	return append(w, site.Event{Pos: loop.Stmt.Pos(), Text: "the model is asked again"})
}
