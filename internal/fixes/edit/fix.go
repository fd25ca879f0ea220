// Package edit holds the parts that suggested fixes are made of.
//
// A [Fix] gathers the edits for one finding in one declaration, and a [Set] those in several. Whatever turns
// out to be impossible or unsafe on the way marks the fix as abandoned, so that
// the code that builds it needs no error checks: [Fix.Done] then returns nothing.
//
// Text that is handed to a Fix starts at column one, with tabs for its own
// nesting and no final newline. It is indented for the place where it goes.
package edit

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// A Fix is one suggested fix in the making.
type Fix struct {
	Pass *analysis.Pass
	Info *types.Info
	File *ast.File
	Decl ast.Decl // the top-level declaration that is being fixed
	Aim  Aim      // what the fix is to change in the behavior of its retry

	set       *Set
	trees     map[ast.Decl]inspector.Cursor
	lines     *token.File
	src       []byte
	edits     []analysis.TextEdit
	imports   map[string]string // the imports to add, by local name
	names     map[string]bool   // the names that this fix declares
	helpers   []helper
	unsafe    string
	abandoned bool
}

// New starts a fix of the top-level declaration that holds pos. It returns nil
// if there is none, or if the file on disk is not the one that was parsed, as with cgo.
func New(pass *analysis.Pass, pos token.Pos) *Fix {
	file := fileAt(pass, pos)
	if file == nil {
		return nil
	}
	lines := pass.Fset.File(pos)
	src, err := pass.ReadFile(lines.Name())
	i := slices.IndexFunc(file.Decls, func(decl ast.Decl) bool { return Holds(decl, pos) })
	if err != nil || len(src) != lines.Size() || i < 0 || pass.Fset.Position(pos).Filename != lines.Name() {
		return nil
	}
	return &Fix{
		Pass: pass, Info: pass.TypesInfo, File: file, Decl: file.Decls[i],
		trees: map[ast.Decl]inspector.Cursor{},
		lines: lines, src: src,
		imports: map[string]string{}, names: map[string]bool{},
	}
}

func fileAt(pass *analysis.Pass, pos token.Pos) *ast.File {
	for _, file := range pass.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			return file
		}
	}
	return nil
}

// Abandon gives the fix up.
func (f *Fix) Abandon() { f.abandoned = true }

// Doubt makes the fix an unsafe one. The text completes "check that ...". The first doubt is the one that is told.
func (f *Fix) Doubt(check string) { f.unsafe = cmp.Or(f.unsafe, check) }

// Done returns the fix under a title. It returns nil if the fix is empty or was abandoned.
func (f *Fix) Done(title string) []Proposal { return f.Set().Done(title) }

// finish returns the edits of the file with those of its imports, or nil if they cannot all be made.
func (f *Fix) finish() []analysis.TextEdit {
	if f.abandoned {
		return nil
	}
	f.dropUnusedImports()
	f.addImports()
	f.sortEdits()
	for i, e := range f.edits {
		if i > 0 && f.edits[i-1].End > e.Pos {
			return nil
		}
		if bytes.Contains(f.src, []byte("\r\n")) {
			f.edits[i].NewText = bytes.ReplaceAll(e.NewText, []byte("\n"), []byte("\r\n"))
		}
	}
	return f.edits
}

func (f *Fix) sortEdits() {
	slices.SortStableFunc(f.edits, func(a, b analysis.TextEdit) int { return cmp.Or(int(a.Pos-b.Pos), int(a.End-b.End)) })
}

// GoAtLeast reports whether the file may use what came with a release such as "go1.22".
func (f *Fix) GoAtLeast(release string) bool {
	current := cmp.Or(f.Info.FileVersions[f.File], f.Pass.Pkg.GoVersion())
	return current == "" || version.Compare(version.Lang(current), release) >= 0
}

// Text returns the source of a node, with the indentation of its first line taken off the others.
func (f *Fix) Text(n ast.Node) string {
	text := f.Between(n.Pos(), n.End())
	if spansRawString(text) {
		f.Abandon()
	}
	return strings.ReplaceAll(text, "\n"+f.Indent(n.Pos()), "\n")
}

// spansRawString reports whether indenting the text might change a string in it.
func spansRawString(text string) bool {
	return slices.ContainsFunc(scan(text), func(w word) bool { return w.tok == token.STRING && strings.Contains(w.text, "\n") })
}

// Between returns the source between two positions as it stands, but for carriage returns.
func (f *Fix) Between(pos, end token.Pos) string {
	if !f.inFile(pos) || !f.inFile(end) || end < pos {
		f.Abandon()
		return ""
	}
	return strings.ReplaceAll(string(f.src[f.lines.Offset(pos):f.lines.Offset(end)]), "\r", "")
}

// Indent returns the white space at the start of the line that holds pos.
func (f *Fix) Indent(pos token.Pos) string {
	line := f.Between(f.lineStart(pos), f.lineEnd(pos))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// SameLine reports whether two positions are on one line.
func (f *Fix) SameLine(a, b token.Pos) bool { return f.lineStart(a) == f.lineStart(b) }

func (f *Fix) inFile(pos token.Pos) bool { return f.File.FileStart <= pos && pos <= f.File.FileEnd }

func (f *Fix) lineStart(pos token.Pos) token.Pos {
	return f.lines.Pos(bytes.LastIndexByte(f.src[:f.lines.Offset(pos)], '\n') + 1)
}

// lineEnd returns the position of the line ending that follows pos.
func (f *Fix) lineEnd(pos token.Pos) token.Pos {
	if i := bytes.IndexAny(f.src[f.lines.Offset(pos):], "\r\n"); i >= 0 {
		return pos + token.Pos(i)
	}
	return f.File.FileEnd
}

func (f *Fix) nextLine(pos token.Pos) token.Pos {
	if i := bytes.IndexByte(f.src[f.lines.Offset(pos):], '\n'); i >= 0 {
		return pos + token.Pos(i+1)
	}
	return f.File.FileEnd
}

func (f *Fix) startsLine(pos token.Pos) bool {
	return strings.TrimSpace(f.Between(f.lineStart(pos), pos)) == ""
}

// endsLine reports whether nothing but a comment follows pos on its line.
func (f *Fix) endsLine(pos token.Pos) bool {
	rest := strings.TrimSpace(f.Between(pos, f.lineEnd(pos)))
	return rest == "" || strings.HasPrefix(rest, "//")
}
