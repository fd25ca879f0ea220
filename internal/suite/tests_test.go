package suite

import (
	"go/parser"
	"go/token"
	"testing"
)

func TestWhichImportsOfTestingMakeATest(t *testing.T) {
	for code, want := range map[string]bool{
		`import "testing"; var live = !testing.Testing()`:                 false,
		`import check "testing"; var live = !check.Testing()`:             false,
		`import . "testing"; var live = !Testing()`:                       false,
		`import _ "testing"`:                                              false,
		`import "testing"; func help(t *testing.T) { testing.Testing() }`: true,
		`import check "testing"; func help(t check.TB) {}`:                true,
		`import . "testing"; func help(t *T) {}`:                          true,
		`import _ "github.com/onsi/gomega/gexec"`:                         true,
	} {
		tree, err := parser.ParseFile(token.NewFileSet(), "a.go", "package a; "+code, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := importsTesting(tree); got != want {
			t.Errorf("%s: test code = %t, want %t", code, got, want)
		}
	}
}
