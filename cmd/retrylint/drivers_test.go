package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	_ "github.com/retrylint/retrylint/analyzer/golangci" // so that go test runs these tests again when it changes
)

var buildGolangci = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "-C", filepath.Join(project, "tools"), "build", "-ldflags=-w", "-o", bin, "./golangci-lint").CombinedOutput()
})

// golangci runs the real golangci-lint with the plugin alone.
func (p place) golangci(args ...string) outcome {
	p.Helper()
	if out, err := buildGolangci(); err != nil {
		p.Fatalf("%v\n%s", err, out)
	}
	args = append([]string{"run", "--allow-parallel-runners", "--enable-only=retrylint", "--path-mode=abs"}, args...)
	return p.with("GOLANGCI_LINT_CACHE="+filepath.Join(p.bin, "cache")).run(filepath.Join(p.bin, "golangci-lint"), args...)
}

// vetFindings reads go vet's JSON as sorted lines.
func vetFindings(o outcome) (findings []string) {
	for decoder := json.NewDecoder(strings.NewReader(o.stdout)); decoder.More(); {
		var tree map[string]map[string][]struct{ Posn, Category, Message string }
		if err := decoder.Decode(&tree); err != nil {
			o.Fatalf("%v in the output of %v", err, o)
		}
		for _, rules := range tree {
			for rule, diagnostics := range rules {
				for _, d := range diagnostics {
					caption := rule + ": " + d.Category + ": "
					findings = append(findings, d.Posn+": "+caption+strings.TrimPrefix(d.Message, caption))
				}
			}
		}
	}
	slices.Sort(findings)
	return findings
}

func TestDriversAgree(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "").in(filepath.Join(project, "testdata", "src"))
	p.run("go", "mod", "download").exits(0)
	alone := vetFindings(p.lint("-json", "./...").exits(1))
	compare := func(driver string, findings []string) {
		// These drivers report a package before they see who wires it, so they cannot withdraw a finding.
		withdrawn := func(f string) bool {
			return strings.Contains(f, "desk.go") && strings.Contains(f, "Cards.Charge is repeated")
		}
		findings = slices.DeleteFunc(findings, withdrawn)
		for _, f := range findings {
			if !slices.Contains(alone, f) {
				t.Errorf("only %s finds %s", driver, f)
			}
		}
		for _, f := range alone {
			if !slices.Contains(findings, f) {
				t.Errorf("%s misses %s", driver, f)
			}
		}
		if len(findings) != len(alone) {
			t.Errorf("%s has %d findings, not %d", driver, len(findings), len(alone))
		}
	}
	compare("go vet", vetFindings(p.vet("-json", "./...").exits(0)))

	var report struct {
		Issues []struct {
			Text string
			Pos  struct {
				Filename     string
				Line, Column int
			}
		}
	}
	o := p.golangci("--config", filepath.Join(project, ".golangci.example.yml"), "--output.json.path=stdout", "--show-stats=false", "./...").exits(1)
	p.must(json.Unmarshal([]byte(o.stdout), &report))
	var findings []string
	for _, issue := range report.Issues {
		findings = append(findings, fmt.Sprintf("%s:%d:%d: %s", issue.Pos.Filename, issue.Pos.Line, issue.Pos.Column, issue.Text))
	}
	compare("golangci-lint", findings)
}

func TestPluginSettings(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n"+buggy("m"))
	example := p.in(project).read(".golangci.example.yml")
	run := func(inline, file string) outcome {
		p.write(".golangci.yml", strings.Replace(example, "settings: {}", "settings: "+cmp.Or(inline, "{}"), 1))
		p.write(".retrylint.yml", file)
		return p.golangci()
	}
	const off = "{rules: {blindretry: false}}"
	run("", "").exits(1).finds(p.path("a.go") + ":4 blindretry")
	run("", off).exits(0)
	run(off, "").exits(0)
	run("{minLevel: error}", "").exits(0)
	run("{minLevel: error, rules: {blindretry: error}}", "").exits(1).says("blindretry: error: ")
	p.write("a.go", readsText)
	run("", "").exits(0)
	run("", "profile: strict").exits(1).says("errortext: ")
	for range 2 {
		run("", "profil: strict").exits(3).says(".retrylint.yml:1", "profil")
		run("{profil: strict}", "").exits(3).says(".golangci.yml:14", "profil")
	}
}

// golangci-lint drops all the fixes of a file if two overlap, so a loop with several findings takes several runs.
func TestPluginFixesConverge(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n"+charge+"-- b.go --\n"+strings.ReplaceAll(charge, "Charge", "Refund"))
	p.write(".golangci.yml", p.in(project).read(".golangci.example.yml"))
	for range 10 {
		p.golangci("--fix")
		if o := p.lint(); o.code != 1 {
			o.exits(0)
			return
		}
	}
	t.Errorf("findings are left: %v", p.lint())
}
