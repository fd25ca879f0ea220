package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// editCount is how many packages are edited, one after the other. What an edit costs depends on what imports it.
const editCount = 7

// sampleFiles returns the first file of some packages, evenly spaced in the order of their paths.
func sampleFiles(module string) (sample []string, err error) {
	out, err := exec.Command("go", "-C", module, "list", "-f", "{{with .GoFiles}}{{$.Dir}}/{{index . 0}}{{end}}", "./...").Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	files := slices.DeleteFunc(strings.Split(string(out), "\n"), func(name string) bool {
		_, _, err := firstBody(name)
		return err != nil
	})
	if len(files) == 0 {
		return nil, errors.New("the module has no function to edit")
	}
	for i := range editCount {
		sample = append(sample, files[(2*i+1)*len(files)/(2*editCount)])
	}
	return slices.Compact(sample), nil
}

// firstBody returns a file's text, and the offset at which the body of its first function starts.
func firstBody(name string) (text []byte, offset int, err error) {
	if text, err = os.ReadFile(name); err != nil {
		return nil, 0, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, 0, err
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			return text, int(fn.Body.Lbrace-file.FileStart) + 1, nil
		}
	}
	return nil, 0, fmt.Errorf("%s has no function", name)
}

// edit adds a statement to the first function of a file.
func edit(name string) error {
	text, offset, err := firstBody(name)
	if err != nil {
		return err
	}
	return os.WriteFile(name, slices.Insert(text, offset, []byte("\nprintln();")...), 0o666)
}
