package suite

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/retries"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/baseline"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/spelling"
)

// A setup is one configuration, with the driver's settings laid over it, and the analyzers that obey it.
type setup struct {
	*config.Config
	source, model *analysis.Analyzer
	excused       map[string][]baseline.Entry // by package
}

// An origin names the files that a setup is read from. Either may be empty.
type origin struct{ config, policy string }

// setupOf returns the setup of a package. No file is searched for a
// dependency: under go vet that would find one that its authors wrote.
func (s *Suite) setupOf(pass *analysis.Pass) (*setup, error) {
	if s.searches() && !source.IsOwn(pass, s.settings().Standard) {
		return s.load(origin{})
	}
	return s.setupIn(describeFiles(pass.Fset, pass.Files).dir())
}

func (s *Suite) searches() bool { return s.settings().Config == "" && len(s.settings().Inline) == 0 }

func (s *Suite) setupIn(dir string) (*setup, error) {
	if !s.searches() {
		return s.load(origin{s.settings().Config, s.settings().Policy})
	}
	file, err := config.Find(dir)
	if err != nil {
		return nil, err
	}
	return s.load(origin{file, s.settings().Policy})
}

func (s *Suite) load(from origin) (*setup, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if u := s.setups[from]; u != nil {
		return u, nil
	}
	settings, names := s.settings(), s.names()
	for _, name := range slices.Sorted(maps.Keys(settings.Rules)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("unknown rule %q%s", name, spelling.Hint(name, names))
		}
	}
	c, err := config.Load(config.Source{File: from.config, Inline: settings.Inline, Policy: from.policy, Rules: names})
	if err != nil {
		return nil, err
	}
	c.Strict, c.Tests, c.Generated = c.Strict || settings.Strict, c.Tests || settings.Tests, c.Generated || settings.Generated
	c.MinLevel, c.FailOn = cmp.Or(settings.MinLevel, c.MinLevel, rule.Warning), cmp.Or(settings.FailOn, c.FailOn, rule.Error)
	if err := new(rule.Level).UnmarshalText([]byte(c.MinLevel)); err != nil {
		return nil, fmt.Errorf("the lowest level %w, not %q", err, c.MinLevel)
	}
	maps.Copy(c.Rules, settings.Rules)
	for _, rule := range s.Rules {
		if _, chosen := c.Rules[rule.Name]; !chosen {
			c.Rules[rule.Name] = c.Strict || !rule.Strict
		}
	}
	var excused map[string][]baseline.Entry
	if c.Baseline != "" && !settings.NoBaseline {
		if excused, err = readBaseline(c); err != nil {
			return nil, err
		}
	}
	options := retries.Options{Catalog: c.Catalog, Strict: c.Strict, Pace: c.Policy.Pace(), Failures: c.Policy.Failures()}
	s.setups[from] = &setup{
		Config:  c,
		excused: excused,
		source:  source.New(func() source.Options { return source.Options{Tests: c.Tests, Standard: settings.Standard} }),
		model:   retries.New(s.Source, func() retries.Options { return options }),
	}
	return s.setups[from], nil
}

func (s *Suite) names() []string {
	var names []string
	for _, rule := range s.Rules {
		names = append(names, rule.Name)
	}
	return names
}

// perSetup makes an analyzer hand each package to its counterpart in that package's setup.
func (s *Suite) perSetup(a *analysis.Analyzer, counterpart func(*setup) *analysis.Analyzer) *analysis.Analyzer {
	a.Run = func(pass *analysis.Pass) (any, error) {
		u, err := s.setupOf(pass)
		if err != nil {
			return nil, err
		}
		return counterpart(u).Run(pass)
	}
	return a
}

// policyOf returns a package's policy, or nil. A mistake in its setup has failed the analyzers that come first.
func (s *Suite) policyOf(pass *analysis.Pass) *policy.Policy {
	u, err := s.setupOf(pass)
	if err != nil {
		return nil
	}
	return u.Policy
}

func (u *setup) reports(f *file) bool {
	return f != nil && !f.vendored && (u.Tests || !f.test) && (u.Generated || !f.generated) && !u.Excludes(f.name)
}

// Reports reports whether the findings in a file of the user's are shown.
func (s *Suite) Reports(fset *token.FileSet, file *ast.File) bool {
	files := describeFiles(fset, []*ast.File{file})
	u, err := s.setupIn(files.dir())
	return err == nil && u.reports(files[0])
}

// Configs returns the different configurations of the packages in the given folders, or what is wrong with one.
func (s *Suite) Configs(dirs ...string) ([]*config.Config, error) {
	var configs []*config.Config
	for _, dir := range dirs {
		u, err := s.setupIn(dir)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(configs, u.Config) {
			configs = append(configs, u.Config)
		}
	}
	return configs, nil
}

// Check returns what is wrong with the settings of the package in a folder.
func (s *Suite) Check(dir string) error {
	_, err := s.setupIn(dir)
	return err
}

// Fingerprint checks the configuration and the policy of every package that the go
// command can reach from some modules, and returns their hash. Drivers that cache put it in their keys.
func (s *Suite) Fingerprint(modules ...string) (string, error) {
	var dirs []string
	for _, module := range modules {
		walked := func(dir string) bool { return strings.HasPrefix(module, dir+string(filepath.Separator)) }
		if s.searches() && !slices.ContainsFunc(modules, walked) {
			dirs = append(dirs, config.Configured(module)...)
		}
		dirs = append(dirs, module)
	}
	configs, err := s.Configs(dirs...)
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	for _, c := range configs {
		hash.Write(c.Digest)
		hash.Write([]byte(strings.Join(c.Dirs, "\x00")))
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
