package ruletest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"
)

type proof struct {
	name, args string
	prints     map[string]string // by stage: "before" or "after"
}

func TestProofs(t *testing.T) {
	t.Parallel()
	dir := emptyModule(t)
	proofs := unpackProofs(t, dir)
	goCommand(t, dir, "build", "-o", "before", ".")
	packages := map[string][]string{}
	for _, p := range proofs {
		packages[p.args] = append(packages[p.args], "./"+p.name+"/...")
	}
	for args, patterns := range packages {
		retrylint(t, dir, append(strings.Fields("-fix "+args), patterns...)...)
	}
	goCommand(t, dir, "build", "-o", "after", ".")

	// The programs mostly sleep, so all of them run at once.
	var running sync.WaitGroup
	for _, p := range proofs {
		if p.prints["before"] == p.prints["after"] {
			t.Errorf("%s expects the fix to change nothing", p.name)
		}
		for _, stage := range []string{"before", "after"} {
			running.Go(func() {
				if got, err := run(dir, filepath.Join(dir, stage), p.name); err != nil || got != p.prints[stage] {
					t.Errorf("%s %s the fix: %v\ngot:\n%swant:\n%s", p.name, stage, err, got, p.prints[stage])
				}
			})
		}
	}
	running.Wait()
}

var mainFunction = strings.NewReplacer("package main\n", "package proof\n", "\nfunc main() {", "\nfunc Main() {")

// unpackProofs makes each program a package of one command, which links far faster than many.
func unpackProofs(t *testing.T, dir string) []proof {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(project, "testdata", "proofs", strings.TrimSuffix(*only, "...")+"*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("found no proof: %v", err)
	}
	var proofs []proof
	var imports, table string
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		check(t, err)
		p := proof{name: strings.TrimSuffix(filepath.Base(name), ".txtar"), prints: map[string]string{}}
		if args := regexp.MustCompile(`(?m)^args:(.*)$`).FindSubmatch(archive.Comment); args != nil {
			p.args = string(args[1])
		}
		for _, file := range archive.Files {
			if file.Name == "before" || file.Name == "after" {
				p.prints[file.Name] = string(file.Data)
			} else {
				write(t, filepath.Join(dir, p.name, file.Name), mainFunction.Replace(string(file.Data)))
			}
		}
		imports += fmt.Sprintf("import %s %q\n", p.name, "example.com/src/"+p.name)
		table += fmt.Sprintf("%q: %s.Main,\n", p.name, p.name)
		proofs = append(proofs, p)
	}
	write(t, filepath.Join(dir, "main.go"),
		"package main\nimport \"os\"\n"+imports+"func main() { map[string]func(){\n"+table+"}[os.Args[1]]() }\n")
	return proofs
}
