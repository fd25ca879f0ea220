package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"
)

var expression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)

// action runs the step of action.yml as a runner does, with the given values for its expressions.
// It returns the job summary too.
func (p place) action(values map[string]string) (outcome, string) {
	p.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Dir string `yaml:"working-directory"`
				Env map[string]string
			}
		}
	}
	p.must(yaml.Unmarshal([]byte(p.in(project).read("action.yml")), &action))
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(match string) string {
			for name := range strings.SplitSeq(expression.FindStringSubmatch(match)[1], " || ") {
				if value, ok := values[name]; ok {
					return value
				}
				if input, ok := action.Inputs[strings.TrimPrefix(name, "inputs.")]; ok {
					return input.Default
				}
			}
			return ""
		})
	}
	temp := p.path("../runner temp")
	summary := filepath.Join(temp, "summary")
	p.write(summary, "")
	p = p.with("GITHUB_ACTION_PATH="+project, "RUNNER_TEMP="+temp, "GITHUB_STEP_SUMMARY="+summary,
		"GITHUB_BASE_REF="+values["github.base_ref"], "GITHUB_REF="+values["github.ref"])
	step := action.Runs.Steps[1] // between those that restore and save the cache
	for name, value := range step.Env {
		p = p.with(name + "=" + expand(strings.ReplaceAll(value, "${{ runner.temp }}", temp)))
	}
	return p.in(expand(step.Dir)).run("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step.Run)), p.read(summary)
}

func TestAction(t *testing.T) {
	needProcesses(t)
	origin := newPlace(t, "-- my shop/go.mod --\n"+goMod("example.com/m")+"-- my shop/old.go --\n"+buggy("m"))
	origin.commit()
	origin.git("switch", "-qc", "release")
	origin.write("VERSION", "1\n")
	origin.commit()
	origin.git("tag", "v1")
	origin.git("switch", "-qc", "topic", "main")
	origin.write("my shop/new.go", header("m")+strings.Replace(blind("New"), "range 3", "range 5", 1))
	origin.commit()
	before := strings.TrimSpace(origin.git("rev-parse", "HEAD"))
	origin.write("README", "A shop.\n")
	origin.commit()

	const oldOne, newOne = " file=my shop/old.go,line=4,", " file=my shop/new.go,line=4,"
	for name, test := range map[string]struct {
		values map[string]string
		code   int
		want   []string
	}{
		"pull request":   {map[string]string{"github.base_ref": "main", "inputs.sarif-file": "out/r.sarif"}, 1, []string{newOne}},
		"push":           {map[string]string{"github.event.before": before}, 0, nil},
		"new branch":     {map[string]string{"github.event.before": strings.Repeat("0", 40)}, 1, []string{newOne}},
		"forced push":    {map[string]string{"github.event.before": strings.Repeat("1", 40), "github.ref": "refs/heads/main"}, 1, []string{oldOne, newOne}},
		"base, a branch": {map[string]string{"inputs.base": "origin/release~1"}, 1, []string{newOne}},
		"base, a tag":    {map[string]string{"inputs.base": "v1", "inputs.fail-on": "error"}, 0, []string{"::warning" + newOne}},
		"everything":     {map[string]string{"github.base_ref": "main", "inputs.only-new": "false"}, 1, []string{oldOne, newOne}},
		"a mistake":      {map[string]string{"inputs.packages": "./$(touch x)"}, 2, []string{"::error title=retrylint::"}},
	} {
		t.Log(name)
		// The checkout has one commit, as that of actions/checkout has.
		p := origin.in("../checkout")
		p.must(os.RemoveAll(p.dir))
		origin.git("clone", "-q", "--depth=1", "file://"+origin.dir, p.dir)
		test.values["inputs.working-directory"], test.values["github.event.repository.default_branch"] = "my shop", "main"
		test.values["inputs.fail-on"] = cmp.Or(test.values["inputs.fail-on"], "warning")
		o, summary := p.action(test.values)
		if o.exits(test.code).says(test.want...); strings.Count(o.stdout, "\n") != len(test.want) {
			t.Errorf("want %d annotations, but %v", len(test.want), o)
		}
		if strings.Contains(summary, "| Get<br>old.go:4 |") != (test.code < 2) || strings.Contains(summary, "analysis failed") != (test.code == 2) ||
			strings.Contains(summary, "    my shop/new.go:4: blindretry: ") != strings.Contains(o.stdout, newOne) {
			t.Errorf("the summary is\n%s", summary)
		}
		if file := test.values["inputs.sarif-file"]; file != "" && strings.Count(p.in("my shop").read(file), `"ruleId"`) != 2 {
			t.Errorf("%s lacks a finding", file)
		}
	}
}

func TestSARIFIsValid(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- clean/a.go --\npackage clean\n-- broken/a.go --\npackage broken\n\nvar _ = missing\n-- pay/a.go --\n"+charge)

	// gosec's module, which golangci-lint requires, has a copy of the schema that OASIS publishes.
	const holder = "github.com/securego/gosec/v2"
	tools := p.in(filepath.Join(project, "tools"))
	tools.run("go", "mod", "download", holder).exits(0)
	dir := strings.TrimSpace(tools.run("go", "list", "-m", "-f", "{{.Dir}}", holder).exits(0).stdout)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(dir, "report", "sarif", "testdata", "sarif-schema-2.1.0.json"))
	p.must(err)

	p.commit()
	sarif := func(pattern string, wants ...string) string {
		t.Helper()
		o := p.in("clean").lint("-format", "sarif", pattern).says(wants...)
		log, err := jsonschema.UnmarshalJSON(strings.NewReader(o.stdout))
		p.must(err)
		p.must(schema.Validate(log))
		return strings.Join(regexp.MustCompile(`"(retrylint/v1|primaryLocationLineHash)": .*`).FindAllString(o.stdout, -1), "\n")
	}
	sarif(".", `"results": []`, `"executionSuccessful": true`, `"markdown": `)
	sarif("../broken", `"executionSuccessful": false`, "undefined: missing")
	before := sarif("../pay", `"uri": "pay/a.go"`, `"codeFlows"`, `"fixes"`, `"retrylint/v1"`, `"primaryLocationLineHash"`)
	p.write("pay/a.go", "// Moved.\n"+charge)
	if after := sarif("../pay"); after != before {
		t.Errorf("the fingerprints went from %s to %s", before, after)
	}
}
