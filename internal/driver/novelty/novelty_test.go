package novelty_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/novelty"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/suite"
)

const (
	api = `-- api/api.go --
package api

type API interface {
	Fetch() error
	Browse() error
	Transfer(cents int) error
	Refund(cents int) error
}

func Transient(err error) bool { return err.Error() == "service unavailable" }
`
	get = `func Get(remote api.API) (err error) {
	for range 3 {
		if err = remote.Fetch(); err == nil {
			return nil
		}
		println("again")
	}
	return err
}
`
	pay = `func Pay(remote api.API) (err error) {
	for range 3 {
		if err = remote.Transfer(1); err != nil {
			continue
		}
		return nil
	}
	return err
}
`
)

// in returns a file that holds the declarations.
func in(name string, declarations ...string) string {
	return "-- " + name + " --\npackage " + filepath.Dir(name) + "\n\nimport \"example.com/m/api\"\n\nvar _ api.API\n\n" +
		strings.Join(declarations, "\n")
}

func edit(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func mended(code string) string {
	return edit(code, "err == nil {\n\t\t\treturn nil", "err == nil || !api.Transient(err) {\n\t\t\treturn err")
}

func TestNew(t *testing.T) {
	list := edit(get, "Get", "List")
	old := api + in("a/a.go", get)
	for name, test := range map[string]struct {
		base, head string
		want       string // the declaration and the rule of each new finding
	}{
		"reformatted":        {old, edit(old, "\t\tprintln(", "\t\t// Wait.\n\t\tprintln(\n", "\n", "\r\n"), ""},
		"edited":             {old, edit(old, "range 3", "range 4", `println("again")`, "for range 2 {\nprintln(1, 2, 3)\n}"), ""},
		"function renamed":   {old, edit(old, "Get", "Load"), ""},
		"made a method":      {old, edit(old, "func Get", "type T struct{}\n\nfunc (T) Get"), ""},
		"all renamed":        {old, edit(old, "Get", "Load", "Fetch", "Pull", "remote", "r", "err ", "e ", "err\n", "e\n", "err.", "e."), ""},
		"renamed and edited": {old, edit(old, "Get", "Load", `println("again")`, "println()\nprintln(\"again\")"), ""},
		"to another file":    {old, api + in("a/b.go", get), ""},
		"to a new package":   {old, api + in("b/b.go", get), ""},
		"to an old package":  {old + in("b/b.go"), api + in("a/a.go") + in("b/b.go", list), ""},
		"extracted":          {old, api + in("a/a.go", "func Get(remote api.API) error { return List(remote) }\n", list), ""},
		"operation wrapped":  {old, api + in("a/a.go", edit(get, "remote.Fetch()", "func() error { return remote.Fetch() }()")), ""},

		"copied":                    {old, api + in("a/a.go", list, get), "List blindretry"},
		"copied to another package": {old, old + in("b/b.go", list), "List blindretry"},
		"moved twice":               {old, api + in("b/b.go", get) + in("c/c.go", get), "Get blindretry"},
		"moved, renamed and copied": {old, edit(api+in("b/b.go", list, get), "Fetch", "Pull"), "List blindretry"},
		"copied, and then mended":   {old, api + in("a/a.go", mended(get), list), "List blindretry"},
		"one deleted, one broken":   {api + in("a/a.go", get, mended(list)), api + in("a/a.go", list), "List blindretry"},
		"another operation":         {old, edit(old, "remote.Fetch", "remote.Browse"), "Get blindretry"},
		"replaced by another":       {old, edit(old, "remote.Fetch", "remote.Browse", "Get", "List"), "List blindretry"},
		"classifier broken": {
			api + in("a/a.go", mended(get)),
			edit(api, `err.Error() == "service unavailable"`, "true") + in("a/a.go", mended(get)), "Get blindretry"},
		"ignore deleted": {api + in("a/a.go", "//retrylint:ignore blindretry for now", get), old, "Get blindretry"},
		"level raised": {
			old + "-- .retrylint.yml --\nrules: {blindretry: warning}\n",
			old + "-- .retrylint.yml --\nrules: {blindretry: error}\n", "Get blindretry"},
		"level lowered": {
			old + "-- .retrylint.yml --\nrules: {blindretry: error}\n",
			old + "-- .retrylint.yml --\nrules: {blindretry: warning}\n", ""},

		"a write added": {
			api + in("a/a.go", pay),
			api + in("a/a.go", edit(pay, "\t\treturn nil", "if err = remote.Refund(1); err != nil {\ncontinue\n}\nreturn nil")), "Pay unkeyedwrite"},
		"a write removed": {
			api + in("a/a.go", edit(pay, "\t\treturn nil", "if err = remote.Refund(1); err != nil {\ncontinue\n}\nreturn nil")),
			api + in("a/a.go", pay), ""},
		"a write renamed": {api + in("a/a.go", pay), edit(api+in("a/a.go", pay), "Transfer", "TransferFunds"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base, head := write(t, test.base), write(t, test.head)
			comparison, findings := novelty.Compare(base, head), analyze(t, head, "./...")
			if len(findings) == 0 {
				t.Fatal("the head has no findings")
			}
			var got []string
			for _, f := range comparison.New(analyze(t, base, comparison.Folders(findings)...), findings) {
				got = append(got, f.Func+" "+f.Rule)
			}
			if strings.Join(got, ", ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestFoldersLeaveOutWhatCannotMatter(t *testing.T) {
	base := write(t, api+in("a/a.go", get)+in("b/b.go", get)+in("c/c.go", "func F() {}\n"))
	head := write(t, api+in("a/a.go", get, pay)+in("b/b.go", get)+in("c/c.go", "func G() {}\n"))
	got := novelty.Compare(base, head).Folders(analyze(t, head, "./a"))
	if want := []string{filepath.Join(base, "a")}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func write(t *testing.T, archive string) string {
	files, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule example.com/m\n\ngo 1.26\n" + strings.ReplaceAll(archive, "--\r\n", "--\n"))))
	dir := repo.Resolve(t.TempDir())
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func analyze(t *testing.T, dir string, patterns ...string) []finding.Finding {
	if len(patterns) == 0 {
		return nil
	}
	listing, err := load.Query{Dir: dir, Patterns: patterns}.List(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := run.Run(listing.Check(), suite.New(func() suite.Settings { return suite.Settings{} }))
	if err != nil || result.Failed() {
		t.Fatal(err, result)
	}
	return result.Findings
}
