package apply

import (
	"bytes"
	"go/ast"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/txtar"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/suite"
)

// scripted is a judge whose fixes the test's own source dictates, wrong ones too, which no real rule
// offers on purpose. The call print("A", "B", "C") is a finding. Its fix puts A
// in its place, B at the end of the file, and C after the package clause.
func scripted(pass *analysis.Pass) (any, error) {
	var findings []suite.Finding
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			if name, ok := call.Fun.(*ast.Ident); !ok || name.Name != "print" {
				continue
			}
			edits := []analysis.TextEdit{{Pos: call.Pos(), End: call.End()}, {Pos: file.FileEnd}, {Pos: file.Name.End()}}[:len(call.Args)]
			for i, arg := range call.Args {
				text, err := strconv.Unquote(arg.(*ast.BasicLit).Value)
				if err != nil {
					return nil, err
				}
				edits[i].NewText = []byte(text)
			}
			findings = append(findings, fixable(call.Pos(), string(edits[0].NewText), edits...))
		}
	}
	return findings, nil
}

func fixable(pos token.Pos, message string, edits ...analysis.TextEdit) suite.Finding {
	f := suite.Finding{Rule: "blindretry"}
	f.Pos, f.Message, f.SuggestedFixes = pos, message, []analysis.SuggestedFix{{TextEdits: edits}}
	f.Fixes = []edit.Proposal{{Edits: edits}}
	return f
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func module(t *testing.T, archive string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule example.com/m\n\ngo 1.26\n" + archive)))
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	return dir
}

func makePlan(t *testing.T, dir string) (*Plan, error) {
	t.Helper()
	listing, err := load.Query{Dir: dir, Patterns: []string{"./..."}}.List(t.Context())
	must(t, err)
	s := suite.New(func() suite.Settings { return suite.Settings{AllFixes: true} })
	s.Judge.Run = scripted
	return Make(t.Context(), listing.Check(), s, func(all []finding.Finding) ([]finding.Finding, error) { return all, nil })
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	must(t, err)
	return string(text)
}

func TestRounds(t *testing.T) {
	for name, test := range map[string]struct{ before, others, after, refusal string }{
		"a fix that uncovers another": {
			before: "func f() { print(`print(\"println(1)\")`) }\n",
			after:  "func f() { println(1) }\n",
		},
		"a helper that two fixes need": {
			before: "func f() { print(`h()`, `func h() {}`) }\nfunc g() { print(`h()`, `func h() {}`) }\n",
			after:  "func f() { h() }\nfunc g() { h() }\nfunc h() {}\n",
		},
		"an import that was not loaded": {
			before: "func f() { print(`_ = bits.Len(1)`, ``, `;import \"math/bits\"`) }\n",
			after:  "import \"math/bits\"\n\nfunc f() { _ = bits.Len(1) }\n",
		},
		"a fix that does not compile, beside one that does": {
			before:  "func f() { print(`missing()`) }\nfunc g() { print(`f()`) }\n",
			after:   "func f() { print(`missing()`) }\nfunc g() { f() }\n",
			refusal: "undefined: missing",
		},
		"a fix that does not parse": {before: "func f() { print(`(`) }\n", refusal: "would not compile"},
		"an import cycle": {
			before:  "func f() { print(`b.F()`, ``, `;import \"example.com/m/b\"`) }\n",
			others:  "-- b/b.go --\npackage b\n\nimport _ \"example.com/m\"\n\nfunc F() {}\n",
			refusal: "could not import example.com/m/b",
		},
		"imports out of order, and code that gofmt would rewrite": {
			before: "import (\n\t\"os\"\n\t\"io\"\n)\n\nfunc g() (int) {\n    return 1\n}\n\nfunc f() {\n\tprint(`println( io.EOF,os.Args )`)\n\t_, _ = io.EOF, os.Args\n}\n",
			after:  "import (\n\t\"os\"\n\t\"io\"\n)\n\nfunc g() (int) {\n    return 1\n}\n\nfunc f() {\n\tprintln(io.EOF, os.Args)\n\t_, _ = io.EOF, os.Args\n}\n",
		},
		"layout that gofmt would change elsewhere": {
			before: "var x   =   1\n\n// f is fixed.\nfunc f() { print(`println( x )`) }\n",
			after:  "var x   =   1\n\n// f is fixed.\nfunc f() { println(x) }\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const head = "package m\n\n"
			dir := module(t, "-- a.go --\n"+head+test.before+test.others)
			plan, err := makePlan(t, dir)
			must(t, err)
			must(t, plan.Write())
			if test.after == "" {
				test.after = test.before
			}
			if got := read(t, filepath.Join(dir, "a.go")); got != head+test.after {
				t.Errorf("got\n%s\nwant\n%s", got, head+test.after)
			}
			var refusals string
			for _, refusal := range plan.Refused {
				refusals += refusal.Why
			}
			if !strings.Contains(refusals, test.refusal) || test.refusal == "" && refusals != "" {
				t.Errorf("refused with %q, want %q", refusals, test.refusal)
			}
		})
	}
}

