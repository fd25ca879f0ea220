package retrypolicy_test

import (
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/analyzer"
)

// Every default rule runs, and the repaired agent has no finding at all.
func TestTheExampleAgent(t *testing.T) {
	pkgs, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax | packages.NeedModule, Dir: "../../examples", Env: append(os.Environ(), "GOWORK=off"),
	}, "./agent/...")
	if err != nil || packages.PrintErrors(pkgs) > 0 {
		t.Fatal("the example does not load: ", err)
	}
	graph, err := checker.Analyze(analyzer.New(analyzer.Settings{}), pkgs, nil)
	if err != nil {
		t.Fatal(err)
	}
	var findings []string
	for action := range graph.All() {
		if action.Err != nil {
			t.Fatal(action.Err)
		}
		for _, d := range action.Diagnostics {
			findings = append(findings, path.Base(action.Package.PkgPath)+": "+action.Analyzer.Name+": "+d.Message)
		}
	}
	for _, breach := range []string{
		`Shop.GetOrder is retried after "unauthorized", but the policy says unauthorized: {retry: false, dead_letter: alert_oncall}`,
		`Shop.GetStock is given up after "rate_limit_exceeded", but the policy says rate_limit_exceeded: {retry: true, `,
		`Shop.GetInvoice is attempted 6 times after "network_timeout", but the policy says network_timeout: {retry: true, max_attempts: 4, `,
		`Shop.GetParcel waits at most 62.5 ms before attempt 2 after "network_timeout", but the policy says network_timeout: {`,
		`Shop.GetPrice runs out of attempts without reaching the dead letter, but the policy says network_timeout: {`,
		"each step of the agent loop in Agent.Answer can make 5 retries (5 of Shop.GetInvoice) with no shared counter, but the policy says retry_budget: 5",
	} {
		i := slices.IndexFunc(findings, func(finding string) bool { return strings.HasPrefix(finding, "broken: retrypolicy: "+breach) })
		if i < 0 {
			t.Error("missing: ", breach)
			continue
		}
		findings = slices.Delete(findings, i, i+1)
	}
	for _, finding := range findings {
		if !strings.HasPrefix(finding, "broken: permanentretry: Shop.GetOrder") {
			t.Error("unexpected: ", finding)
		}
	}
}
