package vet

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"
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

func Fail() error { return errors.New("spare") }

func FailAtLength() error {
	return errors.New("spare")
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
	Sizes = map[string]int{"spare": utf8.UTFMax}
	_ [len(Days) - 1]int
	Host = sibling.Host
)

const End = 0
`

const sibling = "package p; import \"net/url\"; var sibling url.URL"

func TestAnAbridgedFileCompilesAndKeepsItsLines(t *testing.T) {
	fset := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", nil)}
	const all = "errors fmt net/url strings time unicode/utf8"
	for name, test := range map[string]struct {
		text    string
		kept    int
		spare   bool // the spare bodies stay
		imports string
	}{
		"plain":             {dependency, 2, false, all},
		"BOM and CRLF":      {"\ufeff" + strings.ReplaceAll(dependency, "\n", "\r\n"), 2, false, all},
		"with a dot import": {strings.NewReplacer(`pretty "`, `. "`, "pretty.", "").Replace(dependency), 2, true, all},
		"with a directive":  {dependency + "//retrylint:write", 2, true, all},
		"with nothing read": {strings.ReplaceAll(dependency, "Retry", "Run"), 1, false, "net/url strings time"},
	} {
		short, imports := abridged([][]byte{[]byte(test.text), []byte(sibling)})
		if text := string(short[0]); strings.Count(text, "kept") != test.kept || strings.Contains(text, "spare") != test.spare {
			t.Errorf("%s: the wrong bodies are left:\n%s", name, text)
		}
		if got := strings.Join(slices.Sorted(maps.Keys(imports)), " "); got != test.imports {
			t.Errorf("%s: it imports %s, want %s", name, got, test.imports)
		}
		var files []*ast.File
		for _, text := range short {
			file, err := parser.ParseFile(fset, "p.go", text, 0)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			files = append(files, file)
		}
		pkg, err := config.Check("p", fset, files, nil)
		if err != nil {
			t.Fatalf("%s: %v in\n%s", name, err, short[0])
		}
		if at := fset.Position(pkg.Scope().Lookup("End").Pos()); at.Line != strings.Count(dependency, "\n") {
			t.Errorf("%s: the last line is at %v", name, at)
		}
	}
}

func TestAnImportIsDroppedOnlyIfEveryQualifierIsExplained(t *testing.T) {
	for _, test := range []struct {
		paths, qualifier string
		unused           int // or -1 if the file must stay as it is
	}{
		{"math/rand/v2 time", "rand", 1},
		{"gopkg.in/yaml.v3 example.com/x", "yaml", 1},
		{"example.com/go-redis/v9 example.com/x", "redis", 1},
		{"example.com/nats.go example.com/x", "nats", 1},
		{"example.com/api/core/v1 example.com/core", "v1", 1},
		{"example.com/api/core/v1 example.com/core", "core", -1},
		{"example.com/json-iterator/go example.com/x", "jsoniter", -1},
	} {
		file := &ast.File{}
		for path := range strings.FieldsSeq(test.paths) {
			file.Imports = append(file.Imports, &ast.ImportSpec{Path: &ast.BasicLit{Value: strconv.Quote(path)}})
		}
		unused, ok := unusedImports(file, map[string]bool{test.qualifier: true})
		if ok != (test.unused >= 0) || ok && (len(unused) != test.unused || unused[0] != file.Imports[1]) {
			t.Errorf("%s among %s leaves %d imports unused, %t", test.qualifier, test.paths, len(unused), ok)
		}
	}
}
