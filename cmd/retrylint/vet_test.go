package main

import (
	"strings"
	"testing"
)

const libAndApp = "-- app/app.go --\npackage app\n\nimport _ \"example.com/m/lib\"\n-- lib/lib.go --\n"

func TestVetLosesNothingToItsCache(t *testing.T) {
	t.Parallel()
	p := newModule(t, libAndApp+buggy("lib"))
	for name, test := range map[string]string{
		"no tests":         "",
		"external tests":   "package lib_test\n",
		"tests left out":   "//go:build never\n\npackage lib\n",
		"in-package tests": "package lib\n",
	} {
		t.Log(name)
		p.write("lib/lib.go", buggy("lib")+"\n// "+name+"\n")
		p.write("lib/other_test.go", "package lib_test\n")
		if test != "" {
			p.write("lib/other_test.go", test)
		}
		p.vet("./app").exits(0)
		p.vet("./lib").exits(1).finds("lib/lib.go:4 blindretry")
		p.vet("./...").exits(1).finds("lib/lib.go:4 blindretry")
	}
}

func TestVetOfAReplacedModule(t *testing.T) {
	t.Parallel()
	p := newModule(t, requiresDep+"-- a.go --\npackage m\n\nimport _ \"example.com/dep\"\n-- dep/go.mod --\n"+goMod("example.com/dep")+
		"-- dep/dep.go --\npackage dep\n\n//retrylint:ignore\nfunc F() {}\n")
	p.vet("./...").exits(0)
	p.in("dep").vet("./...").exits(1).finds("dep.go:3 directive")
}

func TestVetSeesEachEditOfTheConfiguration(t *testing.T) {
	t.Parallel()
	p := newModule(t, libAndApp+buggy("lib"))
	for _, way := range []struct{ file, flag string }{{"team.yml", "-config=" + p.path("team.yml")}, {".retrylint.yml", "-config="}} {
		p.write(way.file, "rules: {blindretry: false}\n")
		p.vet(way.flag, "./...").exits(0)
		p.write(way.file, "rules: {blindretry: true}\n")
		p.vet(way.flag, "./...").exits(1).finds("lib/lib.go:4 blindretry")
		p.write(way.file, "rules: {blindretyr: true}\n")
		for range 2 {
			p.vet(way.flag, "./...").exits(1).says(way.file+":1", "blindretyr")
		}
	}
	p.write(".retrylint.yml", "")
	p.vet("-config=team.yml", "./...").exits(1).says("absolute path")
}

func TestASecondVetComesFromTheCache(t *testing.T) {
	t.Parallel()
	p := newModule(t, libAndApp+buggy("lib")+"-- lib/text.go --\npackage lib\n\nimport _ \"strings\"\n-- lib/lib_test.go --\npackage lib\n")
	p.vet("-x", "./...").exits(1).finds("lib/lib.go:4 blindretry").says("vet.cfg")
	if again := p.vet("-x", "./...").exits(1).finds("lib/lib.go:4 blindretry"); strings.Contains(again.stderr, "vet.cfg") {
		t.Errorf("want no package analyzed again, but %v", again)
	}
}

func TestVetSeesTheConfigurationOfAReplacedModule(t *testing.T) {
	t.Parallel()
	p := newPlace(t, "-- app/go.mod --\n"+goMod("example.com/app")+strings.ReplaceAll(requiresDep, "./dep", "../dep")+
		"-- app/a.go --\npackage app\n\nimport _ \"example.com/dep\"\n-- dep/go.mod --\n"+goMod("example.com/dep")+
		"-- dep/dep.go --\n"+buggy("dep")+"-- dep/dep_test.go --\npackage dep\n").in("app")
	p.vet("example.com/dep").exits(1).finds("../dep/dep.go:4 blindretry")
	p.write("../dep/.retrylint.yml", "rules: {blindretry: false}\n")
	p.vet("example.com/dep").exits(0)
}
