package vet

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

const dependency = `package p

import (
	"errors"
	pretty "fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"
)

func Wait(d time.Duration) { time.Sleep(d); println("spare") }

func shadows(errors struct{ New int }) int { return errors.New }

func Fail() error { return errors.New("kept for its import") }

func FailAtLength() error {
	return errors.New("spare, since a shorter body has the import")
}

func Parse(text string) any { url, _ := url.Parse(text); return url.Host }

var Upper = func(text string) string { return strings.ToUpper(text) }

func Retry(op func() error) error {
	pretty.Println("kept for the model")
	return op()
}

func Last[T any](items []T) (last struct{ Item T }) {
	last.Item = items[len(items)-1] // spare
	return
}

var (
	Names = []string{
		"spare",
	}
	Days = [...]string{"kept for its length"}
	Base = &url.URL{Path: "spare"}
	Sizes = map[string]int{"kept for its import": utf8.UTFMax}
	_ [len(Days) - 1]int
)

const End = 0
`

func TestAnAbridgedFileCompilesAndKeepsItsLines(t *testing.T) {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", nil)}
	for name, test := range map[string]struct {
		text  string
		spare bool // the spare bodies stay
	}{
		"plain":             {text: dependency},
		"BOM and CRLF":      {text: "\ufeff" + strings.ReplaceAll(dependency, "\n", "\r\n")},
		"with a dot import": {strings.NewReplacer(`pretty "`, `. "`, "pretty.", "").Replace(dependency), true},
	} {
		short := string(abridged("/p.go", []byte(test.text)))
		if strings.Count(short, "kept") != 4 || strings.Contains(short, "spare") != test.spare {
			t.Errorf("%s: the wrong bodies are left:\n%s", name, short)
		}
		file, err := parser.ParseFile(fset, "copy.go", short, 0)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		pkg, err := config.Check("p", fset, []*ast.File{file}, nil)
		if err != nil {
			t.Fatalf("%s: %v in\n%s", name, err, short)
		}
		if at := fset.Position(pkg.Scope().Lookup("End").Pos()); !strings.HasSuffix(at.Filename, "p.go") || at.Line != strings.Count(dependency, "\n") {
			t.Errorf("%s: the last line is at %v", name, at)
		}
	}
}
