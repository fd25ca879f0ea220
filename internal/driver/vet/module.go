package vet

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/code/source"
)

// describeModule fills in the unit's module, which the go command does itself from Go 1.27 on.
func describeModule(unit *unitchecker.Config) {
	path, version := unit.ModulePath, unit.ModuleVersion //nolint:staticcheck // Go 1.26 sets only the deprecated fields
	if unit.Module != nil || path == "" {
		return
	}
	unit.Module = &analysis.Module{Path: path, Version: version, GoVersion: unit.GoVersion}
	if version != "" && isReplacedByDirectory(unit) {
		unit.Module.Replace = &analysis.Module{}
	}
}

// isReplacedByDirectory reports whether the files of a required module come from elsewhere than the module cache.
func isReplacedByDirectory(unit *unitchecker.Config) bool {
	dir, module := filepath.ToSlash(unit.Dir), unit.Module
	if !source.IsVendored(dir, unit.ImportPath) {
		root := strings.TrimSuffix(dir, strings.TrimPrefix(unit.ImportPath, module.Path))
		return !strings.Contains(filepath.Base(root), "@v")
	}
	list, _ := os.ReadFile(strings.TrimSuffix(dir, unit.ImportPath) + "modules.txt") // the go command has just read it
	for line := range strings.Lines(string(list)) {
		if replacement, ok := strings.CutPrefix(line, "# "+module.Path+" "+module.Version+" => "); ok {
			return strings.HasPrefix(replacement, ".") || filepath.IsAbs(replacement)
		}
	}
	return false
}

func isOwn(unit *unitchecker.Config) bool {
	if unit.Module == nil {
		return source.Origin{ImportPath: unit.ImportPath}.Own(false)
	}
	return source.OriginIn(unit.Module, unit.ImportPath).Own(false)
}
