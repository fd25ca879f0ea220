package config_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/suite"
)

const full = `version: 1
profile: strict
rules:
  hotretry: false
exclude: [internal/legacy]
tests: true
generated: true
policy:
  network_timeout: {retry: true, max_attempts: 3, backoff: linear, initial_delay_ms: 250, dead_letter: page_finance}
deadLetters:
  page_finance: [example.com/shop/pager.Page]
writes:
  - {func: (*example.com/shop/pay.Client).Settle, keyArg: 2, harm: settle twice}
idempotent: [example.com/shop/pay.Client.Charge]
errors:
  business: [example.com/shop/pay.ErrFrozen]
helpers:
  - {func: example.com/shop/pay.Again, op: 2, attemptsArg: 1}
catalog:
  words:
    business: [kyc]
  libraries:
    - packages: [example.com/queue/...]
      calls:
        - {names: [Client.Push], effect: write, key: {field: DedupKey}}
      retry:
        builtIn: true
        defaults: {attempts: 3, maxDelay: 5s}
`

func ruleNames() []string {
	var names []string
	for _, rule := range suite.New(func() suite.Settings { return suite.Settings{} }).Rules {
		names = append(names, rule.Name)
	}
	slices.Sort(names)
	return names
}

var rules = ruleNames()

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t testing.TB, dir, text string) (*config.Config, error) {
	t.Helper()
	return config.Load(config.Source{File: write(t, filepath.Join(dir, ".retrylint.yml"), text), Rules: rules})
}

func mustLoad(t *testing.T, dir, text string) *config.Config {
	t.Helper()
	c, err := load(t, dir, text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func checkFull(t *testing.T, c *config.Config) {
	t.Helper()
	if !c.Strict || !c.Tests || !c.Generated || !reflect.DeepEqual(c.Rules, map[string]bool{"hotretry": false}) {
		t.Errorf("settings are %+v", c)
	}
	if entry := c.Policy.Entries[0]; entry.Schedule() != "250 ms, 500 ms, then page_finance" || entry.Sinks[0] != "example.com/shop/pager.Page" {
		t.Errorf("the policy's entry is %s, with %v", entry, entry.Sinks)
	}
	pay := c.Catalog.Package("example.com/shop/pay", "")[0]
	calls := []catalog.Call{
		{Names: []string{"Client.Settle"}, Effect: catalog.Write, Harm: "settle twice", Key: catalog.KeySlot{Arg: 2}},
		{Names: []string{"Client.Charge"}, Effect: catalog.Idempotent},
	}
	if !reflect.DeepEqual(pay.Calls, calls) || pay.Errors[0].Class != catalog.Business || pay.Retry.Runners[0].Sets[catalog.Attempts] != "$1" {
		t.Errorf("the short forms became %+v", pay)
	}
	if err := (catalog.File{Libraries: []*catalog.Library{pay}}).Validate(); err != nil {
		t.Error(err)
	}
	if queue := c.Catalog.Package("example.com/queue/v2", "")[0]; !queue.Retry.BuiltIn || queue.Retry.Defaults[catalog.MaxDelay] != "5s" {
		t.Errorf("the full entry became %+v", queue)
	}
	if c.Catalog.Words().Classify("ErrKYC").Class != catalog.Business {
		t.Error("the word list is not extended")
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(full)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":   full,
		"notepad": "\uFEFF" + strings.ReplaceAll(full, "\n", "\r\n"),
		"utf16":   utf16,
		"markers": "---\n" + full + "---\n",
		"words":   strings.NewReplacer("false", "off", "tests: true", "tests: yes").Replace(full),
	} {
		t.Run(name, func(t *testing.T) { checkFull(t, mustLoad(t, t.TempDir(), text)) })
	}
}

func TestEmptyFilesGiveTheDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "rules:\nexclude:\npolicy:\n", "{}"} {
		if c := mustLoad(t, t.TempDir(), text); c.Strict || c.Policy != nil || len(c.Rules) > 0 {
			t.Errorf("%q gives %+v", text, c)
		}
	}
}

