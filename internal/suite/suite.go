// Package suite assembles the analyzers that every driver runs.
//
// One hidden analyzer runs the rules that are on, drops what is excluded or
// ignored, and withholds the fixes that conflict. Each public analyzer then
// reports its share, so that drivers can still switch rules by name.
package suite

import (
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/analysis/budget"
	"github.com/retrylint/retrylint/internal/analysis/retries"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/directive"
)

// Settings are what a driver chooses. They take precedence over configuration files.
type Settings struct {
	Config string // the configuration file of every package; if empty, each package's is searched for
	// Inline holds golangci-lint's settings for the plugin, as they arrive.
	// Unless it is empty, it takes the place of a configuration file.
	Inline    map[string]any
	Policy    string          // the policy file
	Strict    bool            // use the strict profile
	Rules     map[string]bool // rules turned on or off by name
	Tests     bool            // report in test code too
	Generated bool            // report in generated files

	UnsafeFixes bool       // suggest the unsafe fixes too
	MinLevel    rule.Level // the lowest level that is reported
	FailOn      rule.Level // the lowest level that fails the command

	Standard   bool // the standard library is itself the code under analysis
	AllFixes   bool // offer fixes that conflict too: the driver settles that itself
	NoBaseline bool // take no notice of a configured baseline: the driver applies it itself
	OneFile    bool // offer no fix that edits another file than its finding's
}

// A Suite is the analyzers of one run.
type Suite struct {
	Rules  []Rule             // in order of priority
	Source *analysis.Analyzer // its result is a *source.Package
	Model  *analysis.Analyzer // its result is a *site.Package
	Agents *analysis.Analyzer // its result is an *agents.Package
	Judge  *analysis.Analyzer // its result is a []Finding: all that the rules report, and then the faults

	settings func() Settings
	callers  *analysis.Analyzer
	history  *analysis.Analyzer
	passes   []Rule // the rules as their packages make them

	mu     sync.Mutex
	setups map[origin]*setup
}

// New returns a suite. It asks for the settings once, on first use, which under go vet is after flags are parsed.
func New(settings func() Settings) *Suite {
	s := &Suite{settings: sync.OnceValue(settings), setups: map[origin]*setup{}}
	s.Source = s.perSetup(source.New(nil), func(u *setup) *analysis.Analyzer { return u.source })
	s.Model = s.perSetup(retries.New(s.Source, nil), func(u *setup) *analysis.Analyzer { return u.model })
	s.Agents = agents.New(s.Source, s.convertsToolErrors)
	s.callers = budget.New(s.Source, s.Model, s.Agents, s.policyOf)
	s.history = recordHistory(s.Source, s.Model, s.Agents, s.callers)
	s.Judge = &analysis.Analyzer{
		Name:       "retryjudge",
		Doc:        "run retrylint's rules, and settle what each reports",
		Requires:   []*analysis.Analyzer{s.Source, s.Model, s.history},
		ResultType: reflect.TypeFor[[]Finding](),
		Run:        func(pass *analysis.Pass) (any, error) { return s.judge(pass) },
	}
	for _, rule := range s.table() {
		rule.Name = rule.Analyzer.Name
		s.passes = append(s.passes, rule)
		for _, required := range rule.Analyzer.Requires {
			if !slices.Contains(s.Judge.Requires, required) {
				s.Judge.Requires = append(s.Judge.Requires, required)
			}
		}
		rule.Analyzer = s.share(rule.Name, rule.Analyzer.Doc)
		s.Rules = append(s.Rules, rule)
	}
	s.Rules = append(s.Rules, Rule{Name: directive.Rule, Analyzer: s.share(directive.Rule, directive.Doc)})
	return s
}

// Analyzers returns the analyzer of every rule, on or off, and then those of [Skipped] and [Fault].
func (s *Suite) Analyzers() []*analysis.Analyzer {
	var analyzers []*analysis.Analyzer
	for _, rule := range s.Rules {
		analyzers = append(analyzers, rule.Analyzer)
	}
	return append(analyzers, s.skipped(), s.share(Fault, "report code on which retrylint itself failed"))
}

// share returns the analyzer that reports one rule's findings.
func (s *Suite) share(name, doc string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     name,
		Doc:      doc,
		Requires: []*analysis.Analyzer{s.Judge},
		Run: func(pass *analysis.Pass) (any, error) {
			findings := slices.DeleteFunc(slices.Clone(pass.ResultOf[s.Judge].([]Finding)), func(f Finding) bool { return f.Rule != name })
			for _, d := range s.shown(pass.Fset, findings) {
				pass.Report(d)
			}
			return nil, nil
		},
	}
}

// Caption returns a diagnostic's message after its level, for a driver that prints no Category.
func Caption(d *analysis.Diagnostic) string { return d.Category + ": " + d.Message }

// Reword makes each of the analyzers pass its diagnostics through change, to suit a driver.
func Reword(analyzers []*analysis.Analyzer, change func(name string, d *analysis.Diagnostic)) []*analysis.Analyzer {
	for _, a := range analyzers {
		run := a.Run
		a.Run = func(pass *analysis.Pass) (any, error) {
			own := *pass
			own.Report = func(d analysis.Diagnostic) {
				change(a.Name, &d)
				pass.Report(d)
			}
			return run(&own)
		}
	}
	return analyzers
}
