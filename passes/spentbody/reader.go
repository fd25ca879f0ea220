package spentbody

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// renewReader gives each attempt a reader of its own. It shares none, since a
// transport may still be reading the last one when the next attempt starts.
func (b body) renewReader() string {
	name := b.v.Name()
	def, value := b.made()
	switch {
	case b.Calls(value, "bytes.NewReader", "strings.NewReader", "bytes.NewBuffer", "bytes.NewBufferString") && b.movable(def):
		b.Ahead(b.args[0], b.Cut(def))
	case !b.onlyRead():
		return b.seek(b.Calls(value, "os.Open"))
	case edit.IsNamed(b.v.Type(), "bytes", "Buffer"):
		b.replace(b.Sprintf("$bytes.NewReader(%s.Bytes())", name))
	case b.Calls(value, "os.Open") && b.closed():
		b.replace(b.Sprintf("$io.NewSectionReader(%s, 0, $math.MaxInt64)", name))
	default:
		return b.buffer()
	}
	return renewTitle
}

const renewTitle = "Make the reader anew for each attempt"

// onlyRead reports whether the body is passed as a plain io.Reader everywhere, so that any reader can take its place.
func (b body) onlyRead() bool {
	return !slices.ContainsFunc(b.args, func(arg ast.Expr) bool {
		call := b.Parent(arg).(*ast.CallExpr)
		return !isReader(paramType(b.Retry, call, slices.Index(call.Args, arg)))
	})
}

// seek rewinds the body before each attempt. One that the function has just opened is known to start at its beginning.
func (b body) seek(opened bool) string {
	if !opened {
		b.Doubt("the body starts at offset 0")
	}
	if !b.closed() {
		b.Doubt(b.Site.Attempt.Name + " does not close the body")
	}
	for _, arg := range b.args {
		if b.Repeats(arg.Pos()) {
			head := b.Sprintf("if _, err := %s.Seek(0, $io.SeekStart); err != nil", b.v.Name())
			b.Ahead(arg, edit.Block(head, b.Return(arg.Pos(), "err")))
		}
	}
	return "Seek to the start of the body before each attempt"
}

// movable reports whether the reader's definition can stand before its first use.
func (b body) movable(def ast.Node) bool {
	first := b.Statement(b.args[0])
	return b.Repeats(first.Pos()) && b.Fits(def, first.Pos()) &&
		!slices.ContainsFunc(b.Free(def), func(id *ast.Ident) bool { return b.Changes(b.Var(id)) }) &&
		!slices.ContainsFunc(b.References(b.v), func(id *ast.Ident) bool {
			return id.Pos() < first.Pos() || !b.Repeats(id.Pos()) || !edit.Holds(b.Parent(first), id.Pos())
		})
}

func (b body) replace(text string) {
	for _, arg := range b.args {
		b.Replace(arg, text)
	}
}

// closed reports whether the function closes the reader itself, and does not leave that to net/http.
func (b body) closed() bool {
	return slices.ContainsFunc(b.References(b.v), func(id *ast.Ident) bool {
		method, ok := b.Parent(id).(*ast.SelectorExpr)
		return ok && method.Sel.Name == "Close"
	})
}

const bufferTitle = "Read the body into memory once, and send it from there"

// buffer reads the body into memory before the attempts.
func (b body) buffer() string {
	data, source := b.Name("data", "payload"), b.v.Name()+b.field
	// What lies beyond a limit is not sent, and may not fit in memory.
	for i, arg := range b.args {
		if limited := b.Parent(arg).(*ast.CallExpr); b.Calls(limited, "io.LimitReader") {
			source, b.args[i] = b.Text(limited), limited
			if len(b.Free(limited)) > 1 {
				b.Abandon()
			}
		}
	}
	if b.Site.Form == site.Recursion {
		first := b.Stmts[0]
		b.Before(first, b.readAll(first, data, source))
	} else if setup := b.Setup(b.args[0].Pos()); setup != nil && b.Visible(b.v, setup.Pos()) && !b.Changes(b.v) {
		b.Before(setup, b.readAll(setup, data, source))
	} else {
		b.Abandon()
	}
	b.replace(b.Sprintf("$bytes.NewReader(%s)", data))
	return bufferTitle
}

func (b body) readAll(before ast.Stmt, data, source string) string {
	b.Doubt("the body always fits in memory")
	name, release := b.v.Name()+b.field, ""
	if closer, _, _ := types.LookupFieldOrMethod(b.v.Type(), true, nil, "Close"); closer != nil && b.field == "" && !b.closed() && b.v.Kind() == types.LocalVar {
		release = "defer " + name + ".Close()"
	}
	read := edit.Block(b.Sprintf("if %s, err = $io.ReadAll(%s); err != nil", data, source),
		b.Return(before.Pos(), b.Sprintf(`$fmt.Errorf("read the body: %%w", err)`)))
	return "// Each attempt needs the whole body.\nvar " + data + " []byte\n" + edit.Block("if "+name+" != nil", release, "var err error", read)
}
