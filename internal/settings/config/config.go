// Package config finds and reads .retrylint.yml, and the policy that it names.
package config

import (
	"crypto/sha256"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/spelling"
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
	Strict, Tests, Generated bool

	MinLevel, FailOn rule.Level // empty unless it chooses them

	Rules   map[string]bool       // those that it turns on or off
	Levels  map[string]rule.Level // those whose level it fixes
	Catalog *catalog.Catalog
	Policy  *policy.Policy // nil if there is none
	Names   []Name
	Digest  []byte // changes with every file and setting that was read

	dir     string // what paths are relative to
	exclude []string
}

// Load reads a configuration.
func Load(source Source) (*Config, error) {
	c := &Config{Rules: map[string]bool{}, Levels: map[string]rule.Level{}}
	doc, err := c.open(source)
	if err != nil {
		return nil, err
	}
	var f file
	if err := checkVersion(doc); err != nil {
		return nil, err
	}
	if err := doc.Decode("the configuration", doc.Root, &f); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(f.Rules)) {
		if source.Rules != nil && !slices.Contains(source.Rules, name) {
			return nil, doc.Errorf(document.Key(&f.Rules, name), "unknown rule %.80q%s", name, spelling.Hint(name, source.Rules))
		}
	}
	if c.exclude, err = exclusions(doc, f.Exclude); err != nil {
		return nil, err
	}
	entries, err := f.entries(doc)
	if err != nil {
		return nil, err
	}
	c.Strict, c.Tests, c.Generated = f.Profile == strictProfile, f.Tests, f.Generated
	c.Catalog, c.Names = catalog.New(entries), f.names(doc)
	c.MinLevel, c.FailOn = rule.Level(f.MinLevel), rule.Level(f.FailOn)
	for name, choice := range f.Rules {
		if c.Rules[name] = choice.on; choice.level != "" {
			c.Levels[name] = rule.Level(choice.level)
		}
	}
	if c.Policy, err = c.loadPolicy(doc, &f, source.Policy); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Config) open(source Source) (doc *document.Document, err error) {
	if source.File == "" {
		return c.openInline(source.Inline)
	}
	if c.dir, err = filepath.Abs(filepath.Dir(source.File)); err != nil {
		return nil, err
	}
	text, err := document.Read(source.File, document.MaxSize)
	if err != nil {
		return nil, err
	}
	c.absorb(append([]byte(c.dir), text...))
	return document.ParseYAML(source.File, text)
}

func (c *Config) openInline(settings map[string]any) (*document.Document, error) {
	doc, err := document.Foreign(inlineName, settings)
	if err != nil || len(settings) == 0 {
		return doc, err
	}
	var file string
	c.dir, file = golangciFile()
	// The file serves for the lines in messages only. It may be TOML, or not the one that golangci-lint was given.
	if text, err := document.Read(file, document.MaxSize); err == nil {
		if written, err := document.ParseYAML(file, text); err == nil {
			doc.Trace(written, strings.Split(inlineKey, ".")...)
		}
	}
	text, err := yaml.Marshal(settings)
	c.absorb(append([]byte(c.dir), text...))
	return doc, err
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

func (c *Config) loadPolicy(doc *document.Document, f *file, path string) (*policy.Policy, error) {
	terms := policy.Terms{DeadLetters: f.DeadLetters, Catalog: c.Catalog}
	named := path == ""
	if named {
		switch {
		case f.Policy == nil:
			return nil, nil
		case f.Policy.Kind == yaml.MappingNode:
			return policy.Decode(doc, f.Policy, terms)
		case f.Policy.ShortTag() != "!!str" || f.Policy.Value == "":
			return nil, doc.Errorf(f.Policy, "policy must be the path of a file, or the policy itself, not %s", document.Describe(f.Policy))
		}
		if path = filepath.FromSlash(slashes(f.Policy.Value)); !filepath.IsAbs(path) {
			path = filepath.Join(c.dir, path)
		}
	}
	text, err := document.Read(path, document.MaxSize)
	if err != nil {
		if named {
			err = doc.Errorf(f.Policy, "cannot read the policy: %v", err)
		}
		return nil, err
	}
	c.absorb(text)
	return policy.Parse(path, text, terms)
}

// slashes makes a path that was typed on Windows mean the same everywhere.
func slashes(path string) string { return strings.ReplaceAll(path, `\`, "/") }
