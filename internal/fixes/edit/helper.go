package edit

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/format"
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A helper is a top-level declaration that a fix may need.
type helper struct {
	name    string
	source  string // as it was asked for
	renamed string // under its name; empty if the package has it
}

// Helper returns the name of a top-level function, constant or type, which is added to the package if the fix uses it.
//
// The source is its declaration, documented, under the name that it would like
// to have, with imports written as for Sprintf. A type's methods follow it. If
// the package has that very declaration from an earlier fix, it is used again.
// If the name means something else in any build of the package, it gets another, first one of the others.
func (f *Fix) Helper(name, source string, others ...string) string {
	if i := slices.IndexFunc(f.helpers, func(h helper) bool { return h.source == source }); i >= 0 {
		return f.helpers[i].name
	}
	declaring := regexp.MustCompile(`(?m)^(// |func |const |type |func \(\w+ \*)` + name + `\b`)
	h, present := helper{source: source}, false
	h.name = firstFree(append([]string{name}, others...), func(name string) bool {
		if f.names[name] || f.declares(name) {
			return true
		}
		h.renamed = declaring.ReplaceAllString(strings.TrimSpace(source), "${1}"+name)
		present = f.hasHelper(name, h.renamed)
		return !present && f.takenInPackage(name)
	})
	if present {
		h.renamed = ""
	}
	f.helpers, f.names[h.name] = append(f.helpers, h), true
	return h.name
}

// declareHelpers adds the helpers that the edits use, but for those that another part of the fix has declared.
func (f *Fix) declareHelpers(declared map[string]string) {
	var code []string
	for _, e := range f.edits {
		code = append(code, string(e.NewText))
	}
	var needed []helper
	for _, h := range slices.Backward(f.helpers) { // one may use those that were asked for before it
		if h.renamed != "" && slices.ContainsFunc(code, func(text string) bool { return Names(text, h.name) }) {
			code, needed = append(code, h.renamed), append(needed, h)
		}
	}
	for _, h := range slices.Backward(needed) {
		if other, done := declared[h.name]; done {
			f.abandoned = f.abandoned || other != h.renamed
			continue
		}
		declared[h.name] = h.renamed
		text, err := format.Source([]byte(f.expand(h.renamed) + "\n"))
		if err != nil {
			f.Abandon()
		}
		f.add(f.File.FileEnd, f.File.FileEnd, "\n"+string(text))
	}
	f.helpers = nil
}

func (f *Fix) takenInPackage(name string) bool {
	return f.atFileLevel(name) != nil || declaredElsewhere(f.Pass, name) || slices.ContainsFunc(f.Pass.Files, func(file *ast.File) bool {
		return f.Info.Scopes[file].Lookup(name) != nil
	})
}

// hasHelper reports whether the package declares a function with the same tokens, wherever this file is built.
func (f *Fix) hasHelper(name, source string) bool {
	obj := f.Pass.Pkg.Scope().Lookup(name)
	if obj == nil {
		return false
	}
	there := New(f.Pass, obj.Pos())
	if there == nil || there.File != f.File && !InEveryBuild(f.Pass, there.File) {
		return false
	}
	declaration, _, _ := strings.Cut(source, "\n\nfunc (") // without the methods
	return slices.Equal(scan(there.Text(there.Decl)), scan(there.expand(declaration)))
}

// InEveryBuild reports whether a file is compiled whatever the platform and the tags, and not for tests only.
func InEveryBuild(pass *analysis.Pass, file *ast.File) bool {
	for _, group := range file.Comments {
		if group.Pos() < file.Package && slices.ContainsFunc(group.List, func(c *ast.Comment) bool { return constraint.IsGoBuild(c.Text) }) {
			return false
		}
	}
	nowhere := build.Context{OpenFile: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }}
	name := filepath.Base(pass.Fset.File(file.Package).Name())
	matches, _ := nowhere.MatchFile("", name)
	return matches && !strings.HasSuffix(name, "_test.go")
}

// Reachable reports whether a package-level object exists in every build that has the code at pos.
// For an object of another package, it assumes so.
func Reachable(pass *analysis.Pass, obj types.Object, pos token.Pos) bool {
	if obj.Pkg() != pass.Pkg {
		return true
	}
	file := fileAt(pass, obj.Pos())
	return file == nil || file == fileAt(pass, pos) || InEveryBuild(pass, file)
}
