package retries

import (
	"go/token"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A locator gives positions to the instructions of the user's other packages.
//
// A diagnostic can only hold positions of its pass's file set, and under go vet that has no file of an import.
// So each such position becomes a file of one byte, which a line directive maps to the real place.
type locator struct {
	pass    *analysis.Pass
	own     *ir.Unit
	known   map[*ir.Instr]token.Pos
	folders map[string]string // by import path
}

func (l *locator) pos(fn *ir.Func, in *ir.Instr) token.Pos {
	unit := fn.Unit()
	if unit == l.own {
		return in.Pos()
	}
	pos, known := l.known[in]
	if known {
		return pos
	}
	if _, known := l.folders[unit.Path]; !known {
		l.folders[unit.Path] = l.folderOf(unit.Path)
	}
	if at, dir := fn.Position(in), l.folders[unit.Path]; at.File != "" && dir != "" {
		name := filepath.Join(dir, at.File)
		file := l.pass.Fset.AddFile(name, -1, 1)
		file.AddLineColumnInfo(0, name, at.Line, at.Column)
		pos = file.Pos(0)
	}
	l.known[in] = pos
	return pos
}

// folderOf returns the folder of one of the user's packages, or "" if the pass cannot tell.
func (l *locator) folderOf(path string) string {
	pass := l.pass
	for _, imported := range pass.Pkg.Imports() {
		if imported.Path() != path {
			continue
		}
		if names := imported.Scope().Names(); len(names) > 0 {
			if name := pass.Fset.Position(imported.Scope().Lookup(names[0]).Pos()).Filename; filepath.IsAbs(name) {
				return filepath.Dir(name)
			}
		}
	}
	if pass.Module == nil || !strings.HasPrefix(path+"/", pass.Module.Path+"/") {
		return ""
	}
	// Within a module, folders lie as import paths do.
	way, err := filepath.Rel(filepath.FromSlash(pass.Pkg.Path()), filepath.FromSlash(path))
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(pass.Fset.Position(pass.Files[0].Package).Filename), way)
}
