// Package internal_test holds the architecture that docs/architecture.md describes.
package internal_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/retrylint/retrylint/"

// The imports from outside the module that the table governs. Any package may have any other.
const (
	ssa  = "golang.org/x/tools/go/ssa"
	disk = "os"
)

// mayImport lists what the packages in a folder may import. Folders are named without "internal/", and stand for
// all that lies below them. A package goes by the nearest row above it.
var mayImport = map[string][]string{
	"catalog": {"catalog"},
	"site":    {"catalog"},
	"guess":   {"catalog", "site"},
	"code":    {"code", ssa},

	// The interpreter makes no guess. The catalog and the site only lend types to what its values and traces carry.
	"sim/value":   {"code/ir", "catalog"},
	"sim/state":   {"code/ir", "catalog", "site", "sim/value"},
	"sim/machine": {"code/ir", "sim/value", "sim/state"},
	"sim":         {"code/ir", "code/wiring", "catalog", "site", "guess", "sim"},

	"analysis/retries": {"code", "catalog", "site", "guess", "sim", "settings/directive"},
	"analysis/agents":  {"code", "catalog", "site", "guess", ssa},
	"analysis/budget":  {"code", "catalog", "site", "guess", ssa, "analysis/agents", "settings/policy", "settings/symbol"},

	// A rule or a fix that needs SSA, the simulator or another rule shows a gap in the description of a site.
	"fixes":              {"code/source", "code/ssautil", "catalog", "site", "guess", "fixes"},
	"fixes/edit":         {"code/source", "code/ssautil", "catalog", disk}, // for os.Expand
	"rule":               {"catalog", "site", "guess", "fixes/edit"},
	"passes":             rules,
	"passes/agentloop":   append([]string{"analysis/agents"}, rules...),
	"passes/toolerror":   append([]string{"analysis/agents"}, rules...),
	"passes/retrypolicy": append([]string{"analysis/budget", "settings/policy", "settings/spelling", "settings/symbol"}, rules...),

	"settings":          {"catalog", "site", "guess", "rule", "settings", disk},
	"settings/baseline": {"settings/document", "output/finding", "output/plain"},

	// Output takes plain data. Only a report reads files, for the lines that it quotes.
	"output":        {"catalog", "site", "rule", "fixes/edit", "output"},
	"output/report": {"site", "rule", "output", disk},

	"suite": {
		"code/source", "catalog", "site", "guess", "analysis", "fixes", "rule", "passes", "settings",
		"output/finding", "output/plain",
	},
	"driver": {
		"code/source", "code/ir", "catalog", "site", "fixes/edit", "fixes/conflict", "rule", "settings", "suite",
		"output", "driver", disk,
	},
	"analyzer": {"rule", "suite", "driver/load", disk},
	"cmd":      {"driver", disk},
	"ruletest": {},
}

var rules = []string{"catalog", "site", "guess", "fixes", "rule", "code/ssautil"}

func TestImportsFollowTheTable(t *testing.T) {
	project, used := os.DirFS(".."), map[string]bool{}
	for _, name := range sources(t, project) {
		row := rowOf(short(path.Dir(name)))
		if row == "" {
			t.Errorf("%s: the table has no row for this package", name)
			continue
		}
		used[row] = true
		for _, imported := range governedImports(t, project, name) {
			within := func(folder string) bool { return strings.HasPrefix(imported+"/", folder+"/") }
			if !slices.ContainsFunc(mayImport[row], within) {
				t.Errorf("%s imports %s, which %s may not", name, imported, row)
			}
		}
	}
	for row := range mayImport {
		if !used[row] {
			t.Errorf("the table has a row for %s, which holds no package", row)
		}
	}
}

func short(folder string) string { return strings.TrimPrefix(folder, "internal/") }

// rowOf returns the row of the table that a package goes by, or "".
func rowOf(pkg string) string {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, ok := mayImport[pkg]; ok {
			return pkg
		}
	}
	return ""
}

// sources returns the Go files of the module, without its tests.
func sources(t *testing.T, project fs.FS) (names []string) {
	for _, root := range []string{"analyzer", "cmd", "internal", "passes"} {
		err := fs.WalkDir(project, root, func(name string, _ fs.DirEntry, err error) error {
			if path.Base(name) == "testdata" {
				return fs.SkipDir
			}
			if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

// governedImports returns those imports of a file that the table governs, as it names them.
func governedImports(t *testing.T, project fs.FS, name string) (imports []string) {
	text, err := fs.ReadFile(project, name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if folder, ours := strings.CutPrefix(imported, module); ours {
			imports = append(imports, short(folder))
		} else if imported == disk || strings.HasPrefix(imported, ssa) {
			imports = append(imports, imported)
		}
	}
	return imports
}
