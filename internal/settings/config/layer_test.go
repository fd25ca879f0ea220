package config_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/rule"
)

func TestExtendsInheritsEverything(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, "company.yml"), full)
	for _, extends := range []string{"../company.yml", `..\company.yml`, "[../company.yml, ../pay/../company.yml]"} {
		checkFull(t, mustLoad(t, filepath.Join(root, "pay"), "extends: "+extends))
	}
}

func TestExtendsOverrides(t *testing.T) {
	root := t.TempDir()
	company := write(t, filepath.Join(root, "company.yml"), full+"failOn: warning\nbaseline: known\n")
	write(t, filepath.Join(root, "team", "team.yml"), "extends: ../company.yml\nrules: {hotretry: error, losterror: error}\n")
	const own = `extends: [../company.yml, ../team/team.yml]
profile: default
tests: false
rules: {losterror: true}
exclude: [old/code]
idempotent: [example.com/shop/pay.Client.Settle]
catalog: {words: {business: [aml]}}
`
	c := mustLoad(t, filepath.Join(root, "pay"), own)
	if c.Strict || c.Tests || !c.Generated || c.FailOn != rule.Warning || c.Baseline != filepath.Join(root, "known") {
		t.Errorf("the settings are %+v", c)
	}
	if !c.Rules["hotretry"] || c.Levels["hotretry"] != rule.Error || c.Levels["losterror"] != "" {
		t.Errorf("the rules are %v, at %v", c.Rules, c.Levels)
	}
	for file, want := range map[string]bool{"internal/legacy/a.go": true, "pay/old/code/a.go": true, "old/code/a.go": false} {
		if c.Excludes(filepath.Join(root, file)) != want {
			t.Errorf("%s: want excluded to be %v", file, want)
		}
	}
	if first := c.Catalog.Package("example.com/shop/pay", "")[0].Calls[0]; first.Effect != catalog.Idempotent {
		t.Errorf("the entry that comes first is %+v", first)
	}
	for _, name := range []string{"ErrKYC", "ErrAML"} {
		if c.Catalog.Words().Classify(name).Class != catalog.Business {
			t.Errorf("the word in %s is lost", name)
		}
	}
	write(t, company, full)
	if bytes.Equal(c.Digest, mustLoad(t, filepath.Join(root, "pay"), own).Digest) {
		t.Error("an edit of the extended file leaves the digest as it was")
	}
}

func TestExtendsMistakes(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "back.yml"), "\nextends: .retrylint.yml\n")
	write(t, filepath.Join(dir, "wrong.yml"), "\n\nrules: {hotretri: true}\n")
	for extends, want := range map[string]string{
		"back.yml":                  "back.yml:2: extends goes in a circle",
		"wrong.yml":                 `wrong.yml:3: unknown rule "hotretri"`,
		"missing.yml":               ".retrylint.yml:1: cannot read the file that this one extends: ",
		"https://example.com/a.yml": "downloads nothing",
		"{a: b}":                    "extends must be the path of a file",
	} {
		if _, err := load(t, dir, "extends: "+extends); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", extends, err, want)
		}
	}
}
