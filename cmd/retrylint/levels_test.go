package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestLevels(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- mild/a.go --\n"+buggy("mild")+"-- grave/a.go --\n"+buggy("grave")+"-- grave/.retrylint.yml --\nrules: {blindretry: error}\n")
	p.run(binary, "./mild").exits(0).says("mild/a.go:4:2: blindretry: warning: ")
	p.run(binary, "-diff", "./mild").exits(0)
	p.run(binary, "-fail-on", "warning", "./mild").exits(1)
	p.run(binary, "-fail-on", "info").exits(2).says("must be error or warning")
	p.run(binary).exits(1).says("grave/a.go:4:2: blindretry: error: ")
	p.run(binary, "-min-level", "error").exits(1).finds("grave/a.go:4 blindretry")

	p.vet("./mild").exits(1).says("mild/a.go:4:2: blindretry: warning: ")
	p.vet("-min-level=error", "./mild").exits(0)
	p.vet("-json", "./grave").says(`"category": "error"`)

	p.write(".retrylint.yml", "failOn: warning\n")
	p.run(binary, "./mild").exits(1)
	p.run(binary, "-fail-on=error", "./mild").exits(0)

	// A comment that ignores a hidden warning is still in use.
	p.write(".retrylint.yml", "minLevel: error\n")
	p.write("mild/b.go", header("mild")+"//retrylint:ignore blindretry it has no other errors\n"+blind("List"))
	p.run(binary, "./mild").exits(0).finds()
}

// Each comment in testdata/levels names a rule and its level on that line.
func TestLevelOfEachRule(t *testing.T) {
	needProcesses(t)
	source := newPlace(t, "").in(project).read("cmd/retrylint/testdata/levels/levels.go")
	o := newModule(t, "-- a.go --\n"+source).lint()
	for i, line := range strings.Split(source, "\n") {
		if _, want, ok := strings.Cut(line, "{ // "); ok {
			o.says(fmt.Sprintf("a.go:%d:%d: %s: ", i+1, strings.Index(line, "for")+1, want))
		}
	}
}

func TestControlCharactersReachNoLog(t *testing.T) {
	needProcesses(t)
	const steering = "\x1b\a\u009b\u202e\u2028"
	p := newModule(t, "-- a.go --\n"+strings.Replace(charge, "/charges", `/charges/\x1b[2J\a\u009b\u202e\u2028\n::error::##[error]`, 1))
	outcomes := []outcome{p.vet("."), p.lint("-summary=summary"), p.lint("baseline"), p.lint("-fix", "-format=github")}
	p.write("a.go", strings.Replace(charge, "/charges", `/charges/\x1b[2J\a\u009b\u202e\u2028\n::error::##[error]`, 1))
	for _, format := range []string{"json", "sarif", "github", "gitlab"} {
		outcomes = append(outcomes, p.lint("-format", format))
	}
	for _, format := range []string{"text", "json", "markdown"} {
		outcomes = append(outcomes, p.lint("sites", "-format", format))
	}
	for _, o := range outcomes {
		out := o.says("harge").stdout + o.stderr + p.read("summary")
		if strings.ContainsAny(out, steering) || strings.Contains(out, "\n::error::") || strings.Contains(out, "##[") {
			t.Errorf("%q", o)
		}
	}
}

// poster returns a package whose helper, with its loop on line 9, repeats any request after a failure.
func poster(pkg string) string {
	return header(pkg) + `import (
	"net/http"
	"time"
)

func Do(method, url string) (resp *http.Response, err error) {
	for range 3 {
		req, _ := http.NewRequest(method, url, nil)
		if resp, err = http.DefaultClient.Do(req); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
`
}

// posts returns a function, of four lines, that sends a POST through a helper on its second.
func posts(name, helper, path string) string {
	return "func " + name + "() {\n\t_, _ = " + helper + "(\"POST\", \"https://shop.example/" + path + "\")\n}\n\n"
}

func TestOneCauseOneFinding(t *testing.T) {
	needProcesses(t)
	calls := func(helper string) string {
		return posts("Note", helper, "notes") + posts("Pay", helper, "charges") + posts("Ask", helper, "tickets")
	}
	p := newModule(t, "-- .retrylint.yml --\nrules: {blindretry: false}\n-- api/do.go --\n"+poster("api")+"-- api/calls.go --\n"+header("api")+calls("Do")+
		"-- app/app.go --\npackage app\nimport \"example.com/m/api\"\n"+calls("api.Do"))
	for _, o := range []outcome{p.lint("./api"), p.vet("./api")} {
		o.finds("api/do.go:9 unkeyedwrite").says("unkeyedwrite: error: ", "3 calls through Do", "api/calls.go:4:", "api/calls.go:8:", "api/calls.go:12:")
	}
	alone, vetted := vetFindings(p.lint("-json", "./...")), vetFindings(p.vet("-json", "./..."))
	if len(alone) != 2 || !strings.Contains(alone[0], "do.go:8:") || !slices.Equal(alone, vetted) {
		t.Errorf("the command finds %q, and go vet %q", alone, vetted)
	}

	// The gate, baselines and ignore comments count each call.
	p.write("known", p.lint("baseline").stdout)
	p.commit()
	p.write("api/more.go", header("api")+posts("Book", "Do", "bookings"))
	p.lint("-baseline", "known").exits(1).finds("api/more.go:4 unkeyedwrite")
	p.lint("-new-from-rev", "HEAD").exits(1).finds("api/more.go:4 unkeyedwrite")
	p.git("clean", "-qf")
	p.write("api/calls.go", "package api\n//retrylint:ignore unkeyedwrite a second note is harmless\n"+calls("Do"))
	p.lint("./api").finds("api/calls.go:8 unkeyedwrite", "api/calls.go:12 unkeyedwrite")
}
