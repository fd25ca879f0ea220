package effects

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An identity is the ID of the thing that a write creates. A server that is given one twice makes one thing.
// Whether an ID is that depends on the operation, so all IDs travel as candidates, each under the
// names of the members that lead to it, and the operation picks from them.

// maxNesting is how many structs deep an ID may lie in a payload.
const maxNesting = 4

// identitiesIn returns the IDs in payloads. Each is named as in "Message.Sender.ID", from its outermost type on.
func (d Describer) identitiesIn(w *state.Path, payloads []*value.Value) (found []value.KeyPart) {
	var visit func(v *value.Value, path []string)
	visit = func(v *value.Value, path []string) {
		if v.Kind == value.Ref || v.Kind == value.Unknown && (v.Type.Kind == ir.Pointer || w.Heap.Get(v.ID) != nil) {
			v = d.Load(w, v, value.NoType)
		}
		t := v.Type.Base()
		// Below the top, an ID that this code has not set is that of something which exists already.
		if !hasMembers(w, v) || len(path) > maxNesting || path != nil && v.Kind != value.Record || t.Is("net/http", "Request") {
			return
		}
		d.Burn(1)
		if path == nil {
			path = []string{t.Name}
		}
		for _, f := range membersOf(v, t) {
			if len(found) == value.MaxKeys {
				return
			}
			if t.Kind == ir.List || t.Kind == ir.Array {
				visit(f.Value, path)
				return // one element stands for all
			}
			inner := append(slices.Clip(path), f.Name)
			if id := d.identityOf(w, f, t); id != nil {
				found = append(found, value.KeyPart{Name: strings.Join(inner, "."), Value: id, SetAt: f.SetAt, Identity: true})
			} else {
				visit(f.Value, inner)
			}
		}
	}
	for _, payload := range payloads {
		visit(payload, nil)
	}
	return found
}

// identityOf returns the value of a member that is named as an ID, or nil.
func (d Describer) identityOf(w *state.Path, f value.Field, owner *ir.Type) *value.Value {
	if f.Value.Empty() {
		return nil
	}
	hit := d.Guess.IdentityField(f.Name, owner.Name)
	if !hit.Fired() {
		return nil
	}
	id := d.PlainKey(w, f.Value)
	if id == nil || isFlag(id) {
		return nil
	}
	d.Guessed(hit)
	return id
}

// ownIdentities drops the IDs that are not those of the thing which an operation, given by its names, creates.
func (d Describer) ownIdentities(keys []value.KeyPart, operation string) []value.KeyPart {
	var kept []value.KeyPart
	for _, key := range keys {
		path := strings.Split(key.Name, ".")
		if !key.Identity || len(path) == 1 {
			kept = append(kept, key)
		} else if d.isOwn(key.Value, path[:len(path)-1], operation) {
			kept = append(kept, key)
		}
	}
	return kept
}

// isOwn reports whether an ID, to which some members lead, is that of the thing which an operation creates.
func (d Describer) isOwn(id *value.Value, path []string, operation string) bool {
	switch holder := path[len(path)-1]; {
	case id.Fresh != nil && id.DependsOn(value.FromRandom):
		return true // it is made for this operation
	case slices.ContainsFunc(path, func(part string) bool { return d.Guessed(d.Guess.Party(part, operation)) }):
		return false
	default:
		return len(path) <= 2 || guess.Mentions(operation+" "+path[0], holder)
	}
}
