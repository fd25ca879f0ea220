package config

import (
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// version is the newest format that is understood.
const version = 1

// file is a configuration as it is written. The JSON Schema takes its descriptions from these comments.
type file struct {
	Version   int                   `yaml:"version"`   // The format of this file: 1.
	Extends   paths                 `yaml:"extends"`   // The configurations that this one adds to, as paths relative to this file.
	Profile   profile               `yaml:"profile"`   // The strict profile adds rules, and clauses of the others.
	Rules     map[string]ruleChoice `yaml:"rules"`     // Rules turned on or off by name, whatever the profile, or turned on at one level.
	MinLevel  level                 `yaml:"minLevel"`  // The lowest level that is reported: warning, unless this says error.
	FailOn    level                 `yaml:"failOn"`    // The lowest level that makes the command fail: error, unless this says warning.
	Baseline  string                `yaml:"baseline"`  // The file, relative to this one, that records the findings to leave out.
	Exclude   []string              `yaml:"exclude"`   // Files and folders that are not reported, as patterns relative to this file.
	Tests     *bool                 `yaml:"tests"`     // Report in test code too: test files, and files that import "testing" or a test framework.
	Generated *bool                 `yaml:"generated"` // Report in generated files.

	UnsafeFixes *bool `yaml:"unsafeFixes"` // Also make the fixes that rest on a decision, or on something that the code does not show.

	ToolMiddleware *bool `yaml:"toolMiddleware"` // The MCP server has a middleware that makes a result of each handler's Go error.

	Policy      *yaml.Node                 `yaml:"policy"`      // The retry policy: the path of its file, relative to this one, or the policy itself.
	DeadLetters map[string][]symbol.Symbol `yaml:"deadLetters"` // The policy's dead letters, each with the functions that carry it out.

	Writes     []write         `yaml:"writes"`     // Functions whose effect happens twice if they are called twice.
	Idempotent []symbol.Symbol `yaml:"idempotent"` // Functions that are safe to repeat.
	Errors     errorClasses    `yaml:"errors"`     // Sentinels, error types and predicates, by class.
	Helpers    []helper        `yaml:"helpers"`    // Functions that retry a callback.
	Handlers   []symbol.Symbol `yaml:"handlers"`   // Functions and interface methods that a queue of your own runs again when they return an error.
	Catalog    catalog.File    `yaml:"catalog"`    // Entries in the format of the built-in catalog.
}

type profile string

const (
	defaultProfile profile = "default"
	strictProfile  profile = "strict"
)

// UnmarshalYAML reads and checks a profile.
func (p *profile) UnmarshalYAML(node *yaml.Node) error {
	if *p = profile(node.Value); *p != defaultProfile && *p != strictProfile {
		return fmt.Errorf("must be %s or %s, not %s", defaultProfile, strictProfile, document.Describe(node))
	}
	return nil
}

// paths is one path, or a list of them.
type paths []*yaml.Node

// UnmarshalYAML reads and checks paths.
func (p *paths) UnmarshalYAML(node *yaml.Node) error {
	if *p = (paths{node}); node.Kind == yaml.SequenceNode {
		*p = node.Content
	}
	for _, path := range *p {
		if path.ShortTag() != "!!str" || path.Value == "" {
			return fmt.Errorf("must be the path of a file, or a list of them, not %s", document.Describe(path))
		}
	}
	return nil
}

type level rule.Level

// UnmarshalYAML reads and checks a level.
func (l *level) UnmarshalYAML(node *yaml.Node) error {
	if *l = level(node.Value); *l != level(rule.Error) && *l != level(rule.Warning) {
		return fmt.Errorf("must be %s or %s, not %s", rule.Error, rule.Warning, document.Describe(node))
	}
	return nil
}

// A ruleChoice is true, false or a level.
type ruleChoice struct {
	on    bool
	level level
}

// UnmarshalYAML reads and checks a choice.
func (c *ruleChoice) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode && node.Decode(&c.on) == nil {
		return nil
	}
	if c.on = true; c.level.UnmarshalYAML(node) != nil {
		return fmt.Errorf("must be true or false, or %s or %s, not %s", rule.Error, rule.Warning, document.Describe(node))
	}
	return nil
}

type write struct {
	Func     symbol.Symbol `yaml:"func"`     // The function or method.
	KeyArg   int           `yaml:"keyArg"`   // The argument that is the idempotency key, counted from 1 without the receiver.
	KeyField string        `yaml:"keyField"` // The field, at any depth of the arguments, that is the idempotency key.
	Harm     string        `yaml:"harm"`     // What a repeat does, to complete "it can ...": "charge twice".
}

type errorClasses struct {
	Transient  []symbol.Symbol `yaml:"transient"`  // Time can cure these, and nothing has happened.
	Ambiguous  []symbol.Symbol `yaml:"ambiguous"`  // Time can cure these, and a write may have happened.
	Permanent  []symbol.Symbol `yaml:"permanent"`  // The request is wrong or not allowed.
	Business   []symbol.Symbol `yaml:"business"`   // The request is understood and refused.
	Contention []symbol.Symbol `yaml:"contention"` // Not done: go again.
}

type helper struct {
	Func        symbol.Symbol `yaml:"func"`        // The function or method.
	Op          int           `yaml:"op"`          // The argument that is the operation, counted from 1 without the receiver.
	Attempts    int           `yaml:"attempts"`    // The number of attempts, the first included, if it is fixed.
	AttemptsArg int           `yaml:"attemptsArg"` // The argument that is the number of attempts.
	RetryIfArg  int           `yaml:"retryIfArg"`  // The argument that tells which errors are retried.
	RetriesAll  bool          `yaml:"retriesAll"`  // The helper retries every error.
}
