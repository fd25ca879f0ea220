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

// Helper adds a top-level function, or a type without methods, to the package and returns its name.
//
// The source is the function, declared and documented under the name that it
// would like to have, with imports written as for Sprintf. If the package has
// that very function from an earlier fix, it is used again. If the name means
// something else, the function gets another.
func (f *Fix) Helper(name, source string) string {
	if given, ok := f.helpers[source]; ok {
		return given
	}
	renamed := func(to string) string {
		return regexp.MustCompile(`(?m)^(// |func |type )`+name+`\b`).ReplaceAllString(strings.TrimSpace(source), "${1}"+to)
	}
	present := false
	given := firstFree([]string{name}, func(name string) bool {
		if f.names[name] || f.declares(name) {
			return true
		}
		present = f.hasHelper(name, renamed(name))
		return !present && f.takenInPackage(name)
	})
	f.helpers[source], f.names[given] = given, true
	if !present {
		text, err := format.Source([]byte(f.expand(renamed(given)) + "\n"))
		if err != nil {
			f.Abandon()
		}
		f.add(f.File.FileEnd, f.File.FileEnd, "\n"+string(text))
	}
	return given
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
	if there == nil || there.File != f.File && !inEveryBuild(f.Pass, there.File) {
		return false
	}
	return slices.Equal(scan(there.Text(there.Decl)), scan(there.expand(source)))
}

// inEveryBuild reports whether a file is compiled whatever the platform and the tags, and not for tests only.
func inEveryBuild(pass *analysis.Pass, file *ast.File) bool {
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
	return file == nil || file == fileAt(pass, pos) || inEveryBuild(pass, file)
}
