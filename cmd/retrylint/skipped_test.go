package main

import (
	"strings"
	"testing"
)

func (o outcome) warnsOfNothing() outcome {
	o.Helper()
	if strings.Contains(o.stderr, "retrylint: warning") {
		o.Errorf("want no warning, but %v", o)
	}
	return o
}

func TestWhatIsNotAnalyzedIsTold(t *testing.T) {
	t.Parallel()
	p := newModule(t, `
-- .retrylint.yml --
writes:
  - func: m.Book
-- a.go --
package m

func Book() error { return nil }
-- native.go --
package m

import "C"
-- native_plan9.go --
package m

import "C"
-- only/only.go --
package only

import "C"
`).with("CGO_ENABLED=0")
	const name = ".retrylint.yml:2: m.Book matches nothing, so its entry has no effect; did you mean example.com/m.Book?"
	for _, format := range []string{"text", "json"} {
		p.lint("-format", format).exits(0).says(name, "leaves out ./native.go and ./only/only.go;")
	}
	for _, format := range []string{"sarif", "github"} {
		if o := p.lint("-format", format).exits(0); !strings.Contains(o.stdout, name) || !strings.Contains(o.stdout, "cgo is off") {
			t.Errorf("want the warnings in the report, but %v", o)
		}
	}
	for range 2 { // go vet does not cache standard error
		if o := p.vet("./...").exits(0).says(name, "leaves out native.go"); strings.Contains(o.stderr, "plan9") {
			t.Errorf("want no word of a file for another system, but %v", o)
		}
	}
}