func TestFixThatLeavesItsFindingIsRefused(t *testing.T) {
	dir := module(t, "-- a.go --\npackage m\n\nfunc f() { print(`x`) }\n")
	listing, err := load.Query{Dir: dir, Patterns: []string{"."}}.List(t.Context())
	must(t, err)
	s := suite.New(func() suite.Settings { return suite.Settings{AllFixes: true} })
	s.Judge.Run = func(pass *analysis.Pass) (any, error) {
		comment := analysis.TextEdit{Pos: pass.Files[0].FileEnd, NewText: []byte("// TODO\n")}
		return []suite.Finding{fixable(pass.Files[0].Decls[0].Pos(), "", comment)}, nil
	}
	plan, err := Make(t.Context(), listing.Check(), s, func(all []finding.Finding) ([]finding.Finding, error) { return all, nil })
	must(t, err)
	if len(plan.Changes) != 0 || len(plan.Refused) != 1 || len(plan.Left.Findings) != 1 {
		t.Errorf("got %+v, want one refusal and no change", plan)
	}
}

func TestFixThatBreaksAnImporterWritesNothing(t *testing.T) {
	dir := module(t, `-- a.go --
package m

type T struct{}

func f() { print("println()", "func (T) M() {}") }
-- b/b.go --
package b

import "example.com/m"

type U struct{}

func (U) M() {}

var _ = struct {
	m.T
	U
}.M
`)
	if _, err := makePlan(t, dir); err == nil || !strings.Contains(err.Error(), "would break example.com/m/b") {
		t.Errorf("got %v", err)
	}
}

func TestFileKeepsItsForm(t *testing.T) {
	const before, after = "package m\n\nfunc f() {\n\tprint(\"println(1)\\nprintln(2)\")\n}\n", "package m\n\nfunc f() {\n\tprintln(1)\n\tprintln(2)\n}\n"
	for name, save := range map[string]func(string) string{
		"plain":            func(text string) string { return text },
		"crlf":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"byte order mark":  func(text string) string { return byteOrderMark + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text+"\n// End.\n", "\n") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := module(t, "")
			file := filepath.Join(dir, "an é file.go")
			must(t, os.WriteFile(file, []byte(save(before)), 0o600))
			must(t, os.Chmod(file, 0o751))
			plan, err := makePlan(t, dir)
			must(t, err)

			var patch bytes.Buffer
			must(t, plan.Diff(&patch, dir))
			other := t.TempDir()
			must(t, os.CopyFS(other, os.DirFS(dir)))
			gitApply := exec.Command("git", "apply")
			gitApply.Dir, gitApply.Stdin = other, &patch
			if out, err := gitApply.CombinedOutput(); err != nil {
				t.Fatalf("git apply: %v\n%s", err, out)
			}

			must(t, plan.Write())
			for _, dir := range []string{dir, other} {
				if got := read(t, filepath.Join(dir, filepath.Base(file))); got != save(after) {
					t.Errorf("got %q, want %q", got, save(after))
				}
			}
			info, err := os.Stat(file)
			must(t, err)
			if info.Mode().Perm() != 0o751 {
				t.Errorf("the mode became %v", info.Mode())
			}
		})
	}
}

func TestLinkStaysALink(t *testing.T) {
	dir := module(t, "-- a.txt --\npackage m\n\nfunc f() { print(`println()`) }\n")
	must(t, os.Symlink("a.txt", filepath.Join(dir, "a.go")))
	plan, err := makePlan(t, dir)
	must(t, err)
	must(t, plan.Write())
	if got := read(t, filepath.Join(dir, "a.txt")); !strings.Contains(got, "{ println() }") {
		t.Errorf("the link's target holds %q", got)
	}
}