func TestInlineSettingsMayHaveLostTheirCase(t *testing.T) {
	var settings map[string]any
	if err := yaml.Unmarshal([]byte(strings.Replace(full, "deadLetters", "deadletters", 1)), &settings); err != nil {
		t.Fatal(err)
	}
	c, err := config.Load(config.Source{Inline: settings, Rules: rules})
	if err != nil {
		t.Fatal(err)
	}
	checkFull(t, c)

	_, err = config.Load(config.Source{Inline: map[string]any{"rules": map[string]any{"hotretri": false}}, Rules: rules})
	if err == nil || !strings.HasSuffix(err.Error(), `retrylint.settings: unknown rule "hotretri"; did you mean "hotretry"?`) {
		t.Errorf("got %v", err)
	}
}

func TestInlinePathsStartAtGolangciLintsFile(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, ".golangci.yml"), "")
	write(t, filepath.Join(root, "ci", "policy.json"), `{"retry_budget": 2}`)
	t.Chdir(filepath.Join(root, "ci"))
	c, err := config.Load(config.Source{Inline: map[string]any{"policy": "ci/policy.json"}})
	if err != nil || *c.Policy.Budget != 2 {
		t.Fatalf("got %+v, %v", c, err)
	}
}

// Those that the schema can see too are marked.
var mistakes = []struct {
	text, want string
	schema     bool
}{
	{"tests: true\nprofil: strict", `:2: unknown key "profil" in the configuration; did you mean "profile"?`, true},
	{"dead_letters: {}", `:1: unknown key "dead_letters" in the configuration; did you mean "deadLetters"?`, true},
	{"profile: harsh", `:1: profile must be default or strict, not "harsh"`, true},
	{"rules:\n  hotretry: true\n  blindretries: false", `:3: unknown rule "blindretries"; did you mean "blindretry"?`, true},
	{"rules: [hotretry]", `:1: rules must be keys with values, not a list`, true},
	{"rules:\n  hotretry: 3", `:2: "hotretry" must be true or false, or error or warning, not 3`, true},
	{"rules:\n  hotretry:", `:2: "hotretry" in rules has no value`, true},
	{"exclude: legacy", `:1: exclude must be a list, such as [a, b], not "legacy"`, true},
	{"- tests", `:1: the configuration must be keys with values, not a list`, true},
	{"tests: true\ntests: false", `:2: "tests" is repeated; it is first on line 1`, false},
	{"```yaml\ntests: true\n```", `:1: bad YAML: found character that cannot start any token; delete the lines of the Markdown fence`, false},
	{"tests:\u00a0true\nprofile: strict", `:1: bad YAML: mapping values are not allowed in this context; this line has a no-break space, as text from a web page may`, false},
	{"rules:\n\thotretry: false", `:2: bad YAML: found character that cannot start any token; indent with spaces, not tabs`, false},
	{"tests: true\n---\ntests: false", `:2: a second YAML document`, false},
	{"future: 1\nversion: 2", `:2: version 2 needs a newer retrylint`, true},
	{"exclude:\n  - ok\n  - '[a'", `:3: the pattern "[a" is not a valid glob`, false},
	{"exclude: ['_mock\\.go$']", `is a regular expression`, false},
	{"exclude:\n  - *_mock.go", `:2: bad YAML`, false},
	{"exclude:\n  - *mocks", `:2: bad YAML: unknown anchor 'mocks' referenced; put quotes around a pattern that starts with *`, false},
	{"```yaml", `:1: bad YAML`, false},
	{"tests: true\n\x01", `:2: bad YAML: control characters are not allowed`, false},
	{"policy: [a]", `:1: policy must be the path of a file, or the policy itself, not a list`, true},
	{"\npolicy: gone.json", `:2: cannot read the policy: `, false},
	{"policy:\n  unauthorized:\n    retri: false", `:3: unknown key "retri" in unauthorized; did you mean "retry"?`, true},
	{"idempotent: [Charge]", `:1: an item of idempotent must be a Go name with its import path`, true},
	{"writes:\n  - {keyArg: 1}", `:2: a write needs func`, false},
	{"writes:\n  - {func: a.B, keyArg: -1}", `:2: keyArg must be a whole number, 0 or more, not -1`, true},
	{"writes: [{func: a.B}]\nidempotent: [a.B]", `:2: a.B is under both writes and idempotent`, false},
	{"helpers:\n  - {func: a.B}", `:2: a helper needs func, and op`, false},
	{"catalog:\n  libraries:\n    - packages: [a]\n      calls:\n        - names: [B]\n          effect: writes", `:6: catalog.libraries[0].calls[0].effect: "writes" is not one of`, true},
	{"catalog:\n  words:\n    business:\n      - kyc\n      - Frozen", `:5: catalog.words: "Frozen" is not lower-case`, false},
	{"catalog:\n  libraries:\n    -\n", `:3: an item of libraries is empty`, false},
	{"# " + strings.Repeat("x", 1<<20), `: the file is larger than the limit of 1 MiB`, false},
	{"catalog:\n  libraries:\n    - &l {calls: [&c {names: [" + strings.Repeat("a,", 200) + "]}" + strings.Repeat(", *c", 200) + "]}" + strings.Repeat("\n    - *l", 200), `aliases expand`, false},
}

