package residue

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// A pour is a write to a writer that was made before the first attempt.
type pour struct {
	stack
	writer *value.Value
	at     token.Pos
	piece  bool // it writes a piece that is at hand, and does not copy a stream
}

// observeWrite records a call that writes to a writer from outside the attempt.
func (w *Watcher) observeWrite(c *calls.Call, result *value.Value) {
	if c.Trace.Failed != nil || c.Target == nil || c.Body != nil && !w.m.Costly[c.Body] {
		return
	}
	if c.Symbol() == "io.MultiWriter" {
		w.joined[result.ID], _ = w.m.Elements(&c.Path, c.Args[0])
		return
	}
	writer, source := destination(c)
	if writer == nil || source != nil && (w.earlier[source.ID] || w.countIsTested()) {
		return // the next attempt goes on where this one stops reading, or knows whether anything was written
	}
	for _, v := range append([]*value.Value{writer}, w.joined[writer.ID]...) {
		isLasting := v.DependsOn(value.FromShared) && !v.DependsOn(value.FromParam|value.FromEarlier)
		isStream := v.Type.Has("RemoteAddr") || v.Type.Base().Pkg == "net" || isLasting
		if w.earlier[v.ID] && v.Kind != value.Null && !isStream && (source != nil || isSink(v)) {
			w.pours = append(w.pours, pour{w.stack(), v, w.m.Here().Inner, source == nil})
		}
	}
}

// destination returns the writer that a call writes to, or nil, and the reader that it copies, if any.
func destination(c *calls.Call) (writer, source *value.Value) {
	switch symbol := c.Symbol(); {
	case symbol == "io.Copy" || symbol == "io.CopyN" || symbol == "io.CopyBuffer":
		return c.Args[0], c.Args[1]
	case symbol == "io.TeeReader":
		return c.Args[1], c.Args[0]
	case c.IsMethod() && c.Short == "ReadFrom" && len(c.Args) == 2:
		return c.Args[0], c.Args[1]
	case symbol == "io.WriteString" || strings.HasPrefix(symbol, "fmt.Fprint"):
		return c.Args[0], nil
	case c.IsMethod() && (c.Short == "Write" || c.Short == "WriteString" || c.Short == "Encode"):
		return c.Args[0], nil
	case c.ErrorIndex() < 0 || c.Reach == catalog.Local || c.Reach == catalog.Pure:
		return nil, nil
	}
	for i, arg := range c.Params() {
		if c.ParamType(i).Is("io", "Writer") && c.Context() != nil {
			return arg, nil
		}
	}
	return nil, nil
}

// isSink reports whether a writer is known to keep what it is given as one result, and so to be no log or terminal.
func isSink(v *value.Value) bool {
	t := v.Type
	opened := t.Is("os", "File") && v.DependsOn(value.FromEarlier)
	return opened || t.Is("bytes", "Buffer") || t.Is("strings", "Builder") || t.Has("Sum")
}

// countIsTested reports whether the code compares the number of bytes that the current call has copied with zero.
func (w *Watcher) countIsTested() bool {
	d := w.code.Of(w.m.Top.Func)
	for _, p := range d.Users(w.m.Top.Instr.Dst) {
		if count := d.Instr(p); count.Op == ir.Extract && count.N == 0 {
			return slices.ContainsFunc(d.Users(count.Dst), func(p ir.Point) bool {
				in := d.Instr(p)
				return in.Op == ir.Binary && d.Const(in.Args[1]).Kind == ir.Number && d.Const(in.Args[1]).Int == 0
			})
		}
	}
	return false
}

// tornWriter returns the writer that an attempt can leave half written, and that nothing resets, or nil.
func (w *Watcher) tornWriter(retried []*state.Operation) *site.Leftover {
	if len(w.pours) == 0 || w.mayCall("Seek", "Reset", "Stat") || w.mayEmpty() || w.asksForRange() {
		return nil
	}
	for _, p := range w.pours {
		drained := slices.ContainsFunc(w.ops, func(op performed) bool { return slices.Contains(op.Readers, p.writer.ID) })
		replaced := slices.ContainsFunc(w.stores, func(s store) bool { return s.addr.ID == p.writer.ID })
		op := w.failsAfter(p.stack, retried, func(op *state.Operation) bool {
			if w.relays(p) && !w.isAt(op, p.stack) {
				return true
			}
			// To put a piece in memory cannot fail, and a file that takes pieces may be a log.
			return !p.piece || op.Attempt.Reach != catalog.Local && op.Attempt.Reach != catalog.Pure && !op.Attempt.Blunt
		})
		isLog := p.piece && p.writer.Type.Is("os", "File") && !w.repeatsWithin(p.stack) && op != nil && !w.isAt(op, p.stack)
		if op != nil && !drained && !replaced && !isLog {
			return &site.Leftover{Kind: site.Written, Pos: p.at, Before: op.Attempt.Chain}
		}
	}
	return nil
}

// relays reports whether a writer is given piece after piece of what a request of the attempt has opened.
func (w *Watcher) relays(p pour) bool {
	opens := func(op performed) bool {
		return op.Attempt.Remote() && w.follows(op.stack, p.stack) && !w.repeatsWithin(op.stack)
	}
	return p.piece && w.repeatsWithin(p.stack) && slices.ContainsFunc(w.ops, opens)
}

// mayEmpty reports whether the attempt cuts a buffer back, or a file to nothing. To trim a file to another
// length does not move the place where the next write goes.
func (w *Watcher) mayEmpty() bool {
	return w.mayCallWith("Truncate", func(d *ir.DefUse, call *ir.Instr) bool {
		length := d.Const(call.Args[len(call.Args)-1])
		return d.Callee(call.Callee).Pkg == "bytes" || length.Kind == ir.Number && length.Int == 0
	})
}

// isAt reports whether an operation is the call that runs at a stack.
func (w *Watcher) isAt(op *state.Operation, s stack) bool {
	return slices.ContainsFunc(w.ops, func(seen performed) bool { return seen.ID == op.ID && slices.Equal(seen.stack, s) })
}

// asksForRange reports whether the attempt can ask a server for the rest of a download.
func (w *Watcher) asksForRange() bool {
	return slices.ContainsFunc(w.attemptCode(), func(fn *ir.Func) bool {
		return slices.ContainsFunc(fn.Consts, func(c ir.Const) bool {
			return c.Kind == ir.Text && (strings.EqualFold(c.Str, "Range") || strings.HasPrefix(c.Str, "bytes="))
		})
	})
}