func TestNothingIsWrittenUnlessEverythingCanBe(t *testing.T) {
	const a = "package m\n\nfunc f() { print(`println()`) }\n"
	for want, spoil := range map[string]func(name string) error{
		"b.go changed":      func(name string) error { return os.WriteFile(name, []byte("package m\n"), 0o666) },
		"b.go is read-only": func(name string) error { return os.Chmod(name, 0o444) },
	} {
		dir := module(t, "-- a.go --\n"+a+"-- b.go --\npackage m\n\nfunc g() { print(`println()`) }\n")
		plan, err := makePlan(t, dir)
		must(t, err)
		must(t, spoil(filepath.Join(dir, "b.go")))
		if err := plan.Write(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		entries, err := os.ReadDir(dir)
		must(t, err)
		if got := read(t, filepath.Join(dir, "a.go")); got != a || len(entries) != 3 {
			t.Errorf("a.go holds %q, and the directory %v", got, entries)
		}
	}
}

func TestModuleCacheIsLeftAlone(t *testing.T) {
	dir := module(t, "-- a.go --\npackage m\n\nfunc f() { print(`println()`) }\n")
	t.Setenv("GOMODCACHE", filepath.Dir(dir))
	plan, err := makePlan(t, dir)
	must(t, err)
	if len(plan.Changes) != 0 || len(plan.Left.Findings) != 1 {
		t.Errorf("got %+v, want the finding and no change", plan)
	}
}

func TestFileInTwoPackagesIsFixedOnceForBoth(t *testing.T) {
	const before = "package m\n\nfunc f() { print(`h()`, `func h() {}`) }\n"
	for other, fixed := range map[string]bool{"var g int": true, "var h int": false} {
		dir := module(t, "-- a/a.go --\n"+before+"-- b/other.go --\npackage m\n\n"+other+"\n")
		must(t, os.Symlink("../a/a.go", filepath.Join(dir, "b", "a.go")))
		plan, err := makePlan(t, dir)
		must(t, err)
		must(t, plan.Write())
		if got := read(t, filepath.Join(dir, "a", "a.go")); (got != before) != fixed || len(plan.Changes) > 1 || plan.Left.Failed() {
			t.Errorf("beside %q: %d changes leave\n%s", other, len(plan.Changes), got)
		}
	}
}

func TestInterruptLeavesNothingBehind(t *testing.T) {
	const a = "package m\n\nfunc f() { print(`println()`) }\n"
	dir := module(t, "-- a.go --\n"+a)
	plan, err := makePlan(t, dir)
	must(t, err)
	interrupts := make(chan os.Signal, 1)
	interrupts <- os.Interrupt
	if err := plan.write(interrupts); err == nil {
		t.Error("an interrupted run succeeds")
	}
	entries, err := os.ReadDir(dir)
	must(t, err)
	if got := read(t, filepath.Join(dir, "a.go")); got != a || len(entries) != 2 {
		t.Errorf("a.go holds %q, and the directory %v", got, entries)
	}
}

func TestStatusIsKeptUpstreamOnlyIfThatCuresAFinding(t *testing.T) {
	const archive = `-- pier/pier.go --
package pier

import (
	"fmt"
	"net/http"
)

type Clerk interface{ Ask(url string) error }

type Web struct{}

func (Web) Ask(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("pier said %s", resp.Status)
	}
	return nil
}
-- a.go --
package m

import (
	"time"

	"example.com/m/pier"
)

func again(op func() error) (err error) {
	for n := range 5 {
		if err = op(); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

var _ pier.Clerk
`
	const loop = `
func ask(clerk pier.Clerk) (err error) {
	for n := range 5 {
		if err = clerk.Ask("a"); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
`
	for name, test := range map[string]struct {
		more    string
		changes int
	}{
		"a loop":                       {loop, 2},
		"a call that is followed":      {strings.Replace(loop, "pier.Clerk", "pier.Web", 1), 2},
		"an excluded package":          {loop + "-- .retrylint.yml --\nexclude: [pier]\n", 0},
		"a helper with no way to stop": {"func ask(clerk pier.Clerk) error { return again(func() error { return clerk.Ask(\"a\") }) }\n", 0},
	} {
		listing, err := load.Query{Dir: module(t, archive+test.more), Patterns: []string{"./..."}}.List(t.Context())
		must(t, err)
		s := suite.New(func() suite.Settings { return suite.Settings{AllFixes: true} })
		plan, err := Make(t.Context(), listing.Check(), s, func(all []finding.Finding) ([]finding.Finding, error) { return all, nil })
		must(t, err)
		if len(plan.Changes) != test.changes || len(plan.Fixed) != test.changes/2 {
			t.Errorf("%s: fixed %d findings in %d files, want %d files", name, len(plan.Fixed), len(plan.Changes), test.changes)
		}
	}
}
