package effects

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Drains holds for a call that reads a reader to its end.
func (d Describer) Drains(c *calls.Call) bool {
	if c.Target != nil && (c.Target.Pkg == "io" || c.Target.Pkg == "io/ioutil") {
		return c.Short == "ReadAll" || c.Short == "Copy"
	}
	return d.Guessed(d.Guess.Drainer(c.Short))
}

// readersSentBy returns the readers that a call is given to read: by themselves, or in a field of a request.
func (d Describer) readersSentBy(c *calls.Call) (readers []value.ID) {
	if c.Entry == nil && d.Guessed(d.Guess.RewindsArgument(c.Short)) {
		return nil
	}
	w := &c.Path
	sends := c.Reach == catalog.Remote || c.Reach == "" && c.Body == nil
	for i, arg := range c.Params() {
		t := c.ParamType(i)
		if IsOnlyRead(t) && !c.Takes {
			readers = append(readers, d.ReadersIn(w, arg)...)
		} else if sends && !c.Takes {
			readers = append(readers, d.readersInFields(w, arg, maxWrapping)...)
		}
	}
	return readers
}

// IsOnlyRead holds for a type of reader that offers no way to rewind it.
func IsOnlyRead(t *ir.Type) bool {
	return t.Kind == ir.Interface && t.Reader && !t.Has("Seek") && !t.Has("Reset") && !t.Has("Write")
}

// maxWrapping is how many structs deep a reader may lie in a request.
const maxWrapping = 2

// readersInFields returns the readers in the exported fields of a struct, or of one that a value points to.
func (d Describer) readersInFields(w *state.Path, v *value.Value, depth int) (readers []value.ID) {
	t := v.Type.Base()
	if t.Kind != ir.Struct || t.Reader || v.Kind == value.Null || depth == 0 {
		return nil
	}
	if v.Type.Kind == ir.Pointer {
		v = d.Load(w, v, value.NoType)
	}
	if body := v.Field(value.BodyMember); body != nil {
		return d.ReadersIn(w, body.Value)
	}
	if t.Pkg == "net/http" {
		return nil // whether a request from elsewhere has a body is for its maker to say
	}
	for _, field := range t.Vars {
		switch declared, set := t.Of(field.Type), v.Field(field.Name); {
		case !token.IsExported(field.Name):
		case set == nil && (depth < maxWrapping || t.Pkg == "crypto/tls"): // settings can hold a reader, such as Rand, that is no body
		case IsOnlyRead(declared):
			readers = append(readers, d.ReadersIn(w, v.Member(field.Name, declared))...)
		case set != nil:
			readers = append(readers, d.readersInFields(w, set.Value, depth-1)...)
		}
	}
	return readers
}

// ReadersIn returns the readers that values are or wrap.
func (d Describer) ReadersIn(w *state.Path, values ...*value.Value) (readers []value.ID) {
	d.Walk(w, values, func(v *value.Value) bool {
		t := v.Type
		switch {
		case neverRunsDry(v):
			return false
		case v.Kind == value.Unknown && t.Reader, v.Kind == value.Ref && t.Reader && t.Base().Pkg == "bytes":
			if isOneReader(v) {
				readers = append(readers, v.ID)
			}
			return false
		}
		return t.Reader || v.Kind == value.Record
	})
	return readers
}

// neverRunsDry holds for what is no body, a connection, and a source of random bytes.
func neverRunsDry(v *value.Value) bool {
	switch t := v.Type; {
	case v.Kind == value.Null, v.Aspect != value.Plain, t.Is("net/http", "noBody"):
		return true
	case t.Has("Write") && t.Has("Close"), t.Base().Pkg == "net":
		return true
	}
	return v.DependsOn(value.FromRandom) && v.Fresh == nil
}

// isOneReader reports whether a reader that has one ID in two attempts is the same, used up, in both.
// What unseen code hands out may be the same thing each time, and still not used up.
func isOneReader(v *value.Value) bool {
	switch {
	case v.DependsOn(value.FromEarlier):
		return true
	case v.DependsOn(value.FromResult):
		return false
	}
	return v.DependsOn(value.FromParam) || !v.DependsOn(value.FromUnseen) || !v.DependsOn(value.FromShared)
}