func TestMistakes(t *testing.T) {
	for _, m := range mistakes {
		dir := t.TempDir()
		_, err := load(t, dir, m.text)
		if err == nil || !strings.HasPrefix(err.Error(), filepath.Join(dir, ".retrylint.yml")) || !strings.Contains(err.Error(), m.want) {
			t.Errorf("%.60q\ngot  %v\nwant %s", m.text, err, m.want)
		}
	}
}

func TestSchema(t *testing.T) {
	config.CheckSchema(t, rules)
	schema, err := jsonschema.NewCompiler().Compile(config.SchemaFile)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		if value, err = jsonschema.UnmarshalJSON(strings.NewReader(string(encoded))); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for _, text := range append(documented(t), full) {
		if err := validate(text); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
	for _, m := range mistakes {
		if m.schema && validate(m.text) == nil {
			t.Errorf("the schema accepts %q", m.text)
		}
	}
}

// documented returns the configurations in the manual.
func documented(t *testing.T) []string {
	var examples []string
	for _, page := range []string{"configuration.md", "policy.md", "catalog.md"} {
		text, err := os.ReadFile(filepath.Join("..", "..", "..", "docs", page))
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range regexp.MustCompile("(?ms)^```yaml\n(.*?)^```$").FindAllStringSubmatch(string(text), -1) {
			if !strings.HasPrefix(block[1], "# .golangci.yml") {
				examples = append(examples, block[1])
			}
		}
	}
	return examples
}

func TestTheManualsExamplesLoad(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "services", "billing")
	write(t, filepath.Join(dir, "../../company/retrylint.yml"), "")
	write(t, filepath.Join(dir, "retry-policy.json"), "{}")
	for _, text := range documented(t) {
		mustLoad(t, dir, text)
	}
}

func TestExcludes(t *testing.T) {
	dir := t.TempDir()
	for _, test := range []struct{ pattern, excluded, kept string }{
		{"legacy", "a/legacy/b/c.go", "a/legacy2/c.go"},
		{"legacy/", "a/legacy/c.go", "legacy.go"},
		{"/legacy", "legacy/c.go", "a/legacy/c.go"},
		{"./legacy", "legacy/c.go", "a/legacy/c.go"},
		{"legacy/...", "legacy/b/c.go", "a/legacy/c.go"},
		{`a\legacy`, "a/legacy/c.go", "b/a/legacy/c.go"},
		{"*_mock.go", "a/b_mock.go", "a/mock.go"},
		{"a/**/old *.go", "a/b/c/old pay.go", "b/old pay.go"},
		{"a/b.go", "a/b.go", "a/c.go"},
	} {
		c := mustLoad(t, dir, "exclude: ['"+test.pattern+"']")
		if !c.Excludes(filepath.Join(dir, test.excluded)) || c.Excludes(filepath.Join(dir, test.kept)) {
			t.Errorf("%s must exclude %s and keep %s", test.pattern, test.excluded, test.kept)
		}
	}
}

