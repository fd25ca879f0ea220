package main

import (
	"os"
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
	p.lint("work").exits(1).finds(both...)
	p.in("a").lint().exits(1).finds("a.go:4 blindretry")

	// Inside a module, ./... stops at other modules, as it does for the go command.
	p.must(os.Remove(p.path("go.work")))
	p.write("go.mod", goMod("example.com/root"))
	p.write("root.go", "package root\n")
	p.lint().exits(0)
	p.lint("./...", "./a/...", "./svc/b/...").exits(1).finds(both...)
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
	p.lint("-unkeyedwrite", "./...", "example.com/dep").exits(1).finds("a.go:4 unkeyedwrite")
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

func TestMissingCHeaders(t *testing.T) {
	t.Parallel()
	const needsHeader = "package dep\n\n// #include <no_such_header.h>\nimport \"C\"\n\nfunc Size() int { return int(C.size()) }\n"
	p := newModule(t, requiresDep+"-- dep/go.mod --\n"+goMod("example.com/dep")+"-- dep/dep.go --\n"+needsHeader+
		"-- a.go --\n"+buggy("m")+"-- b.go --\npackage m\n\nimport \"example.com/dep\"\n\nvar _ = dep.Size()\n")
	needCgo(p)
	p.lint().exits(1).finds("a.go:4 blindretry").says("warning: cgo failed in example.com/dep", "no_such_header.h")
	p.in("dep").lint().exits(2).says("no_such_header.h")
}
