package ir

import (
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
)

// An Offset is a position that keeps its meaning in a fact. It counts the bytes of a unit's files, one file after
// the other, from 1. Zero is no position. Only the user's own packages have offsets.
type Offset int32

// A Span is a stretch of one file.
type Span struct{ From, To Offset }

// A File is what it takes to turn offsets into lines and columns. It does not say where its package lies,
// so that a fact is the same in every copy of a module.
type File struct {
	Name      string // within the package's folder
	Base      Offset // of its first byte
	Size      int
	Lines     []int // the length of each line but the last
	Generated bool
}

// A Locator turns the positions of a package into offsets.
type Locator struct {
	fset  *token.FileSet
	bases map[*token.File]Offset
}

// Offset returns the offset of a position, or 0 if that lies in none of the unit's files.
func (l Locator) Offset(pos token.Pos) Offset {
	file := l.fset.File(pos)
	if l.bases[file] == 0 {
		return 0
	}
	return l.bases[file] + Offset(file.Offset(pos))
}

// Locate gives a unit that has just been lowered its files and its offsets.
func (u *Unit) Locate(fset *token.FileSet, files []*ast.File, origins map[*Func]Origin) Locator {
	l := Locator{fset, map[*token.File]Offset{}}
	starts := map[token.Pos]token.Pos{} // of calls, by their opening parentheses
	next := Offset(1)
	for _, tree := range files {
		file := fset.File(tree.FileStart)
		if fset.Position(tree.Package).Filename != file.Name() {
			continue // it is a translation, such as cgo's, of what the user wrote
		}
		described := File{Name: filepath.Base(file.Name()), Base: next, Size: file.Size(), Generated: ast.IsGenerated(tree)}
		for i, lines := 1, file.Lines(); i < len(lines); i++ {
			described.Lines = append(described.Lines, lines[i]-lines[i-1])
		}
		u.code.Files, l.bases[file] = append(u.code.Files, described), next
		next += Offset(file.Size()) + 1
		for n := range ast.Preorder(tree) {
			if call, ok := n.(*ast.CallExpr); ok {
				starts[call.Lparen] = call.Pos()
			}
		}
	}
	for _, fn := range u.code.Funcs {
		for _, in := range fn.Instrs() {
			if in.At = l.Offset(in.pos); in.Op == Call {
				in.From = l.Offset(starts[in.pos])
			}
		}
		for i, stmt := range origins[fn].Loops {
			from, to := headOf(stmt)
			fn.Loops[i].Head = Span{l.Offset(from), l.Offset(to)}
		}
	}
	return l
}

func headOf(loop ast.Stmt) (from, to token.Pos) {
	switch loop := loop.(type) {
	case *ast.ForStmt:
		return loop.For, loop.Body.Lbrace
	case *ast.RangeStmt:
		return loop.For, loop.Body.Lbrace
	case *ast.LabeledStmt:
		if inner, ok := loop.Stmt.(*ast.ForStmt); ok && inner.Init == nil && inner.Cond == nil {
			return headOf(inner)
		}
		return loop.Pos(), loop.Colon
	}
	return token.NoPos, token.NoPos
}

// fileAt returns the index of the file that holds an offset, or -1.
func (l *Layout) fileAt(at Offset) int {
	return slices.IndexFunc(l.Files, func(f File) bool { return f.Base <= at && at <= f.Base+Offset(f.Size) })
}

// A Position is a place in one of the files of a package. It is zero for code that lies in none.
type Position struct {
	File         string
	Line, Column int
	Generated    bool
}

// Position returns where an instruction of the function lies.
func (f *Func) Position(in *Instr) Position {
	if f.unit.view != nil {
		f.unit.view.read.Funcs[f.Name] = true
	}
	return f.unit.code.position(in.At)
}

func (l *Layout) position(at Offset) Position {
	i := l.fileAt(at)
	if i < 0 {
		return Position{}
	}
	file := l.Files[i]
	line, rest := 0, int(at-file.Base)
	for ; line < len(file.Lines) && rest >= file.Lines[line]; line++ {
		rest -= file.Lines[line]
	}
	return Position{file.Name, line + 1, rest + 1, file.Generated}
}

// Place adds the files of an imported unit, which lie in dir, to an importer's file set.
// It returns the function that turns the unit's offsets into positions there.
func (l *Layout) Place(fset *token.FileSet, dir string) func(Offset) token.Pos {
	added := make([]*token.File, len(l.Files))
	for i, f := range l.Files {
		lines := make([]int, 1, len(f.Lines)+1)
		for _, length := range f.Lines {
			lines = append(lines, lines[len(lines)-1]+length)
		}
		added[i] = fset.AddFile(filepath.Join(dir, f.Name), -1, f.Size)
		added[i].SetLines(lines)
	}
	return func(at Offset) token.Pos {
		i := l.fileAt(at)
		if i < 0 {
			return token.NoPos
		}
		return added[i].Pos(int(at - l.Files[i].Base))
	}
}

// Copy returns a unit with the same code, whose functions' retries can be changed.
// If place is not nil, it gives the instructions their positions.
func (u *Unit) Copy(place func(Offset) token.Pos) *Unit {
	out := *u
	out.view, out.code.Funcs = nil, make([]*Func, len(u.code.Funcs))
	for i, fn := range u.Funcs() {
		out.code.Funcs[i] = new(*fn)
		if place == nil {
			continue
		}
		out.code.Funcs[i].Blocks = slices.Clone(fn.Blocks)
		for b, block := range fn.Blocks {
			out.code.Funcs[i].Blocks[b].Instrs = slices.Clone(block.Instrs)
		}
		for _, in := range out.code.Funcs[i].Instrs() {
			in.pos = place(in.At)
		}
	}
	out.linkFuncs()
	return &out
}
