package stdlib

import (
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A sink is a hash or a strings.Builder that this path has made. All that is written to it
// is one text, which it keeps in a member of its own.
const textMember = value.Hole + "text"

// callSink makes a hash, or runs a call that writes to a sink or reads it. It returns nil for any other call.
func (m Model) callSink(c *calls.Call) *value.Value {
	w, t := &c.Path, c.ResultType()
	if t.Pkg == "hash" && t.Kind == ir.Interface && c.Body == nil && !c.IsMethod() && len(c.Sig.Returns) == 1 {
		content := &value.Value{Kind: value.Record, ID: c.ID, Type: t, Provenance: m.ProvenanceOf(w, c.Args...)}
		return m.Alloc(w, c.ID, t, content)
	}
	if len(c.Args) == 0 || !m.isSink(w, c.Args[0]) {
		return nil
	}
	sink, text := c.Args[0], m.textOf(w, c.Args[0])
	writes := c.Symbol() == "io.WriteString" || c.IsMethod() && strings.HasPrefix(c.Short, "Write")
	switch {
	case writes:
		m.Write(w, sink, c.Args[1])
		return results(c, value.Provenance{})
	case !c.IsMethod():
		return nil
	case c.Short == "String":
		return text
	case c.Short == "Reset":
		m.Assign(w, value.Inside(sink, textMember, value.NoType), value.TextOf(""))
		return value.Nil
	case strings.HasPrefix(c.Short, "Sum"):
		return results(c, m.ProvenanceOf(w, c.Args...))
	}
	return nil
}

func (m Model) isSink(w *state.Path, v *value.Value) bool {
	return v.Kind == value.Ref && (v.Type.Pkg == "hash" || v.Type.Is("strings", "Builder")) && m.Root(w, v).Local
}

// textOf returns what has been written to a sink.
func (m Model) textOf(w *state.Path, sink *value.Value) *value.Value {
	content := m.Load(w, sink, value.NoType)
	if f := content.Field(textMember); f != nil && content.Rest == nil {
		return f.Value
	}
	if content.Kind == value.Record && content.Rest == nil {
		return value.TextOf("")
	}
	return value.Templated(value.Hole, content.ID).Inheriting(m.ProvenanceOf(w, content))
}

// Write adds a value to what a writer of this path's own holds.
func (m Model) Write(w *state.Path, writer, v *value.Value) {
	l := m.ProvenanceOf(w, v)
	if !m.isSink(w, writer) {
		m.Amend(w, writer, func(content *value.Value) { content.Absorb(l) })
		return
	}
	before, added := m.textOf(w, writer), value.Hole
	if v.Kind == value.Text {
		added = v.Str
	}
	text := value.Templated(before.Template()+added, before.ID.With(v.ID), before).Inheriting(l)
	m.Assign(w, value.Inside(writer, textMember, value.NoType), text)
}

// callEncoding runs the encoders that fill the buffer in their first parameter, as hex.Encode and PutUint64 do.
func (m Model) callEncoding(c *calls.Call) *value.Value {
	fills := c.Short == "Encode" || strings.HasPrefix(c.Short, "Put")
	if !fills || len(c.Params()) != 2 || c.ParamType(0).Kind != ir.List {
		return nil
	}
	l := m.ProvenanceOf(&c.Path, c.Arg(2))
	m.Overwrite(&c.Path, c.Arg(1), c.ID, l)
	return results(c, value.Provenance{})
}

// callTime runs the methods that cut a moment down to an hour or more, which the next attempt will most likely share.
func (m Model) callTime(c *calls.Call) *value.Value {
	if !c.IsMethod() || c.Args[0].Fresh == nil || !c.Args[0].Type.Is("time", "Time") {
		return nil
	}
	var hit guess.Hit
	switch c.Short {
	case "Year", "Month", "Day", "YearDay", "Date", "ISOWeek", "Hour":
		hit = m.Guess.CoarseTime(time.Hour)
	case "Truncate":
		if d, known := c.Arg(1).Integer(); known {
			hit = m.Guess.CoarseTime(time.Duration(d))
		}
	case "Format":
		if layout, known := c.Arg(1).Exact(); known {
			moment := time.Date(2001, 1, 1, 1, 0, 0, 0, time.UTC)
			if moment.Format(layout) == moment.Add(time.Hour-time.Millisecond).Format(layout) {
				hit = m.Guess.CoarseTime(time.Hour)
			}
		}
	}
	if !m.Guessed(hit) {
		return nil
	}
	return results(c, value.Provenance{Taint: c.Args[0].Taint | value.FromUnseen})
}
