package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestSeveralModules(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "-- a/go.mod --\n"+goMod("example.com/a")+"-- a/a.go --\n"+buggy("a")+
		"-- svc/b/go.mod --\n"+goMod("example.com/b")+"-- svc/b/b.go --\n"+buggy("b")+
		"-- a/testdata/go.mod --\nbroken\n")
	both := []string{"a/a.go:4 blindretry", "svc/b/b.go:4 blindretry"}
	p.lint().exits(1).finds(both...)
	p.lint("./svc/b").exits(1).finds(both[1])

	p.write("go.work", "go 1.26\n\nuse (\n\t./a\n\t./svc/b\n)\n")
	p.lint().exits(1).finds(both...)
	p.lint("-fail-on=warning", "work").exits(1).finds(both...)
	p.in("a").lint().exits(1).finds("a.go:4 blindretry")

	// Inside a module, ./... stops at other modules, as it does for the go command.
	p.must(os.Remove(p.path("go.work")))
	p.write("go.mod", goMod("example.com/root"))
	p.write("root.go", "package root\n")
	p.lint("./...").exits(0).says("leaves out ./a and ./svc/b")
	p.lint("./...", "./a/...").exits(1).finds(both[0]).says("leaves out ./svc/b;")
	p.lint("./...", "./a/...", "./svc/b/...").exits(1).finds(both...).warnsOfNothing()
	p.lint().exits(1).finds(both...).warnsOfNothing()

	// A module may hold no package, or be left out of the workspace.
	p.must(os.Remove(p.path("root.go")))
	p.write("tools/go.mod", goMod("example.com/tools"))
	p.in("tools").lint().exits(2).says("matches no packages")
	p.write("go.work", "go 1.26\n\nuse (\n\t.\n\t./a\n)\n")
	p.lint().exits(1).finds(both...).warnsOfNothing()
}

const requiresDep = "\nrequire example.com/dep v1.0.0\n\nreplace example.com/dep => ./dep\n"

func TestVendoredCodeIsReadAndLeftAlone(t *testing.T) {
	t.Parallel()
	p := newModule(t, requiresDep+"-- dep/go.mod --\n"+goMod("example.com/dep")+"-- dep/dep.go --\n"+buggy("dep")+`
// Book takes a seat.
//
//retrylint:write
func Book() error { return nil }
-- a.go --
package m
import "example.com/dep"
`+strings.Replace(blind("Get"), "api.Fetch", "dep.Book", 1))
	p.run("go", "mod", "vendor").exits(0)
	p.must(os.RemoveAll(p.path("dep")))
	p.lint("-unkeyedwrite", "./...", "example.com/dep").exits(1).finds("a.go:4 unkeyedwrite").says("not in example.com/dep")
	before := p.read("vendor/example.com/dep/dep.go")
	p.lint("-fix", "./...", "example.com/dep")
	if after := p.read("vendor/example.com/dep/dep.go"); after != before {
		t.Errorf("vendored code became\n%s", after)
	}
}

func needCgo(p place) {
	if strings.TrimSpace(p.run("go", "env", "CGO_ENABLED").stdout) != "1" {
		p.Skip("cgo is off")
	}
}

func TestCgo(t *testing.T) {
	t.Parallel()
	source := "package m\nimport \"C\"\n" + blind("Get") + "\nvar _ = C.int(1)\n"
	p := newModule(t, "-- a.go --\n"+source)
	needCgo(p)
	p.lint().exits(1).finds("a.go:4 blindretry").says("4 | for range 3")
	p.vet(".").exits(1).finds("a.go:4 blindretry")
	if p.lint("-fix").exits(1); p.read("a.go") != source {
		t.Errorf("the file became\n%s", p.read("a.go"))
	}
}

func TestNoCIsCompiled(t *testing.T) {
	t.Parallel()
	const screen = "package dep\n\n// #include <no_such_header.h>\nimport \"C\"\n\ntype Size int\n\nconst Small = C.SMALL\n\nfunc Resize(Size) {}\n\n"
	p := newModule(t, requiresDep+"-- dep/go.mod --\n"+goMod("example.com/dep")+"-- dep/dep.go --\n"+screen+blind("Get")+
		"-- dep/broken.c --\nnot C\n-- a.go --\n"+buggy("m")+
		"-- b.go --\npackage m\n\nimport \"example.com/dep\"\n\nfunc Show() { dep.Resize(dep.Small) }\n")
	goCommand, err := exec.LookPath("go")
	p.must(err)
	p.must(os.Mkdir(p.path(".bin"), 0o777))
	p.must(os.Symlink(goCommand, p.path(".bin/go")))
	p = p.with("PATH="+p.path(".bin"), "CC=", "CGO_ENABLED=")
	p.lint().exits(1).finds("a.go:4 blindretry", "dep/dep.go:13 blindretry").warnsOfNothing()
}

func TestAConstantOfCHasNoKnownValue(t *testing.T) {
	t.Parallel()
	counted := strings.Replace(blind("Get"), "range 3", "i := 0; i < C.TRIES; i++", 1)
	p := newModule(t, "-- a.go --\npackage m\nimport \"C\"\n"+counted+"func Code() int { return int(C.last().inner.code) }\n").with("CGO_ENABLED=1")
	p.lint().exits(1).finds("a.go:4 blindretry").says("cannot be inferred there: Code")
}

func TestAReplacedModuleIsOwnCode(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "-- app/go.mod --\n"+goMod("example.com/app")+strings.ReplaceAll(requiresDep, "./dep", "../dep")+
		"-- dep/go.mod --\n"+goMod("example.com/dep")+`-- dep/dep.go --
package dep

func Pay(bank interface{ Transfer(idempotencyKey string) error }) error { return bank.Transfer("") }
-- app/a.go --
package app
import "example.com/dep"
`+strings.NewReplacer("api.Fetch()", "dep.Pay(api)", "Fetch()", "Transfer(idempotencyKey string)").Replace(blind("Get"))).in("app")
	for range 2 {
		p.lint("-unkeyedwrite").exits(1).finds("a.go:4 unkeyedwrite")
		p.vet("-unkeyedwrite", "./...").exits(1).finds("a.go:4 unkeyedwrite")
		p.run("go", "mod", "vendor").exits(0)
	}
}
