package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// These tests run the real binary, the real go command and real git.
var (
	project string // the root of this repository
	bin     string // the directory of the binaries that they build
	binary  string
)

func TestMain(m *testing.M) {
	if flag.Parse(); testing.Short() {
		m.Run()
		return
	}
	var err error
	if project, err = filepath.Abs("../.."); err != nil {
		log.Fatal(err)
	}
	if bin, err = os.MkdirTemp("", "retrylint"); err != nil {
		log.Fatal(err)
	}
	if err := os.Setenv("RETRYLINT_CACHE", filepath.Join(bin, "cache")); err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(bin, "retrylint")
	out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput()
	if err == nil {
		m.Run()
	}
	if err := errors.Join(err, os.RemoveAll(bin)); err != nil {
		log.Fatalf("%v\n%s", err, out)
	}
}

// blind returns a function with one finding, of blindretry, on its second line.
// It needs no import, which spares each run the standard library.
func blind(name string) string {
	return `func ` + name + `(api interface{ Fetch() error }) (err error) {
	for range 3 {
		if err = api.Fetch(); err == nil {
			return nil
		}
		println("again")
	}
	return err
}
`
}

// header returns the first two lines of a file.
func header(pkg string) string { return "package " + pkg + "\n\n" }

// buggy returns a file with one finding, on line 4.
func buggy(pkg string) string { return header(pkg) + blind("Get") }

func goMod(path string) string { return "module " + path + "\n\ngo 1.26\n" }

// A place is a directory in which a test runs commands.
type place struct {
	*testing.T
	dir string
	bin string // the directory of the binaries that it runs
	env []string
}

// newPlace returns a directory, with a space in its name, that holds the files of a txtar archive.
func newPlace(t *testing.T, archive string) place {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the command")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	p := place{t, filepath.Join(dir, "my code"), bin, []string{
		"GOFLAGS=", "GOWORK=", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	p.must(err)
	p.must(os.Mkdir(p.dir, 0o777))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.write(file.Name, string(file.Data))
	}
	return p
}

// newModule returns a place that is the module example.com/m.
func newModule(t *testing.T, archive string) place {
	t.Helper()
	return newPlace(t, "-- go.mod --\n"+goMod("example.com/m")+archive)
}

func (p place) in(dir string) place {
	p.dir = p.path(dir)
	return p
}

func (p place) with(env ...string) place {
	p.env = slices.Concat(p.env, env)
	return p
}

func (p place) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.dir, name)
}

func (p place) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p place) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o777))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o666))
}

func (p place) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(text)
}

// An outcome is what a command did.
type outcome struct {
	*testing.T
	command, stdout, stderr string
	code                    int
}

func (p place) run(name string, args ...string) outcome {
	p.Helper()
	command := exec.Command(name, args...)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Stdout, command.Stderr = p.dir, &stdout, &stderr
	command.Env = append(command.Environ(), p.env...)
	if err := command.Run(); command.ProcessState == nil {
		p.Fatal(err)
	}
	return outcome{p.T, command.String(), stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// lint runs retrylint so that any finding fails it, as under go vet. Most tests do not depend on levels that way.
func (p place) lint(args ...string) outcome {
	if len(args) == 0 || !commandName.MatchString(args[0]) {
		args = append([]string{"-fail-on=warning"}, args...)
	}
	return p.run(filepath.Join(p.bin, "retrylint"), args...)
}

var commandName = regexp.MustCompile(`^[a-z]+$`)

func (p place) vet(args ...string) outcome {
	return p.run("go", append([]string{"vet", "-vettool=" + filepath.Join(p.bin, "retrylint")}, args...)...)
}

func (p place) git(args ...string) string {
	p.Helper()
	return p.run("git", args...).exits(0).stdout
}

// commit commits everything, in a repository that it starts on the branch main if there is none.
func (p place) commit() {
	p.Helper()
	p.git("init", "-q", "--initial-branch=main")
	p.git("add", "-A")
	p.git("commit", "-q", "-m", "Change")
}

func (o outcome) String() string {
	return fmt.Sprintf("%s exited with %d\nstdout:\n%s\nstderr:\n%s", o.command, o.code, o.stdout, o.stderr)
}

func (o outcome) exits(code int) outcome {
	o.Helper()
	if o.code != code {
		o.Fatalf("want exit code %d, but %v", code, o)
	}
	return o
}

// says checks that each text occurs in the output.
func (o outcome) says(texts ...string) outcome {
	o.Helper()
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			o.Errorf("want %q, but %v", text, o)
		}
	}
	return o
}

var findingLine = regexp.MustCompile(`(?m)^(?:\./)?([^\s].*?\.go:\d+):\d+: ([a-z]+): `)

// finds checks the findings, each as "file:line rule", that any of the drivers printed as text.
func (o outcome) finds(want ...string) outcome {
	o.Helper()
	var got []string
	for _, match := range findingLine.FindAllStringSubmatch(o.stdout+o.stderr, -1) {
		if !strings.HasPrefix(match[1], "retrylint: ") {
			got = append(got, match[1]+" "+match[2])
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		o.Errorf("want the findings %q, but %v", want, o)
	}
	return o
}
