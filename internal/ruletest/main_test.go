package ruletest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	project = "../.."
	cases   = project + "/testdata/src"
)

var (
	update = flag.Bool("update", false, "write the golden files and the rules' pages")
	only   = flag.String("only", "...", "the one directory of testdata/src to test, with those below it")
	binary string
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		m.Run()
		return
	}
	dir, err := os.MkdirTemp("", "ruletest")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "retrylint")
	_, err = run(project, "go", "build", "-o", binary, "./cmd/retrylint")
	if err == nil {
		_, err = run(cases, "go", "mod", "download")
	}
	if err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

// needsCommand skips a test under -short, where the command is not built.
func needsCommand(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the command")
	}
}

// A failure is a command that did not exit with 0.
type failure struct {
	status int
	report string
}

func (f *failure) Error() string { return f.report }

func run(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &stderr, append(os.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		return string(out), &failure{cmd.ProcessState.ExitCode(), cmd.String() + ": " + err.Error() + "\n" + stderr.String()}
	}
	return string(out), nil
}

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := run(dir, "go", args...)
	check(t, err)
	return out
}

// retrylint runs the command, which may have findings but must not fail.
func retrylint(t *testing.T, dir string, args ...string) string {
	t.Helper()
	needsCommand(t)
	out, err := run(dir, binary, args...)
	if f, ok := errors.AsType[*failure](err); ok && f.status != 1 {
		t.Fatal(err)
	}
	return out
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pattern() string { return "./" + strings.TrimSuffix(*only+"/", ".../") + "..." }

type finding struct {
	file          string // relative to the module
	line          int
	rule, message string
	fixes         []fix
}

type fix struct {
	Message string
	Unsafe  bool
	Edits   []textEdit
}

type textEdit struct {
	Filename, New string
	Start, End    int
}

var position = regexp.MustCompile(`^(.*):(\d+):\d+$`)

// lint returns the findings in the module at dir, in source order.
func lint(t *testing.T, dir string, args ...string) []finding {
	t.Helper()
	var findings []finding
	decoder := json.NewDecoder(strings.NewReader(retrylint(t, dir, append([]string{"-json"}, args...)...)))
	for decoder.More() {
		var packages map[string]map[string][]struct {
			Posn, Message string
			Fixes         []fix `json:"suggested_fixes"`
		}
		check(t, decoder.Decode(&packages))
		for _, rules := range packages {
			for rule, diagnostics := range rules {
				for _, d := range diagnostics {
					at := position.FindStringSubmatch(d.Posn)
					f := finding{file: relative(dir, at[1]), rule: rule, message: d.Message}
					f.line, _ = strconv.Atoi(at[2])
					f.fixes = d.Fixes
					findings = append(findings, f)
				}
			}
		}
	}
	slices.SortFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, cmp.Compare(a.rule, b.rule), cmp.Compare(a.message, b.message))
	})
	return findings
}

func relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		file = rel
	}
	return filepath.ToSlash(file)
}

// emptyModule returns a module with the dependencies of the cases, and no code.
func emptyModule(t *testing.T) string {
	t.Helper()
	needsCommand(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	for _, name := range []string{"go.mod", "go.sum"} {
		write(t, filepath.Join(dir, name), read(t, filepath.Join(cases, name)))
	}
	return dir
}

func copyOfCases(t *testing.T) string {
	t.Helper()
	return copyOf(t, cases)
}

func copyOf(t *testing.T, module string) string {
	t.Helper()
	needsCommand(t)
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	check(t, os.CopyFS(dir, os.DirFS(module)))
	return dir
}

// sources returns the Go files under test, by their paths in the module at dir.
func sources(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && (*only == "..." || strings.HasPrefix(name, *only+"/")) {
			files[name] = read(t, filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	check(t, err)
	return string(text)
}

func write(t *testing.T, name, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(name), 0o777))
	check(t, os.WriteFile(name, []byte(text), 0o666))
}

// golden compares text with a file, which must not exist if the text is empty.
func golden(t *testing.T, name, text string) {
	t.Helper()
	want, err := os.ReadFile(name)
	if !errors.Is(err, fs.ErrNotExist) {
		check(t, err)
	}
	switch {
	case string(want) == text:
	case *update && text == "":
		check(t, os.Remove(name))
	case *update:
		write(t, name, text)
	default:
		got, expected := strings.Split(text, "\n"), strings.Split(string(want), "\n")
		line := 0
		for line < min(len(got), len(expected))-1 && got[line] == expected[line] {
			line++
		}
		t.Errorf("%s:%d is not current; -update renews it\ngot  %q\nwant %q", name, line+1, got[line], expected[line])
	}
}
