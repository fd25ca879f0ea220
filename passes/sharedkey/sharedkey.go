package sharedkey

import (
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/key"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("sharedkey", doc, model, run)
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, shared := range pkg.SharedKeys {
		draft := func() []edit.Proposal { return key.Separate(pass, pkg, shared) }
		findings = append(findings, rule.AtPos(shared.Set, message(shared), draft).Showing(trace(shared)))
	}
	for _, s := range pkg.Sites {
		if !slices.ContainsFunc(pkg.SharedKeys, func(shared site.SharedKey) bool { return shared.Func == s.Func }) {
			rule.Quiet(pkg, s, "rule.sound", "its function is not seen to give different operations one key")
		}
	}
	return findings
}

func message(key site.SharedKey) string {
	const harm = "so the server drops all but the first"
	switch key.Sharing {
	case site.ConstantKey:
		return fmt.Sprintf("every %s goes out under the same constant %s, %s; make one key per operation", key.Op, key.Slot, harm)
	case site.ProcessKey:
		return fmt.Sprintf("every %s goes out under a %s that is set once per process, %s; make one key per operation", key.Op, key.Slot, harm)
	}
	return fmt.Sprintf("%s sends every item of the loop under one %s, %s; make the key inside the loop", key.Op, key.Slot, harm)
}

func trace(key site.SharedKey) site.Witness {
	return slices.Concat(
		rule.Step(key.Made, "the key is made here, once"),
		rule.Step(key.Loop, "the loop goes on to the next item"),
		rule.Step(key.Set, key.Slot+" gets the same value for each operation"),
		rule.Step(key.Sent, "the write is sent here"),
	)
}
