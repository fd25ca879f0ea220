package main

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestText(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- b/b.go --\n"+buggy("b")+"-- a/a.go --\n"+buggy("a"))
	o := p.in("b").lint("../...").exits(1)
	layout := `blindretry: warning: .*\n     4 \| for range 3 \{\n(    .*\n)*`
	if !regexp.MustCompile(`^\.\./a/a\.go:4:2: `+layout+`b\.go:4:2: `+layout+`$`).MatchString(o.stdout) || o.stderr != "" {
		t.Error(o)
	}
}

func TestExitCodesInEveryFormat(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- clean/a.go --\npackage clean\n-- buggy/a.go --\n"+buggy("buggy")+"-- broken/a.go --\npackage broken\n\nvar _ = missing\n")
	for _, format := range []string{"text", "json", "sarif", "github", "gitlab"} {
		p.lint("-format", format, "./clean").exits(0)
		p.lint("-format", format, "./buggy").exits(1)
		p.lint("-format", format, "./...").exits(2).says("blindretry", "broken/a.go:3:9: undefined: missing")
	}
	p.lint("sites", "./buggy").exits(0)
	p.lint("sites").exits(2)
	if o := p.lint("baseline").exits(2); o.stdout != "" {
		t.Errorf("an incomplete baseline was printed: %v", o)
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\npackage m\n-- docs/a.txt --\n-- bad.yml --\nprofil: strict\n")
	for args, want := range map[string]string{
		"-nonsense":              "flag provided but not defined: -nonsense",
		"-format xml":            `unknown format "xml"`,
		"-json -format sarif":    "contradicts",
		"-diff -json":            "takes no other format",
		"./docs/...":             "./docs/... matches no packages",
		". ./docs/...":           "./docs/... matches no packages",
		". example.com/m/no/...": "example.com/m/no/... matches no packages",
		"./missing":              "missing: directory not found",
		"./missing/...":          "./missing/",
		"-config bad.yml":        "bad.yml:1",
		"-config missing.yml":    "missing.yml",
		"-baseline missing":      "missing: no such file",
		"-hotretri":              "did you mean -hotretry?",
		"sites -fix":             "retrylint sites -help lists the flags",
		"explain freshky":        `did you mean "freshkey"?`,
		"-strict sites":          "did you mean retrylint sites?",
		"version":                "did you mean retrylint -version?",
		"docs":                   "write ./docs",
		"-new-from-rev main":     "needs a git repository",
		"explain nonsense":       `unknown rule "nonsense"`,
	} {
		p.lint(strings.Fields(args)...).exits(2).says(want)
	}
	p.git("init", "-q")
	p.lint("-new-from-rev=HEAD").exits(2).says("no commit yet")
	newPlace(t, "-- a.go --\npackage a\n").lint().exits(2).says("main module")
	newPlace(t, "-- go.mod --\nmodul m\n").lint().exits(2).says("unknown directive: modul")
	p.with("PATH=").lint().exits(2).says("the go command is needed")
}

func TestBrokenPackagesCostOnlyThemselvesAndTheirImporters(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- good/a.go --\n"+buggy("good")+`
-- syntax/a.go --
package syntax

func f( {
-- importer/a.go --
package importer

import _ "example.com/m/syntax"
-- lost/a.go --
package lost

import _ "example.com/m/missing"
-- cycle/a.go --
package cycle

import _ "example.com/m/cycle"
-- mixed/a.go --
package a
-- mixed/b.go --
package b
`)
	p.with("GOPROXY=off").lint().exits(2).finds("good/a.go:4 blindretry").says(
		"syntax/a.go:3:9: expected", "example.com/m/importer was not analyzed", "example.com/m/missing", "import cycle", "found packages a")
}

// readsText has a finding of errortext, a rule of the strict profile.
const readsText = `package m

func Get(api interface{ Fetch() error }) (err error) {
	for range 3 {
		if err = api.Fetch(); err == nil || err.Error() != "service unavailable" {
			break
		}
	}
	return err
}
`

func TestRuleFlags(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\npackage m\n\nfunc Get(api interface{ Fetch() error }) {\n\tfor api.Fetch() != nil {\n\t}\n}\n-- text/a.go --\n"+readsText)
	for driver, run := range map[string]func(...string) outcome{"alone": p.lint, "vet": p.vet} {
		t.Log(driver)
		run("./...").exits(1).finds("a.go:4 blindretry", "a.go:4 unboundedretry")
		run("-unboundedretry=false", ".").exits(1).finds("a.go:4 blindretry")
		run("-unboundedretry", ".").exits(1).finds("a.go:4 unboundedretry")
		run("-unboundedretry=false", "-blindretry=false", ".").exits(0)
		run("-strict", "./text").exits(1).says("errortext: ")
	}
	p.lint(".", "-blindretry").finds("a.go:4 blindretry")
	p.lint("-retrypolicy").exits(0).says("has no policy to check")
}

func TestTestsAndTags(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n"+buggy("m")+
		"-- a_test.go --\n"+header("m")+blind("inner")+
		"-- x_test.go --\n"+buggy("m_test")+
		"-- tagged.go --\n//go:build extra\n\n"+header("m")+blind("tagged"))
	all := []string{"a.go:4 blindretry", "a_test.go:4 blindretry", "x_test.go:4 blindretry"}
	p.lint().finds(all[0])
	p.lint("-tags", "extra,other").finds(all[0], "tagged.go:6 blindretry")
	p.lint("-tests").finds(all...)
	p.write(".retrylint.yml", "tests: true\n")
	p.lint().finds(all...)
}

func TestHelp(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "")
	p.lint("-help").exits(0).says("-new-from-rev REV", "unkeyedwrite", "exit code")
	p.lint("sites", "-h").exits(0).says("markdown")
	p.lint("help", "sites").exits(0).says("markdown")
	p.lint("-version").exits(0).says("retrylint ", "built with go")
	p.lint("explain", "freshkey").exits(0).says(strings.TrimSpace(p.in(project).read("passes/freshkey/doc.md")))
}

const nested = `package m

import "time"

func Get(api interface{ Fetch() error }) error {
	for attempt := 0; ; attempt++ {
		if err := api.Fetch(); err == nil || attempt == 2 {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
}

func Sync(api interface{ Fetch() error }) (err error) {
	for range 4 {
		if err = Get(api); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
	return err
}
`

func TestSites(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n"+nested)
	p.lint("sites").exits(0).says("a.go:6:2: retry in Get (loop)", "api.Fetch", "every failure", "exponential from 1s", "12 attempts, 15s of waiting")
	p.lint("sites", "-format", "markdown").exits(0).says("| Sync<br>a.go:15 |", "```mermaid", "n0 --> n1")

	var got struct {
		Version int
		Sites   []struct {
			Function string
			Worst    struct{ Attempts int } `json:"worst_case"`
		}
	}
	p.must(json.Unmarshal([]byte(p.lint("sites", "-json").stdout), &got))
	if got.Version != 1 || len(got.Sites) != 2 || got.Sites[1].Function != "Sync" || got.Sites[1].Worst.Attempts != 12 {
		t.Errorf("got %+v", got)
	}
}

func TestInstallFromAFreshClone(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n"+buggy("m"))
	// The clone holds what a commit of the working tree would.
	source, origin := p.in(project), newPlace(t, "")
	for name := range strings.SplitSeq(source.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if text, err := os.ReadFile(source.path(name)); err == nil {
			origin.write(name, string(text))
		}
	}
	origin.commit()
	origin.git("clone", "-q", ".", "../clone")
	installed := origin.in("../bin")
	// With -trimpath, the build cache serves the next clone too.
	origin.in("../clone").with("GOBIN="+installed.dir, "GOFLAGS=-trimpath").run("go", "install", "./cmd/retrylint").exits(0)
	p.must(os.RemoveAll(origin.path("../clone")))
	p.run(installed.path("retrylint"), "-fail-on=warning", "./...").exits(1).finds("a.go:4 blindretry")
}

func TestAConfiguredNameThatMatchesNothing(t *testing.T) {
	t.Parallel()
	p := newModule(t, `-- pay/pay.go --
package pay

type Client struct{}

func (*Client) Settle() {}

var ErrFrozen error
-- other/other.go --
package other
-- .retrylint.yml --
writes:
  - func: example.com/m/pay.Client.Settle
  - func: example.com/m/pay.Client.Setle
idempotent: [example.com/m/pai.Client.Refund, example.com/elsewhere.Get]
errors:
  business:
    - example.com/m/pay.ErrFrozen
    - example.com/m/pay.ErrFroze
`)
	o := p.lint().exits(0).says(".yml:3: example.com/m/pay.Client.Setle matches nothing", ".yml:4: example.com/m/pai.", ".yml:8: ")
	if strings.Count(o.stderr, "warning") != 3 {
		t.Errorf("want three warnings, but %v", o)
	}
	if o := p.lint("./other"); strings.Contains(o.stderr, "m/pay.") {
		t.Errorf("a package that was not loaded is judged: %v", o)
	}
}

func TestAConfigurationFromElsewhereExcludesNoWholeCheckout(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "-- ci/team.yml --\nexclude: [build]\n-- build/m/go.mod --\n"+goMod("example.com/m")+
		"-- build/m/a.go --\n"+buggy("m")+"-- build/m/build/a.go --\n"+buggy("build"))
	p.in("build/m").lint("-config", p.path("ci/team.yml")).exits(1).finds("a.go:4 blindretry")
}
