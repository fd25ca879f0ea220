package edit_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
)

var (
	fset    = token.NewFileSet()
	imports = importer.ForCompiler(fset, "gc", nil)
)

// withStandIn also serves a github.com/pkg/errors that has an As.
type withStandIn struct{ types.Importer }

func (imp withStandIn) Import(path string) (*types.Package, error) {
	if path != "github.com/pkg/errors" {
		return imp.Importer.Import(path)
	}
	pkg := types.NewPackage(path, "errors")
	pkg.Scope().Insert(types.NewFunc(token.NoPos, pkg, "As", types.NewSignatureType(nil, nil, nil, nil, nil, false)))
	pkg.MarkComplete()
	return pkg, nil
}

func load(t *testing.T, src string) *analysis.Pass {
	t.Helper()
	file, err := parser.ParseFile(fset, "p.go", src, parser.ParseComments)
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
	}
	pkg, err := (&types.Config{Importer: withStandIn{imports}}).Check("example.com/p", fset, []*ast.File{file}, info)
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	return &analysis.Pass{Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info, ReadFile: func(string) ([]byte, error) { return []byte(src), nil }}
}

// apply makes a fix at the statement println(1), and returns the source, which compiles, or "" if there is no fix.
func apply(t *testing.T, src string, change func(*edit.Fix, ast.Stmt)) string {
	t.Helper()
	pass := load(t, src)
	base := pass.Files[0].FileStart
	pos := base + token.Pos(strings.Index(src, "println(1)"))
	f := edit.New(pass, pos)
	change(f, edit.Enclosing[ast.Stmt](f, pos))
	fixes := f.Done("Change it")
	if fixes == nil {
		return ""
	}
	for _, e := range slices.Backward(fixes[0].Edits) {
		src = src[:e.Pos-base] + string(e.NewText) + src[e.End-base:]
	}
	load(t, src)
	return src
}

func useErrors(f *edit.Fix, stmt ast.Stmt) { f.Replace(stmt, f.Sprintf("_ = $errors.ErrUnsupported")) }

func TestImports(t *testing.T) {
	for name, c := range map[string]struct{ head, more, want, use string }{
		"none":     {"", "", "\nimport (\n\t\"errors\"\n)\n", "errors."},
		"single":   {"\nimport \"io\" // why\n", "io.EOF", "\nimport (\n\t\"errors\"\n\"io\" // why\n)\n", "errors."},
		"in order": {"\nimport (\n\t\"bufio\"\n\t\"io\"\n)\n", "bufio.ErrTooLong, io.EOF", "\nimport (\n\t\"bufio\"\n\t\"errors\"\n\t\"io\"\n)\n", "errors."},
		"renamed":  {"\nimport e \"errors\"\n", "e.New", "\nimport e \"errors\"\n", "e."},
		"dot":      {"\nimport . \"errors\"\n", "New", "\nimport . \"errors\"\n", ""},
		"taken":    {"\nimport (\n\terrors \"io\"\n)\n", "errors.EOF", "\nimport (\n\tstderrors \"errors\"\n\terrors \"io\"\n)\n", "stderrors."},
	} {
		t.Run(name, func(t *testing.T) {
			body := "\nvar _ = []any{" + c.more + "}\n\nfunc f() {\n\tprintln(1)\n}\n"
			want := "package p\n" + c.want + strings.Replace(body, "println(1)", "_ = "+c.use+"ErrUnsupported", 1)
			for _, newline := range []string{"\n", "\r\n"} {
				saved := strings.NewReplacer("\n", newline)
				if got := apply(t, "\ufeff"+saved.Replace("package p\n"+c.head+body), useErrors); got != "\ufeff"+saved.Replace(want) {
					t.Errorf("got  %q\nwant %q", got, saved.Replace(want))
				}
			}
		})
	}
}

