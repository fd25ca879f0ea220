package edit

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/source"
)

// Sprintf formats code. In the format, but not in the arguments, "$errors." or
// "${net/http}." stands for what Import returns for that path.
func (f *Fix) Sprintf(format string, args ...any) string {
	return fmt.Sprintf(f.expand(format), args...)
}

func (f *Fix) expand(code string) string {
	const dot = "\x00" // stands for the missing name of a dot import
	code = os.Expand(code, func(importPath string) string {
		if prefix := f.Import(importPath); prefix != "" {
			return strings.TrimSuffix(prefix, ".")
		}
		return dot
	})
	return strings.ReplaceAll(code, dot+".", "")
}

// Import returns the prefix, such as "errors.", by which the declaration can
// name the members of a package. It adds the import if the file lacks it. The
// caller makes sure that the module already depends on that package.
func (f *Fix) Import(importPath string) string {
	for _, spec := range f.File.Imports {
		if name := f.Info.PkgNameOf(spec); importPath == "errors" && name != nil && name.Name() == "errors" && isStandIn(name.Imported()) {
			return f.Qualifier(name.Imported())
		}
	}
	if pkg := f.Dependency(importPath); pkg != nil {
		return f.Qualifier(pkg)
	}
	root, _, _ := module.SplitPathVersion(importPath)
	return f.importAs(importPath, path.Base(root))
}

// isStandIn reports whether a package passes errors.Is and errors.As on to the standard library.
func isStandIn(pkg *types.Package) bool {
	known := pkg.Path() == "github.com/pkg/errors" || pkg.Path() == "github.com/cockroachdb/errors"
	return known && pkg.Scope().Lookup("As") != nil
}

// Qualifier is Import for a package that the types name. It is empty for the package being fixed.
func (f *Fix) Qualifier(pkg *types.Package) string {
	if pkg.Path() == f.Pass.Pkg.Path() {
		return ""
	}
	return f.importAs(pkg.Path(), pkg.Name())
}

// Ref returns the name by which the declaration refers to a package-level object.
func (f *Fix) Ref(obj types.Object) string {
	if obj.Pkg() == f.Pass.Pkg && f.declares(obj.Name()) || obj.Pkg() != f.Pass.Pkg && !obj.Exported() {
		f.Abandon()
	}
	return f.Qualifier(obj.Pkg()) + obj.Name()
}

// Dependency returns the package with that path if the package being fixed
// imports it directly, and otherwise nil. Drivers differ in what they know of other packages.
func (f *Fix) Dependency(importPath string) *types.Package {
	for _, pkg := range f.Pass.Pkg.Imports() {
		if pkg.Path() == importPath {
			return pkg
		}
	}
	return nil
}

func (f *Fix) importAs(importPath, name string) string {
	for _, spec := range f.File.Imports {
		local := f.Info.PkgNameOf(spec)
		switch {
		case local == nil || local.Imported().Path() != importPath || local.Name() == "_":
		case local.Name() == ".":
			return ""
		case !f.declares(local.Name()):
			return local.Name() + "."
		}
	}
	if !mayImport(f.Pass.Pkg.Path(), importPath) {
		f.Abandon()
	}
	choices := []string{name, name + "pkg"}
	switch {
	case importPath == "crypto/rand": // another fix may bring math/rand
		choices = []string{"crand", "cryptorand"}
	case strings.HasPrefix(importPath, "math/rand"):
		choices[1] = "mathrand"
	case f.isStandard(importPath):
		choices[1] = "std" + name
	case strings.HasPrefix(importPath, "google.golang.org/grpc/"):
		choices[1] = "grpc" + name
	}
	local := firstFree(choices, func(name string) bool {
		taken := f.names[name] || f.declares(name) || f.atFileLevel(name) != nil
		return f.imports[name] != importPath && (taken || declaredElsewhere(f.Pass, name))
	})
	f.imports[local], f.names[local] = importPath, true
	return local + "."
}

