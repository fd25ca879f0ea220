package main

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"testing"
)

var perFunction = regexp.MustCompile(`func \(f \*finder\) findIn\(fn .*{\n`)

// withBug returns p with binaries whose model panics on any function named Faulty.
func (p place) withBug() place {
	p.Helper()
	scratch, name := newPlace(p.T, ""), filepath.Join(project, "internal", "analysis", "retries", "find.go")
	if !perFunction.MatchString(p.read(name)) {
		p.Fatalf("%s has no place for the bug", name)
	}
	scratch.write("find.go", perFunction.ReplaceAllString(p.read(name), `${0}if fn.Name == "Faulty" { panic("a bug") }`+"\n"))
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {name: scratch.path("find.go")}})
	p.must(err)
	scratch.write("overlay.json", string(overlay))

	p.bin = scratch.dir
	build := []string{"build", "-ldflags=-w", "-overlay", scratch.path("overlay.json"), "-o", p.bin}
	p.in(project).run("go", append(build, "./cmd/retrylint")...).exits(0)
	p.in(filepath.Join(project, "tools")).run("go", append(build, "./golangci-lint")...).exits(0)
	return p
}

func TestAFaultCostsOneFunctionAndFailsTheRun(t *testing.T) {
	t.Parallel()
	p := newModule(t, "-- a.go --\n"+buggy("m")+"-- b.go --\n"+header("m")+blind("Faulty")).withBug()
	const fault = "Faulty was not analyzed because of a bug in retrylint (a bug)"
	p.lint().exits(2).finds("a.go:4 blindretry").says("b.go:3:1", fault)
	for _, args := range [][]string{{"-json"}, {"-format=sarif"}, {"-format=github"}, {"-diff"}, {"sites"}, {"baseline"}} {
		p.lint(args...).exits(2).says(fault)
	}
	p.vet(".").exits(1).finds("a.go:4 blindretry", "b.go:3 fault").says(fault)
	for range 2 { // the second is from the cache
		p.vet("-freshkey", ".").exits(1).finds("b.go:3 fault")
	}

	p.write(".retrylint.yml", "exclude: [b.go]")
	p.lint().exits(1).finds("a.go:4 blindretry")
	p.vet("-freshkey", ".").exits(0)

	p.write(".retrylint.yml", "")
	p.write(".golangci.yml", p.in(project).read(".golangci.example.yml"))
	p.golangci().exits(1).finds(p.path("a.go")+":4 blindretry", p.path("b.go")+":3 fault").says(fault)
}