func TestStandInForErrorsIsUsed(t *testing.T) {
	const src = "package p\n\nimport \"github.com/pkg/errors\"\n\nvar _ = errors.As\n\nfunc f() {\n\tprintln(1)\n}\n"
	got := apply(t, src, func(f *edit.Fix, stmt ast.Stmt) { f.Replace(stmt, f.Sprintf("_ = $errors.As")) })
	if want := strings.Replace(src, "println(1)", "_ = errors.As", 1); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestImportsStayInOrderInAMixedGroup(t *testing.T) {
	const src = "package p\n\nimport (\n\t\"bufio\"\n\t\"github.com/pkg/errors\"\n\t\"time\"\n)\n\nvar _, _, _ = bufio.ErrTooLong, errors.As, time.Now\n\nfunc f() {\n\tprintln(1)\n}\n"
	got := apply(t, src, func(f *edit.Fix, stmt ast.Stmt) {
		f.Replace(stmt, f.Sprintf("println(${net/http}.StatusOK, $math.Pi)"))
	})
	if want := "\t\"github.com/pkg/errors\"\n\t\"math\"\n\t\"net/http\"\n\t\"time\"\n"; !strings.Contains(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestImportThatLosesItsLastUseGoes(t *testing.T) {
	got := apply(t, "package p\n\nimport (\n\t\"io\"\n)\n\nfunc f() {\n\tprintln(1)\n\t_ = io.EOF\n}\n", func(f *edit.Fix, stmt ast.Stmt) {
		_, after := f.Siblings(stmt)
		f.Delete(after[0])
	})
	if got == "" || strings.Contains(got, "io") {
		t.Errorf("got %q", got)
	}
}

func TestStatementsKeepCommentsAndLabels(t *testing.T) {
	const src = "package p\n\nfunc f() {\n\t// Above.\nagain:\n\tprintln(1) // Beside.\n\tgoto again\n}\n"
	got := apply(t, src, func(f *edit.Fix, stmt ast.Stmt) {
		f.Before(stmt, edit.Block("if true", "println(0)"))
		f.After(stmt, "println(2)")
	})
	want := "package p\n\nfunc f() {\n\tif true {\n\t\tprintln(0)\n\t}\n\t// Above.\nagain:\n\tprintln(1) // Beside.\n\tprintln(2)\n\tgoto again\n}\n"
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if got := apply(t, src, func(f *edit.Fix, stmt ast.Stmt) { f.Replace(f.Func(stmt.Pos()).Body, "{}") }); got != "" {
		t.Errorf("a fix that loses comments was made: %q", got)
	}
}

func TestNamesAreFree(t *testing.T) {
	apply(t, "package p\n\nvar limit int\n\nfunc f(key struct{ most int }) {\n\tprintln(1)\n\tkey2 := key.most\n\t_ = key2\n}\n", func(f *edit.Fix, _ ast.Stmt) {
		got := []string{f.Name("key"), f.Name("limit", "most"), f.Name("most"), f.Name("len")}
		if want := []string{"key3", "most", "most2", "len2"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestReturnGivesZeroValues(t *testing.T) {
	const src = "package p\n\nimport clock \"time\"\n\nfunc f[T any](err error) (T, clock.Time, clock.Month, string, []T, error) {\n\tprintln(1)\n\tpanic(err)\n}\n"
	got := apply(t, src, func(f *edit.Fix, stmt ast.Stmt) { f.Replace(stmt, f.Return(stmt.Pos(), "err")) })
	if !strings.Contains(got, `return *new(T), clock.Time{}, 0, "", nil, err`) {
		t.Errorf("got %q", got)
	}
}

func TestHelperIsAddedOnce(t *testing.T) {
	call := func(f *edit.Fix, stmt ast.Stmt) {
		f.After(stmt, f.Helper("rest", "// rest waits.\nfunc rest() { $time.Sleep(1) }")+"()")
	}
	for declared, want := range map[string]string{"": "rest", "\nvar rest int\n": "rest2"} {
		got := apply(t, apply(t, "package p\n"+declared+"\nfunc f() {\n\tprintln(1)\n}\n", call), call)
		if strings.Count(got, "\t"+want+"()\n") != 2 || strings.Count(got, " waits.\nfunc ") != 1 || !strings.Contains(got, "// "+want+" waits.") {
			t.Errorf("got %q", got)
		}
	}
}

func TestLeftOutFilesComeFromTheDriver(t *testing.T) {
	const src = "package p\n\nfunc f() { println(1) }\n"
	for other, want := range map[string]string{
		"package p\nfunc helper() {}":            "helper2",
		"package p\nfunc g() { var helper int }": "helper",
		"package p_test\nfunc helper() {}":       "helper",
	} {
		pass := load(t, src)
		pass.IgnoredFiles = []string{"other_test.go"}
		pass.ReadFile = func(name string) ([]byte, error) {
			return []byte(map[string]string{"p.go": src, "other_test.go": other}[name]), nil
		}
		if got := edit.New(pass, pass.Files[0].Decls[0].Pos()).Helper("helper", "func helper() {}"); got != want {
			t.Errorf("beside %q the helper is named %s, want %s", other, got, want)
		}
	}
}
