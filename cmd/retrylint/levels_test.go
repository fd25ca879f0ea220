package main

import (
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

	p.vet("./mild").exits(1).says("mild/a.go:4:2: blindretry: ")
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
