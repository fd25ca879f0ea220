// Package config finds and reads .retrylint.yml, and the policy that it names.
package config

import (
	"cmp"
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/spelling"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

const (
	inlineKey = "linters.settings.custom.retrylint.settings"
	// inlineName stands in messages for the file that inline settings come from, if that cannot be found.
	inlineName = "golangci-lint's configuration, " + inlineKey
)

// A Source tells where a configuration comes from. The zero value gives the defaults.
type Source struct {
	File   string
	Inline map[string]any // golangci-lint's settings for the plugin; used if File is empty
	Policy string         // a policy file, in place of the configuration's
	Rules  []string       // the names of the rules; if nil, any name passes
}

// A Config is a checked configuration.
type Config struct {
	Strict, Tests, Generated, UnsafeFixes bool
	ToolMiddleware                        bool

	MinLevel, FailOn rule.Level // empty unless it chooses them

	Rules    map[string]bool       // those that it turns on or off
	Levels   map[string]rule.Level // empty for a rule whose level it does not fix
	Catalog  *catalog.Catalog
	Policy   *policy.Policy // nil if there is none
	Names    []Name
	Baseline string   // the path of the baseline, or empty
	Digest   []byte   // changes with every file and setting that was read
	Dirs     []string // what the paths in those files are relative to, which the digest leaves out

	exclude []exclusion
}

// Load reads a configuration, with those that it extends.
func Load(source Source) (*Config, error) {
	c := &Config{Rules: map[string]bool{}, Levels: map[string]rule.Level{}}
	s := stack{config: c}
	if err := s.pushSource(source); err != nil {
		return nil, err
	}
	var (
		entries    catalog.File
		withPolicy *layer
		terms      = policy.Terms{DeadLetters: map[string][]symbol.Symbol{}}
	)
	for _, l := range s.layers {
		if err := c.apply(l, source.Rules); err != nil {
			return nil, err
		}
		own, err := l.entries(l.doc)
		if err != nil {
			return nil, err
		}
		entries = overlay(entries, own)
		maps.Copy(terms.DeadLetters, l.DeadLetters)
		if l.Policy != nil {
			withPolicy = l
		}
	}
	c.Catalog = catalog.New(entries)
	terms.Catalog = c.Catalog
	var err error
	if c.Policy, err = c.loadPolicy(withPolicy, source.Policy, terms); err != nil {
		return nil, err
	}
	return c, nil
}

// apply lays the settings that a layer states over those below it.
func (c *Config) apply(l *layer, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(l.Rules)) {
		if known != nil && !slices.Contains(known, name) {
			return l.doc.Errorf(document.Key(&l.Rules, name), "unknown rule %.80q%s", name, spelling.Hint(name, known))
		}
		c.Rules[name], c.Levels[name] = l.Rules[name].on, rule.Level(l.Rules[name].level)
	}
	globs, err := exclusions(l.doc, l.Exclude)
	for _, glob := range globs {
		c.exclude = append(c.exclude, exclusion{l.dir, glob})
	}
	if l.Profile != "" {
		c.Strict = l.Profile == strictProfile
	}
	if l.Baseline != "" {
		c.Baseline = l.path(l.Baseline)
	}
	c.Tests, c.Generated = *cmp.Or(l.Tests, &c.Tests), *cmp.Or(l.Generated, &c.Generated)
	c.UnsafeFixes = *cmp.Or(l.UnsafeFixes, &c.UnsafeFixes)
	c.ToolMiddleware = *cmp.Or(l.ToolMiddleware, &c.ToolMiddleware)
	c.MinLevel, c.FailOn = cmp.Or(rule.Level(l.MinLevel), c.MinLevel), cmp.Or(rule.Level(l.FailOn), c.FailOn)
	c.Names = append(c.Names, l.names(l.doc)...)
	return err
}

func (c *Config) absorb(text []byte) {
	sum := sha256.Sum256(append(c.Digest, text...))
	c.Digest = sum[:]
}

// checkVersion comes before all else, so that a newer format is not refused for its unknown keys.
func checkVersion(doc *document.Document) error {
	if doc.Root.Kind != yaml.MappingNode {
		return nil
	}
	for pair := range slices.Chunk(doc.Root.Content, 2) {
		var stated int
		if pair[0].Value == "version" && pair[1].Decode(&stated) == nil && stated > version {
			return doc.Errorf(pair[1], "version %d needs a newer retrylint; this one reads version %d", stated, version)
		}
	}
	return nil
}

// loadPolicy reads the file at path or, if that is empty, the policy of a layer, which may be nil.
func (c *Config) loadPolicy(l *layer, path string, terms policy.Terms) (*policy.Policy, error) {
	named := path == ""
	if named {
		switch {
		case l == nil:
			return nil, nil
		case l.Policy.Kind == yaml.MappingNode:
			return policy.Decode(l.doc, l.Policy, terms)
		case l.Policy.ShortTag() != "!!str" || l.Policy.Value == "":
			return nil, l.doc.Errorf(l.Policy, "policy must be the path of a file, or the policy itself, not %s", document.Describe(l.Policy))
		}
		path = l.path(l.Policy.Value)
	}
	text, err := document.Read(path, document.MaxSize)
	if err != nil {
		if named {
			err = l.doc.Errorf(l.Policy, "cannot read the policy: %v", err)
		}
		return nil, err
	}
	c.absorb(text)
	return policy.Parse(path, text, terms)
}

// slashes makes a path that was typed on Windows mean the same everywhere.
func slashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }
