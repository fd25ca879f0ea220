package effects

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// findKeys collects the keys that a call's arguments carry.
func (d Describer) findKeys(c *calls.Call, slot catalog.KeySlot, wr *state.Write) {
	w := &c.Path
	for i := range c.Params() {
		if key, ok := d.keyOfArgument(c, i, slot); ok {
			wr.Keys = append(wr.Keys, key)
		}
	}
	found := d.ownIdentities(d.KeysIn(w, c.Params()), c.Text)
	if c.Entry != nil && c.Library != nil {
		// The catalog knows what this API deduplicates by, and an ID in the payload is not it.
		found = withoutIdentities(found)
	}
	wr.Keys = append(wr.Keys, found...)
	if c.IsMethod() {
		wr.Keys = append(wr.Keys, withoutIdentities(d.ProvenanceOf(w, c.Args[0]).Keys)...)
	}
	if slot.Field != "" {
		d.findKeyField(c, slot, wr)
	}
	wr.Hidden = wr.Hidden || d.optionsMayHoldKey(c, slot)
}

// keyOfArgument returns the key or the identity that the argument at an index of the parameters is.
func (d Describer) keyOfArgument(c *calls.Call, i int, slot catalog.KeySlot) (value.KeyPart, bool) {
	w, arg, t, name := &c.Path, c.Params()[i], c.ParamType(i), ""
	if i < len(c.Sig.Vars) {
		name = c.Sig.Vars[i].Name
	}
	switch {
	case i+1 == slot.Arg, t.Kind != ir.Bool && d.IsKeyName(name):
		return value.KeyPart{Name: cmp.Or(name, "the key"), Value: d.PlainKey(w, arg), SetAt: d.Here()}, true
	case c.Entry != nil:
	case d.Guessed(d.Guess.IdentityParam(name, c.Short)):
		return value.KeyPart{Name: name, Value: d.PlainKey(w, arg), Identity: true}, true
	case arg.Fresh != nil && arg.DependsOn(value.FromRandom) && t.Kind == ir.String:
		// A random string has no use but to tell this operation from others.
		return value.KeyPart{Name: "argument " + strconv.Itoa(i+1), Value: arg, Identity: true}, true
	}
	return value.KeyPart{}, false
}

// optionsMayHoldKey reports whether a call's variadic options may carry a key that cannot be seen.
func (d Describer) optionsMayHoldKey(c *calls.Call, slot catalog.KeySlot) bool {
	if !c.Sig.Variadic || c.ParamType(len(c.Sig.Vars)-1).Elem().Kind == ir.String {
		return false
	}
	options := c.Params()[len(c.Params())-1]
	if _, known := d.Elements(&c.Path, options); !known && slot.Option != "" {
		return true
	}
	return c.Entry == nil && !c.IsStub() && options.Kind != value.Null && d.ProvenanceOf(&c.Path, options).Fresh != nil
}

// findKeyField finds a key that the catalog names, and makes one where the SDK stores its own in the request.
func (d Describer) findKeyField(c *calls.Call, slot catalog.KeySlot, wr *state.Write) {
	w := &c.Path
	for _, arg := range c.Params() {
		d.Walk(w, []*value.Value{arg}, func(v *value.Value) bool {
			if !hasMembers(w, v) {
				return true
			}
			for _, f := range membersOf(v, v.Type.Base()) {
				if f.Name != slot.Field {
					continue
				}
				key := d.PlainKey(w, f.Value)
				if key == nil && slot.Stored {
					wr.Keys = slices.DeleteFunc(wr.Keys, func(k value.KeyPart) bool { return k.Name == f.Name })
					wr.Hidden = wr.Hidden || !d.Scenario.InTrial() || d.Scenario.Outlives(arg)
				}
				wr.Keys = append(wr.Keys, value.KeyPart{Name: f.Name, Value: key, SetAt: f.SetAt})
			}
			return v.Kind == value.Record
		})
	}
}
