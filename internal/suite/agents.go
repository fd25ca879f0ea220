package suite

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// convertsToolErrors tells a package's setting. A mistake in its setup has failed the analyzers that come first.
func (s *Suite) convertsToolErrors(pass *analysis.Pass) bool {
	u, err := s.setupOf(pass)
	return err == nil && u.ToolMiddleware
}

// explainAgents completes the verdicts of the two rules that judge no sites: it ties each
// finding to its loop or its handler, and adds the reasons for those that have none.
func explainAgents(pass *analysis.Pass, found *agents.Package, verdicts []Verdict) []Verdict {
	loops := found.LoopVerdicts
	if found.Skipped.Holds() {
		loops = skippedLoops(pass, found.Skipped)
	}
	for _, loop := range loops {
		verdicts = explainAgentCode(verdicts, "agentloop", loop, func(v Verdict) bool { return v.Pos == loop.Node.Pos() })
	}
	// A literal follows the function that holds it, and its findings are its own.
	for _, handler := range slices.Backward(found.HandlerVerdicts) {
		holds := func(v Verdict) bool { return handler.Node.Pos() <= v.Pos && v.Pos < handler.Node.End() }
		verdicts = explainAgentCode(verdicts, "toolerror", handler, holds)
	}
	return verdicts
}

var actionable = site.Reason{ID: "tool.sound", Basis: site.ByFlow, Claim: "no answer of it hides a failure from the model"}

func explainAgentCode(verdicts []Verdict, name string, code agents.Verdict, isAbout func(Verdict) bool) []Verdict {
	var guesses []site.Reason
	reasons := slices.Clone(code.Reasons)
	for _, note := range code.Notes {
		if note.Basis.IsGuess() {
			guesses = append(guesses, note)
		} else {
			reasons = append(reasons, note)
		}
	}
	if i := slices.IndexFunc(verdicts, func(v Verdict) bool { return v.Rule == name && v.Code == nil && isAbout(v) }); i >= 0 {
		verdicts[i].Code, verdicts[i].Guesses = code.Node, guesses
		return verdicts
	}
	if name == "toolerror" {
		reasons = slices.Insert(reasons, 0, actionable)
	}
	for _, reason := range reasons {
		quiet := Finding{Rule: name, Finding: rule.AtPos(code.Node.Pos(), "", nil)}
		verdicts, guesses = append(verdicts, Verdict{Finding: quiet, Silence: reason, Code: code.Node, Guesses: guesses}), nil
	}
	return verdicts
}

// skippedLoops returns a verdict on each loop that has a form that an agent's can have, in a package that was skipped.
func skippedLoops(pass *analysis.Pass, why site.Reason) (loops []agents.Verdict) {
	for _, file := range pass.Files {
		for n := range ast.Preorder(file) {
			if loop, ok := n.(*ast.ForStmt); ok {
				loops = append(loops, agents.Verdict{Node: loop, Reasons: []site.Reason{why}})
			}
		}
	}
	return loops
}
