package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
)

// careful returns a file like buggy's, but whose loop stops unless the function transient lets it go on.
func careful(pkg string) string {
	return strings.Replace(buggy(pkg), "err == nil {\n\t\t\treturn nil", "err == nil || !transient(err) {\n\t\t\treturn err", 1)
}

const (
	classifies = "\nfunc transient(err error) bool { return err.Error() == \"service unavailable\" }\n"
	retriesAll = "\nfunc transient(err error) bool { return true }\n"
)

func needProcesses(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs retrylint and git many times")
	}
	t.Parallel()
}

func TestNewFromRev(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- a.go --\n"+buggy("m")+"-- b/b.go --\n"+careful("b")+"-- b/class.go --\n"+header("b")+classifies+
		"-- c/c.go --\n"+buggy("c")+"-- .retrylint.yml --\nexclude: [c]\n-- d/d.go --\n"+header("d")+"//line d.tmpl:100\n"+blind("Get"))
	p.commit()
	p.git("branch", "topic")
	// What main does after the branch has left it is not the branch's doing.
	p.write("a.go", header("m"))
	p.commit()
	p.git("switch", "-q", "topic")

	for name, test := range map[string]struct {
		file, text string
		want       []string
	}{
		"an old retry edited":    {"a.go", strings.Replace(buggy("m"), "range 3", "range 4", 1), nil},
		"the module renamed":     {"go.mod", goMod("example.com/n"), nil},
		"a classifier elsewhere": {"b/class.go", header("b") + retriesAll, []string{"b/b.go:4 blindretry"}},
		"an exclusion deleted":   {".retrylint.yml", "", []string{"c/c.go:4 blindretry"}},
		"a copy, not yet added":  {"copy.go", header("m") + blind("Copy"), []string{"copy.go:4 blindretry"}},
	} {
		t.Log(name)
		p.write(test.file, test.text)
		if o := p.lint("-new-from-rev", "main").exits(len(test.want)).finds(test.want...); o.stderr != "" {
			t.Error(o)
		}
		p.git("restore", ".")
		p.git("clean", "-qf")
	}

	p.lint("-new-from-rev", "mian").exits(2).says(`does not know the revision "mian"`, "git fetch origin")
	p.git("clone", "-q", "--depth=1", "--no-single-branch", "file://"+p.dir, "../shallow")
	shallow := p.in("../shallow")
	shallow.lint("-new-from-rev", "origin/main").exits(2).says("shallow", "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'")
	shallow.git("fetch", "-q", "--unshallow", "origin", "+refs/heads/*:refs/remotes/origin/*")
	shallow.lint("-new-from-rev", "origin/main").exits(0)
}

func TestABaseThatDoesNotLoadExcusesNothing(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- a/a.go --\n"+buggy("a")+"var _ = missing\n-- b/b.go --\n"+buggy("b")+"-- c/c.go --\npackage c\n\nvar _ = absent\n")
	p.commit()
	p.write("a/a.go", buggy("a"))
	p.write("c/c.go", "package c\n")
	o := p.lint("-new-from-rev=HEAD").exits(1).finds("a/a.go:4 blindretry").says("warning: the base", ": a/a.go:12:9: undefined: missing")
	if strings.Contains(o.stderr, "absent") {
		t.Errorf("a package without findings was analyzed: %v", o)
	}
}

func TestTheBaseHasWhatGitLeavesOut(t *testing.T) {
	needProcesses(t)
	p := newPlace(t, "-- lib/go.mod --\n"+goMod("example.com/lib")+"-- lib/lib.go --\npackage lib\n"+
		"-- m/go.mod --\n"+goMod("example.com/m")+"require example.com/lib v1.0.0\n\nreplace example.com/lib => ../lib\n"+
		"-- m/.gitignore --\n/gen\n/dist\n*.pb.go\n-- m/gen/gen.go --\npackage gen\n-- m/dist/index.html --\n-- m/a.pb.go --\npackage m\n\ntype Made int\n"+
		"-- m/uses.go --\npackage m\n\nimport (\n_ \"example.com/lib\"\n_ \"example.com/m/gen\"\n)\n\nvar _ Made\n-- m/a.go --\n"+buggy("m")).in("m")
	p.commit()
	if o := p.lint("-new-from-rev=HEAD").exits(0); o.stderr != "" {
		t.Error(o)
	}
}

func TestAWorkspaceThatGOWORKNames(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- a.go --\n"+buggy("m")+"-- ci.work --\ngo 1.26\n\nuse .\n")
	p.commit()
	p.write("new.go", header("m")+blind("New"))
	p = p.with("GOWORK=" + p.path("ci.work"))
	p.lint("-new-from-rev=HEAD").exits(1).finds("new.go:4 blindretry")
	p.lint("-staged").exits(0)
}

