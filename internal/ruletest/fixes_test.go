package ruletest

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// safeCases is the folder whose golden files show the safe fixes alone. All others show the unsafe ones too.
const safeCases = "safe"

func TestFixes(t *testing.T) {
	t.Parallel()
	dir := copyOfCases(t)
	original := sources(t, dir)
	findings := lint(t, dir, pattern())
	found := places(t, original, findings)
	unsafe := map[string]string{}
	for i, place := range found {
		for _, fix := range findings[i].fixes {
			if fix.Unsafe {
				unsafe[path.Dir(findings[i].file)] += path.Base(place) + ": " + fix.Message + "\n"
			}
		}
	}

	var safe map[string]string
	if *only == "..." || strings.HasPrefix(*only, safeCases) {
		retrylint(t, dir, "-fix", "./"+safeCases+"/...")
		safe = sources(t, dir)
	}
	retrylint(t, dir, "-fix", "-unsafe-fixes", pattern())
	fixed := sources(t, dir)
	for name, text := range fixed {
		if strings.HasPrefix(name, safeCases+"/") {
			text = safe[name]
		}
		if text == original[name] {
			text = ""
		} else if formatted, err := format.Source([]byte(text)); err != nil || string(formatted) != text {
			t.Errorf("%s is not gofmt-clean after the fixes", name)
		}
		golden(t, filepath.Join(cases, name+".golden"), text)
	}
	goCommand(t, dir, "build", pattern())

	left := lint(t, dir, pattern())
	unfixed := map[string]string{}
	for i, place := range places(t, fixed, left) {
		if !slices.Contains(found, place) {
			t.Errorf("a fix brought a new finding: %s", place)
		}
		if len(left[i].fixes) > 0 {
			t.Errorf("a fix is still on offer: %s", place)
		}
		unfixed[path.Dir(left[i].file)] += path.Base(place) + "\n"
	}
	for name := range fixed {
		golden(t, filepath.Join(cases, path.Dir(name), "unfixed.golden"), unfixed[path.Dir(name)])
		golden(t, filepath.Join(cases, path.Dir(name), "unsafe.golden"), unsafe[path.Dir(name)])
	}
}

// places names each finding by its file, function and rule, which a fix does not change.
func places(t *testing.T, files map[string]string, findings []finding) []string {
	t.Helper()
	var names []string
	for _, f := range findings {
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, f.file, files[f.file], parser.SkipObjectResolution)
		check(t, err)
		function := ""
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fset.Position(fn.Pos()).Line <= f.line {
				function = fn.Name.Name
			}
		}
		names = append(names, fmt.Sprintf("%s: %s: %s", f.file, function, f.rule))
	}
	return names
}

// An editor applies one fix at a time, and removes no import.
func TestEachFixCompilesAlone(t *testing.T) {
	t.Parallel()
	dir := copyOfCases(t)
	files := sources(t, dir)
	fset := token.NewFileSet()
	exports := strings.Split(goCommand(t, dir, "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", pattern()), "\n")
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(importPath string) (io.ReadCloser, error) {
		for _, line := range exports {
			if export, ok := strings.CutPrefix(line, importPath+" "); ok {
				return os.Open(export)
			}
		}
		return os.Open(strings.TrimSpace(goCommand(t, dir, "list", "-export", "-f", "{{.Export}}", importPath)))
	})}
	for _, f := range lint(t, dir, pattern()) {
		for _, fix := range f.fixes {
			var syntax []*ast.File
			for name, text := range withEdits(dir, files, fix.Edits) {
				if path.Dir(name) == path.Dir(f.file) && !strings.HasSuffix(name, "_test.go") {
					file, err := parser.ParseFile(fset, name, text, parser.SkipObjectResolution)
					check(t, err)
					syntax = append(syntax, file)
				}
			}
			if _, err := config.Check(path.Dir(f.file), fset, syntax, nil); err != nil {
				t.Errorf("%s:%d: after the fix of %s: %v", f.file, f.line, f.rule, err)
			}
		}
	}
}

func withEdits(dir string, files map[string]string, edits []textEdit) map[string]string {
	edited := maps.Clone(files)
	slices.SortStableFunc(edits, func(a, b textEdit) int { return a.Start - b.Start })
	for _, e := range slices.Backward(edits) {
		name := relative(dir, e.Filename)
		edited[name] = edited[name][:e.Start] + e.New + edited[name][e.End:]
	}
	return edited
}

func TestVetFixConverges(t *testing.T) {
	t.Parallel()
	dir := copyOfCases(t)
	const patience = 20
	for range patience {
		before := sources(t, dir)
		goCommand(t, dir, "vet", "-vettool="+binary, "-fix", pattern())
		goCommand(t, dir, "build", pattern())
		if maps.Equal(before, sources(t, dir)) {
			for _, f := range lint(t, dir, pattern()) {
				if len(f.fixes) > 0 && !f.fixes[0].Unsafe {
					t.Errorf("%s:%d: go vet never applied the fix of %s", f.file, f.line, f.rule)
				}
			}
			return
		}
	}
	t.Errorf("go vet -fix still changes files after %d runs", patience)
}