// mayImport reports whether the rule on internal packages allows an import.
func mayImport(from, importPath string) bool {
	i := strings.LastIndex("/"+importPath+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(from+"/", importPath[:i])
}

func (f *Fix) isStandard(importPath string) bool {
	return source.IsStandard(importPath, f.Pass.Pkg.Path())
}

func pathOf(spec *ast.ImportSpec) string {
	importPath, _ := strconv.Unquote(spec.Path.Value)
	return importPath
}

func (f *Fix) written(name string) bool {
	return slices.ContainsFunc(f.edits, func(e analysis.TextEdit) bool { return qualifies(e.NewText, name) })
}

// addImports puts each new import into a parenthesized block, making one if
// need be, since only there do drivers remove an import that two fixes add.
func (f *Fix) addImports() {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(f.imports)), func(name string) bool { return !f.written(name) })
	if len(names) == 0 {
		return
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(f.imports[a]+" "+a, f.imports[b]+" "+b) })
	block := f.importBlock()
	for _, name := range names {
		importPath := f.imports[name]
		line := strconv.Quote(importPath)
		if root, _, _ := module.SplitPathVersion(importPath); name != path.Base(root) {
			line = name + " " + line
		}
		pos, text := f.placeImport(block, importPath, "\t"+line)
		f.edits = append(f.edits, analysis.TextEdit{Pos: pos, End: pos, NewText: []byte(text)})
	}
}

// importBlock returns the declaration that takes new imports, or nil if they follow the package clause.
func (f *Fix) importBlock() *ast.GenDecl {
	var single *ast.GenDecl
	for _, decl := range f.File.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
			if gen.Lparen.IsValid() {
				return gen
			}
			single = gen
		}
	}
	// These are replacements, so that they keep their order around the insertions.
	end := f.lineEnd(f.File.Name.End())
	if single != nil {
		end = f.lineEnd(single.End())
		f.add(single.TokPos, single.Specs[0].Pos(), "import (\n")
	} else {
		f.add(f.File.Name.Pos(), end, f.Between(f.File.Name.Pos(), end)+"\n\nimport (")
	}
	f.add(end, f.nextLine(end), "\n)\n")
	return single
}

// placeImport keeps each group in order, and the standard library apart from the rest if the file does.
func (f *Fix) placeImport(block *ast.GenDecl, importPath, line string) (token.Pos, string) {
	if block == nil {
		return f.lineEnd(f.File.Name.End()), "\n" + line
	}
	if block.Lparen.IsValid() && (len(block.Specs) == 0 || !f.startsLine(block.Rparen)) {
		return block.Lparen + 1, "\n" + line + "\n"
	}
	var previous, next *ast.ImportSpec
	for _, spec := range block.Specs {
		spec := spec.(*ast.ImportSpec)
		mixedIn := previous != nil && f.nextLine(previous.End()) == f.lineStart(spec.Pos())
		switch {
		case f.isStandard(pathOf(spec)) != f.isStandard(importPath) && !mixedIn || next != nil || f.orphans(spec):
		case pathOf(spec) < importPath:
			previous = spec
		default:
			next = spec
		}
	}
	start := func(spec ast.Spec) token.Pos {
		if !block.Lparen.IsValid() {
			return spec.Pos()
		}
		return f.above(spec.Pos())
	}
	switch {
	case previous != nil:
		return f.lineEnd(previous.End()), "\n" + line
	case next != nil:
		return start(next), line + "\n"
	case f.isStandard(importPath):
		return start(block.Specs[0]), line + "\n\n"
	}
	return f.lineEnd(block.Specs[len(block.Specs)-1].End()), "\n\n" + line
}

// dropUnusedImports removes the imports whose last use the fix takes away.
func (f *Fix) dropUnusedImports() {
	for _, spec := range f.File.Imports {
		if !f.orphans(spec) {
			continue
		}
		if block := f.Parent(spec).(*ast.GenDecl); !block.Lparen.IsValid() || !f.startsLine(spec.Pos()) {
			f.Abandon()
		}
		f.add(f.lineStart(spec.Pos()), f.nextLine(spec.End()), "")
	}
}

// orphans reports whether the fix removes every use that the file makes of an import, and adds none.
func (f *Fix) orphans(spec *ast.ImportSpec) bool {
	local, used := f.Info.PkgNameOf(spec), false
	for n := range ast.Preorder(f.File) {
		if id, ok := n.(*ast.Ident); ok && local != nil && f.Info.Uses[id] == local {
			if !slices.ContainsFunc(f.edits, func(e analysis.TextEdit) bool { return e.Pos <= id.Pos() && id.End() <= e.End }) {
				return false
			}
			used = true
		}
	}
	return used && !f.written(local.Name())
}
