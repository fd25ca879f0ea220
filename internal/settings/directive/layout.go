package directive

import (
	"go/ast"
	"go/token"
	"slices"
)

// A span is a stretch of code. The zero value is empty.
type span struct{ pos, end token.Pos }

func (s span) union(other span) span {
	if s == (span{}) {
		return other
	}
	return span{min(s.pos, other.pos), max(s.end, other.end)}
}

// A layout tells which code belongs to each line of a file.
type layout struct {
	file  *token.File
	lines []int        // those that hold code, in order
	spans map[int]span // by line: all that starts on it, and the calls that end on it
}

func newLayout(fset *token.FileSet, file *ast.File) *layout {
	l := &layout{file: fset.File(file.Package), spans: map[int]span{}}
	l.lines = []int{l.line(file.Package)}
	for _, decl := range file.Decls {
		ast.Inspect(decl, func(node ast.Node) bool {
			if _, comment := node.(*ast.CommentGroup); node == nil || comment || !node.Pos().IsValid() {
				return false
			}
			first, last := l.line(node.Pos()), l.line(node.End())
			l.lines = append(l.lines, first, last)
			l.spans[first] = l.spans[first].union(span{node.Pos(), node.End()})
			if _, call := node.(*ast.CallExpr); call {
				l.spans[last] = l.spans[last].union(span{node.Pos(), node.End()})
			}
			return true
		})
	}
	slices.Sort(l.lines)
	return l
}

func (l *layout) line(pos token.Pos) int { return l.file.PositionFor(pos, false).Line }

// scope returns the code that a comment speaks of: that of its own line if it has any, or else of the next that has.
func (l *layout) scope(comment *ast.Comment) span {
	i, _ := slices.BinarySearch(l.lines, l.line(comment.Pos()))
	if i == len(l.lines) {
		return span{}
	}
	return l.spans[l.lines[i]]
}
