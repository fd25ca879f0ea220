package apply

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// blame deals with a package that its fixes have broken: it refuses a lone fix, and has several tried one by one.
func (f *fixer) blame(offers []run.Offer, id, why string) {
	suspects := slices.DeleteFunc(slices.Clone(offers), func(offer run.Offer) bool { return offer.In.ID != id })
	if len(suspects) == 1 {
		f.refuse(suspects[0], why)
	} else {
		f.careful[id] = true
	}
}

func (f *fixer) refuse(offer run.Offer, why string) {
	f.skipped[identify(offer.Finding)] = true
	f.plan.Refused = append(f.plan.Refused, Refusal{offer.Finding, why})
}

// compiles reports whether every edited package type-checks, and blames those that do not.
func (f *fixer) compiles(program *load.Program, offers []run.Offer) bool {
	before := map[string]*packages.Package{}
	for _, offer := range offers {
		before[offer.In.ID] = offer.In
	}
	// Dependencies come first, and the importers of a package that is blamed get another chance.
	blamed := map[*packages.Package]bool{}
	for pkg := range packages.Postorder(program.Roots) {
		for _, imported := range pkg.Imports {
			if blamed[imported] {
				blamed[pkg] = true
			}
		}
		if before[pkg.ID] == nil || blamed[pkg] {
			continue
		}
		if pkg.IllTyped {
			f.blame(offers, pkg.ID, "the result would not compile: "+firstError(pkg))
			blamed[pkg] = true
		} else if name, file := clash(before[pkg.ID], pkg); name != "" {
			f.blame(offers, pkg.ID, name+" is already declared in "+file)
			blamed[pkg] = true
		}
	}
	return len(blamed) == 0
}

func firstError(pkg *packages.Package) string {
	for below := range packages.Postorder([]*packages.Package{pkg}) {
		if len(below.Errors) > 0 {
			return below.Errors[0].Msg
		}
	}
	return ""
}

// clash returns a name that the fixes add to a package, and the file outside this
// build that already declares it: a test, or a file for another system.
func clash(before, after *packages.Package) (name, file string) {
	added := slices.DeleteFunc(after.Types.Scope().Names(), func(name string) bool { return before.Types.Scope().Lookup(name) != nil })
	if len(added) == 0 {
		return "", ""
	}
	entries, _ := os.ReadDir(after.Dir) // the go command has just read it
	for _, entry := range entries {
		path := filepath.Join(after.Dir, entry.Name())
		if !strings.HasSuffix(path, ".go") || slices.Contains(after.GoFiles, path) {
			continue
		}
		tree, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil || tree.Name.Name != after.Name {
			continue
		}
		for _, declared := range topLevelNames(tree) {
			if slices.Contains(added, declared.Name) {
				return declared.Name, entry.Name()
			}
		}
	}
	return "", ""
}

func topLevelNames(file *ast.File) (names []*ast.Ident) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			if node.Recv == nil {
				names = append(names, node.Name)
			}
		case *ast.TypeSpec:
			names = append(names, node.Name)
		case *ast.ValueSpec:
			names = append(names, node.Names...)
		}
		return false
	})
	return names
}

// cures reports whether every fix has removed its finding, and refuses those that have not.
func (f *fixer) cures(after *run.Result, offers []run.Offer) bool {
	type symptom struct {
		identity
		message string
	}
	symptomOf := func(found finding.Finding) symptom { return symptom{identify(found).kind(), found.Message} }
	gone := map[symptom]int{}
	for _, found := range f.result.Findings {
		gone[symptomOf(found)]++
	}
	for _, found := range after.Findings {
		gone[symptomOf(found)]--
	}
	ok := true
	for _, offer := range offers {
		if gone[symptomOf(offer.Finding)] <= 0 {
			f.refuse(offer, "the finding would remain")
			ok = false
		}
	}
	return ok
}