func TestSubmodulesAndWorktrees(t *testing.T) {
	needProcesses(t)
	lib := newPlace(t, "-- a.go --\n"+careful("lib")+classifies+"\n"+blind("Old"))
	lib.commit()
	p := newModule(t, "").with("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=protocol.file.allow", "GIT_CONFIG_VALUE_0=always")
	p.commit()
	p.git("submodule", "add", "-q", lib.dir, "lib.go")
	p.lint("-new-from-rev=HEAD").exits(1).finds("lib.go/a.go:16 blindretry")
	p.commit()
	p.git("mv", "lib.go", "lib")
	p.lint("-new-from-rev=HEAD").exits(0)
	p.commit()

	p.git("worktree", "add", "-q", "../other")
	other := p.in("../other")
	other.git("submodule", "update", "-q", "--init")
	other.lint("-new-from-rev=HEAD").exits(0)
	other.write("lib/a.go", careful("lib")+retriesAll+"\n"+blind("Old"))
	// These are what a hook inherits in a linked work tree, and keeps when it changes its folder.
	gitDir := strings.TrimSpace(other.git("rev-parse", "--absolute-git-dir"))
	hook := other.with("GIT_DIR="+gitDir, "GIT_INDEX_FILE="+gitDir+"/index", "GIT_LITERAL_PATHSPECS=1")
	hook.lint("-new-from-rev=HEAD").exits(1).finds("lib/a.go:4 blindretry")
	hook.in("lib").lint("-new-from-rev=HEAD").exits(1).finds("a.go:4 blindretry")
}

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	needProcesses(t)
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals to send")
	}
	p := newModule(t, "-- a.go --\n"+buggy("m"))
	p.commit()
	temp, stalled := p.path("../temp"), p.path("../stalled")
	p.must(os.Mkdir(temp, 0o777))
	// This go command stalls in the base, until retrylint is gone.
	real, err := exec.LookPath("go")
	p.must(err)
	p.write("../path/go", "#!/bin/sh\ncase $PWD in \"$TMPDIR\"/*) : >\"$STALLED\"; while kill -0 $PPID; do sleep 0.1; done; exit 1;; esac\nexec \"$REAL\" \"$@\"\n")
	p.must(os.Chmod(p.path("../path/go"), 0o777))
	index := p.read(".git/index")

	command := exec.Command(binary, "-new-from-rev=HEAD")
	command.Dir = p.dir
	command.Env = append(command.Environ(), "TMPDIR="+temp, "STALLED="+stalled, "REAL="+real, "PATH="+p.path("../path")+":"+os.Getenv("PATH"))
	p.must(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for _, err := os.Stat(stalled); err != nil; _, err = os.Stat(stalled) {
		select {
		case err := <-ended:
			t.Fatalf("the base was never analyzed: %v", err)
		case <-time.After(10 * time.Millisecond):
		}
	}
	p.must(command.Process.Signal(os.Interrupt))
	if <-ended == nil {
		t.Error("the interrupted run looks clean")
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 || p.read(".git/index") != index || p.git("status", "--porcelain") != "" {
		t.Errorf("the repository has changed, or these are left: %v", left)
	}
}

func TestPreCommitHook(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- old.go --\n"+buggy("m")+"-- .retrylint.yml --\nfailOn: warning\n")
	var hooks []struct {
		Entry string
		Args  []string
	}
	p.must(yaml.Unmarshal([]byte(p.in(project).read(".pre-commit-hooks.yaml")), &hooks))
	p.git("init", "-q", "--initial-branch=main")
	for _, name := range []string{".git/hooks/pre-commit", ".git/hooks/pre-merge-commit"} {
		p.write(name, "#!/bin/sh\nexec '"+filepath.Join(bin, hooks[0].Entry)+"' "+strings.Join(hooks[0].Args, " ")+"\n")
		p.must(os.Chmod(p.path(name), 0o777))
	}
	commit := func(args ...string) outcome {
		return p.run("git", append([]string{"commit", "-qm", "Change"}, args...)...)
	}

	p.git("add", "-A")
	commit().exits(1).finds("old.go:4 blindretry")
	commit("--no-verify").exits(0)

	// What is untracked, or not staged, is not judged.
	p.write("new.go", header("m")+blind("New"))
	p.write("broken.go", "package m\n\nvar _ = missing\n")
	p.git("add", "--intent-to-add", "broken.go")
	commit("--allow-empty").exits(0)
	p.git("rm", "-qf", "broken.go")
	p.git("add", "new.go")
	p.write("new.go", header("m"))
	commit().exits(1).finds("new.go:4 blindretry").says("4 | for range 3")
	p.lint("-staged", "-json").exits(1).says(`"` + p.path("new.go") + ":4:2")
	commit("-a").exits(0)

	// Nor is what a merge brings in.
	for _, name := range []string{"One", "Two"} {
		p.git("switch", "-qc", name)
		p.write(name+".go", header("m")+blind(name))
		p.git("add", "-A")
		commit("--no-verify").exits(0)
		p.git("switch", "-q", "main")
	}
	p.git("merge", "-q", "--no-ff", "--no-edit", "One")
	p.git("merge", "-q", "--no-commit", "Two")
	p.write("new.go", header("m")+blind("New"))
	commit("-a").exits(1).finds("new.go:4 blindretry")
	commit().exits(0)
}

func TestGitLabRecipe(t *testing.T) {
	needProcesses(t)
	p := newModule(t, "-- .retrylint.yml --\nfailOn: warning\n")
	_, page, _ := strings.Cut(p.in(project).read("docs/ci.md"), "## GitLab CI")
	var script string
	for _, line := range regexp.MustCompile(`(?m)^    - (retrylint .*\n)`).FindAllStringSubmatch(page, 2) {
		script += line[1]
	}
	p.commit()
	p.git("branch", "fork")
	p.write("target.go", buggy("m"))
	p.commit()
	p.write("source.go", header("m")+blind("New"))
	p = p.with("PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"), "CI_MERGE_REQUEST_DIFF_BASE_SHA=fork")
	p.with("CI_MERGE_REQUEST_TARGET_BRANCH_SHA=main").run("sh", "-ec", script).exits(1).finds("source.go:4 blindretry")
	p.run("sh", "-ec", script).exits(1).finds("source.go:4 blindretry", "target.go:4 blindretry")
	if report := p.read("gl-code-quality.json"); strings.Count(report, `"fingerprint"`) != 2 {
		t.Errorf("the report is %s", report)
	}
}
