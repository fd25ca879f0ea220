package edit

import (
	"go/ast"
	"go/format"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// Insert puts text at a position.
func (f *Fix) Insert(pos token.Pos, text string) { f.Splice(pos, pos, text) }

// Replace puts text in the place of a node.
func (f *Fix) Replace(n ast.Node, text string) { f.Splice(n.Pos(), n.End(), text) }

// Splice puts text in the place of the source between two positions. The fix
// is abandoned if that would lose a comment.
func (f *Fix) Splice(pos, end token.Pos, text string) {
	for _, group := range f.File.Comments {
		for _, c := range group.List {
			if pos <= c.Pos() && c.Pos() < end && !strings.Contains(text, c.Text) {
				f.Abandon()
			}
		}
	}
	first, rest, more := strings.Cut(text, "\n")
	if more {
		margin := f.Indent(pos)
		first += "\n" + indent(rest, margin)
		if strings.HasSuffix(text, "\n") {
			first += margin
		}
	}
	f.add(pos, end, first)
}

// Before puts statements before one, above its label and its comment. Given a
// part of a statement, such as an if's init, it puts them before the whole.
func (f *Fix) Before(n ast.Node, text string) {
	stmt := f.Statement(n)
	if !f.startsLine(stmt.Pos()) {
		f.Insert(stmt.Pos(), text+"\n")
		return
	}
	f.add(f.above(stmt.Pos()), token.NoPos, indent(text, f.margin(stmt))+"\n")
}

// After puts statements after one, or after the statement that n is part of.
func (f *Fix) After(n ast.Node, text string) {
	stmt := f.Statement(n)
	pos := stmt.End()
	if f.endsLine(pos) {
		pos = f.lineEnd(pos)
	}
	f.add(pos, pos, "\n"+indent(text, f.margin(stmt)))
}

// Prepend puts statements at the start of a block.
func (f *Fix) Prepend(block *ast.BlockStmt, text string) {
	if f.SameLine(block.Lbrace, block.Rbrace) {
		f.Replace(block, strings.TrimSpace(Block("", text, strings.TrimSpace(f.Between(block.Lbrace+1, block.Rbrace)))))
		return
	}
	text = "\n" + indent(text, f.Indent(block.Rbrace)+"\t")
	if f.endsLine(block.Lbrace + 1) {
		f.add(f.lineEnd(block.Lbrace), token.NoPos, text)
	} else {
		f.add(block.Lbrace+1, token.NoPos, text+"\n")
	}
}

// Append puts statements at the end of a block.
func (f *Fix) Append(block *ast.BlockStmt, text string) {
	text = indent(text, f.Indent(block.Rbrace)+"\t") + "\n"
	if f.startsLine(block.Rbrace) {
		f.add(f.lineStart(block.Rbrace), token.NoPos, text)
	} else {
		f.add(block.Rbrace, token.NoPos, "\n"+text)
	}
}

// Label gives a statement a label, on a line of its own below what has been put before it.
func (f *Fix) Label(stmt ast.Node, name string) {
	if !f.startsLine(stmt.Pos()) {
		f.Abandon()
	}
	f.add(f.lineStart(stmt.Pos()), token.NoPos, strings.TrimPrefix(f.Indent(stmt.Pos()), "\t")+name+":\n")
}

// LoopHead gives a loop that has at most a condition its init and post statements. The init may be empty.
func (f *Fix) LoopHead(loop *ast.ForStmt, init, post string) {
	if loop.Cond == nil {
		f.Splice(loop.For, loop.Body.Lbrace, "for "+init+"; ; "+post+" ")
		return
	}
	f.Splice(loop.For, loop.Cond.Pos(), "for "+init+"; ")
	f.Splice(loop.Cond.End(), loop.Body.Lbrace, "; "+post+" ")
}

// Delete removes a statement, with its line if nothing else is on it.
func (f *Fix) Delete(n ast.Node) {
	if f.startsLine(n.Pos()) && strings.TrimSpace(f.Between(n.End(), f.lineEnd(n.End()))) == "" {
		f.Splice(f.lineStart(n.Pos()), f.nextLine(n.End()), "")
	} else {
		f.Replace(n, "")
	}
}

// AddArg gives a call one more argument, on a line of its own if the last one has one.
func (f *Fix) AddArg(call *ast.CallExpr, text string) {
	if call.Ellipsis.IsValid() {
		f.Abandon()
	}
	f.extend(call.Lparen, call.Args, call.Rparen, text)
}

// AddElement gives a composite literal one more element, in the manner of AddArg.
func (f *Fix) AddElement(lit *ast.CompositeLit, text string) {
	f.extend(lit.Lbrace, lit.Elts, lit.Rbrace, text)
}

func (f *Fix) extend(open token.Pos, list []ast.Expr, closing token.Pos, text string) {
	switch {
	case f.startsLine(closing):
		f.add(f.lineStart(closing), token.NoPos, indent(text, f.Indent(closing)+"\t")+",\n")
	case len(list) == 0:
		f.Insert(open+1, text)
	default:
		f.Insert(list[len(list)-1].End(), ", "+text)
	}
}

// add records an edit as it is. Without an end it is an insertion.
func (f *Fix) add(pos, end token.Pos, text string) {
	end = max(pos, end)
	if !f.inFile(pos) || !f.inFile(end) {
		f.Abandon()
		return
	}
	// Drivers may reorder insertions at one offset, so those of one fix are joined.
	if i := slices.IndexFunc(f.edits, func(e analysis.TextEdit) bool { return e.Pos == pos && e.End == pos }); i >= 0 && pos == end && pos != f.File.FileEnd {
		f.edits[i].NewText = append(f.edits[i].NewText, text...)
		return
	}
	f.edits = append(f.edits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(text)})
}

// above returns the start of the line that holds pos, or of the comment that stands right above it.
func (f *Fix) above(pos token.Pos) token.Pos {
	start := f.lineStart(pos)
	for _, group := range f.File.Comments {
		if f.nextLine(group.End()) == start && f.startsLine(group.Pos()) {
			return f.lineStart(group.Pos())
		}
	}
	return start
}

// margin returns the indentation of a statement, which its label does not share.
func (f *Fix) margin(stmt ast.Node) string {
	if labeled, ok := stmt.(*ast.LabeledStmt); ok {
		return f.margin(labeled.Stmt)
	}
	return f.Indent(stmt.Pos())
}

// Block returns a head such as "if err != nil" with a body in braces. Empty statements are left out.
func Block(head string, body ...string) string {
	body = slices.DeleteFunc(slices.Clone(body), func(stmt string) bool { return stmt == "" })
	return head + " {\n" + indent(strings.Join(body, "\n"), "\t") + "\n}"
}

func indent(text, margin string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = margin + line
		}
	}
	return strings.Join(lines, "\n")
}

// AmongArguments returns an expression as gofmt spaces it in a call with several arguments.
func AmongArguments(expr string) string {
	const head, tail = "f(_, ", ")"
	text, err := format.Source([]byte(head + expr + tail))
	if err != nil || strings.Contains(expr, "\n") {
		return expr
	}
	return strings.TrimSuffix(strings.TrimPrefix(string(text), head), tail)
}