func TestFind(t *testing.T) {
	outside := t.TempDir()
	write(t, filepath.Join(outside, ".retrylint.yml"), "")
	write(t, filepath.Join(outside, "bare", ".git"), "")
	write(t, filepath.Join(outside, "repo", ".git", "HEAD"), "")
	root := write(t, filepath.Join(outside, "repo", ".retrylint.yml"), "")
	team := write(t, filepath.Join(outside, "repo", "team", ".retrylint.yaml"), "")
	for dir, want := range map[string]string{"repo": root, "repo/a/b": root, "repo/team/a": team, "bare/a": ""} {
		if got, err := config.Find(filepath.Join(outside, dir)); got != want || err != nil {
			t.Errorf("from %s: got %q, %v; want %q", dir, got, err, want)
		}
	}
	write(t, filepath.Join(outside, "repo", "team", ".retrylint.yml"), "")
	if _, err := config.Find(filepath.Dir(team)); err == nil {
		t.Error("two files in one folder are accepted")
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(full)
	for _, m := range mistakes {
		if len(m.text) < 500 {
			f.Add(m.text)
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		// A policy's path could name any file on the machine.
		var named struct{ Policy string }
		if _ = yaml.Unmarshal([]byte(text), &named); named.Policy != "" && !filepath.IsLocal(strings.ReplaceAll(named.Policy, `\`, "/")) {
			t.Skip()
		}
		c, err := load(t, dir, text)
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff") && len(text) < 1<<18 {
			saved, savedErr := load(t, dir, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
			if (err == nil) != (savedErr == nil) || err == nil && (c.Strict != saved.Strict || !maps.Equal(c.Rules, saved.Rules)) {
				t.Errorf("got %+v, %v, but with a byte order mark and CRLF %+v, %v", c, err, saved, savedErr)
			}
		}
		if err != nil {
			if !strings.HasPrefix(err.Error(), dir) {
				t.Errorf("the error names no file: %v", err)
			}
			return
		}
		if c.Excludes(filepath.Join(dir, "a", "b.go")) && !strings.ContainsAny(text, "x\\!") {
			t.Error("a file is excluded, though no key can spell exclude")
		}
		for rule := range c.Rules {
			if !slices.Contains(rules, rule) {
				t.Errorf("the unknown rule %q is accepted", rule)
			}
		}
		if c.Policy.Pace().Attempts < 2 {
			t.Errorf("fixes would not retry: %+v", c.Policy.Pace())
		}
	})
}

func TestAMistakeInInlineSettingsNamesItsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	const head = "linters:\n  settings:\n    custom:\n      retrylint:\n        settings:\n"
	settings := map[string]any{"tests": true, "writes": []any{map[string]any{"func": "a/b.C", "keyarg": "x"}}}
	for written, want := range map[string]string{
		"          writes:\n            - func: a/b.C\n              keyArg: x\n          tests: true\n": ".golangci.yml:8: keyArg must be",
		"          writes:\n            - func: a/b.C\n              keyArg: 2\n          tests: true\n": "retrylint.settings: keyArg must be",
		"          profile: strict\n": "retrylint.settings: keyArg must be",
		"[not yaml":                   "retrylint.settings: keyArg must be",
	} {
		if err := os.WriteFile(".golangci.yml", []byte(head+written), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(config.Source{Inline: settings}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with\n%s\ngot %v, want %q", written, err, want)
		}
	}
}
