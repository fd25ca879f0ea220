package run

import (
	"cmp"
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// An index finds code in a program.
type index struct{ program *load.Program }

func newIndex(program *load.Program) *index { return &index{program} }

func (x *index) span(pos, end token.Pos) finding.Span {
	return finding.Span{Start: x.program.Fset.Position(pos), End: x.program.Fset.Position(cmp.Or(end, pos))}
}

func fileAt(pkg *packages.Package, pos token.Pos) *ast.File {
	for _, file := range pkg.Syntax {
		if file.FileStart <= pos && pos < file.FileEnd {
			return file
		}
	}
	return nil
}
