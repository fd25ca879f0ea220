package source_test

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/code/source"
)

// declarations lists the nodes of a file that lie outside the bodies of its functions, with their lines.
// It also counts the statements in those bodies.
func declarations(t *testing.T, name string, text []byte) (nodes []string, statements int) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	nodes = append(nodes, file.GoVersion)
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			statements += len(fn.Body.List)
			fn.Body.List = nil
		}
	}
	for n := range ast.Preorder(file) {
		nodes = append(nodes, fmt.Sprintf("%T %d", n, fset.PositionFor(n.Pos(), false).Line))
		if literal, ok := n.(*ast.BasicLit); ok {
			nodes = append(nodes, literal.Value)
		}
	}
	return nodes, statements
}

func checkOutline(t *testing.T, name string, text []byte) {
	t.Helper()
	outline := source.Outline(text, "", func([]byte) bool { return false })
	want, _ := declarations(t, name, text)
	got, left := declarations(t, name, outline)
	if !slices.Equal(got, want) || left > 0 && !bytes.Contains(text, []byte("*/ {")) {
		t.Errorf("the outline of %s has other declarations, or %d statements:\n%s", name, left, outline)
	}
}

const awkward = `//go:build go1.21

/* } */ package p // {

const quote, brace = '\'', "\"{\\" /*/ */

func a() struct{ x int } { return struct{ x int }{'}'} }
func b[T interface{ ~int }](f func() struct{}) interface {
	M() // }
} {
	_ = ` + "`}\\`" + ` /* } */ / 2
	return nil
}
func assembly()
var table = map[string]func(){"// not a comment": func() { println() }}
func assembly2(); type pair struct{ a, b int }
func (pair) c() (_ struct /* */ {}) { return /*
*/ }
`

func TestOutlineKeepsTheDeclarations(t *testing.T) {
	checkOutline(t, "awkward.go", []byte(awkward))
	checkOutline(t, "windows.go", []byte("\ufeff"+strings.ReplaceAll(awkward, "\n", "\r\n")))
	for _, dir := range []string{"go/parser", "go/scanner", "net/http", "reflect", "runtime", "text/template"} {
		names, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", dir, "*.go"))
		if len(names) == 0 {
			t.Fatalf("%s has no files", dir)
		}
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			checkOutline(t, name, text)
		}
	}
}

func TestOutlineKeepsTheBodiesThatAreRead(t *testing.T) {
	text := []byte("package p\n\nfunc WithRetry(f func()) { f() }\n\nfunc Other(f func()) { f() }\n")
	for name, want := range map[string]int{"p": 1, "backoff": 2} {
		if got := bytes.Count(source.Outline(text, "", source.MayRead(name)), []byte("{ f() }")); got != want {
			t.Errorf("the outline of package %s has %d bodies, want %d", name, got, want)
		}
	}
}

func TestOutlineOfAFileThatIsCutShort(t *testing.T) {
	for n := range len(awkward) {
		text := []byte(awkward[:n])
		outline := source.Outline(text, "", func([]byte) bool { return false })
		if bytes.Count(outline, []byte("\n")) != bytes.Count(text, []byte("\n")) {
			t.Errorf("the outline of %q is %q", text, outline)
		}
	}
}
