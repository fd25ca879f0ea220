package attempt

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

var imports = importer.Default()

// retryOf returns the retry that is the last of some statements: a loop, or the call of a helper.
func retryOf(t *testing.T, stmts string) *Retry {
	t.Helper()
	source := "package p\n\nimport \"time\"\n\nfunc helper(...any) {}\n\nfunc f(n int, d time.Duration) {\n" + stmts + "\n}\n"
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
	pkg, err := (&types.Config{Importer: imports}).Check("p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatal(err)
	}
	pass := &analysis.Pass{
		Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info,
		ReadFile: func(string) ([]byte, error) { return []byte(source), nil },
	}
	body := file.Decls[2].(*ast.FuncDecl).Body.List
	s := &site.Site{Form: site.Loop, Stmt: body[len(body)-1]}
	if call, ok := s.Stmt.(*ast.ExprStmt); ok {
		s.Form, s.Stmt = site.Helper, call.X
	}
	return Of(edit.New(pass, s.Stmt.Pos()), s)
}

func TestOperation(t *testing.T) {
	for stmts, want := range map[string]bool{
		"helper(func() error { return nil })":                              true,
		"op := func() error { return nil }; helper(3, op)":                 true,
		"helper(func(*int) {})":                                            false,
		"helper(func() error { return nil }, func() error { return nil })": false,
	} {
		if got := retryOf(t, stmts).Op != nil; got != want {
			t.Errorf("%s: has an operation: %t", stmts, got)
		}
	}
}

func TestCounter(t *testing.T) {
	for stmts, want := range map[string]string{
		"for i := 1; ; i++ {}":        "i from 1",
		"try := 0; for ; ; try++ {}":  "try from 0",
		"for i := n; ; i++ {}":        "",
		"for i := 3; ; i-- {}":        "",
		"for i := 0; ; i++ { i = 0 }": "",
		"for ; ; n++ {}":              "",
	} {
		got := ""
		if v, first := retryOf(t, stmts).Counter(); v != nil {
			got = fmt.Sprint(v.Name(), " from ", first)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", stmts, got, want)
		}
	}
}

func TestANameAloneMakesNoLogger(t *testing.T) {
	for stmts, want := range map[string]bool{
		"var warnf func(string, ...any); warnf(``)":              true,
		"var login func(...string); login(``)":                   false,
		"var logOut func(string); logOut(``)":                    false,
		"var printLabels func(...string) error; printLabels(``)": false,
	} {
		if r := retryOf(t, stmts); r.Logs(r.Call) != want {
			t.Errorf("%s: Logs = %v, want %v", stmts, !want, want)
		}
	}
}
