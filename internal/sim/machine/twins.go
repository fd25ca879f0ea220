package machine

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// Two branches often make one thing in two ways, as a request with a body and one without. To join the two pointers
// would lose all that the objects have in common. So where each exists on its own path only, the second is moved to
// the address of the first, and the two are joined as any object is that both paths have.

// twinDepth is how many pointers deep objects are paired: a request, and its header or its URL.
const twinDepth = 2

// A pairing moves objects of the second of two paths to where their twins are on the first.
type pairing struct {
	first, second *value.Trie[*state.Object]
	moved         map[value.ID]*value.Value // the new reference, by the old address
}

// pairObjects returns b, with the objects in its live registers at the addresses of their twins in a.
func pairObjects(a, b *state.State, live []ir.Reg) *state.State {
	p, paired := pairing{first: a.Heap, second: b.Heap}, b
	for _, r := range live {
		if v := p.pair(a.Regs[r], b.Regs[r], twinDepth); v != b.Regs[r] || p.second != paired.Heap {
			if paired == b {
				paired = b.Fork()
			}
			paired.Regs[r], paired.Heap = v, p.second
		}
	}
	return paired
}

// pair returns y as it is after the move.
func (p *pairing) pair(x, y *value.Value, depth int) *value.Value {
	switch {
	case x == nil || y == nil || x.Kind != y.Kind:
		return y
	case y.Kind == value.Record && y.Type == value.NoType && x != y: // the results of a call
		return p.pairFields(x, y, depth)
	case y.Kind != value.Ref || x.Path != nil || y.Path != nil:
		return y
	case x.Obj == y.Obj:
		if depth == twinDepth && y.Type.Kind == ir.Pointer && y.Type.Elem().Kind == ir.Pointer {
			p.pairVariable(y.Obj)
		}
		return y
	case p.moved[y.Obj] != nil:
		return p.moved[y.Obj]
	case depth == 0 || !isObjectOfType(x, y):
		return y
	}
	mine, theirs := p.first.Get(x.Obj), p.second.Get(y.Obj)
	if mine == nil || theirs == nil || !mine.Local || !theirs.Local || p.second.Get(x.Obj) != nil || p.first.Get(y.Obj) != nil {
		return y
	}
	if p.moved == nil {
		p.moved = map[value.ID]*value.Value{}
	}
	p.moved[y.Obj] = x.Inheriting(y.Provenance)
	content := p.pairFields(mine.Value, theirs.Value, depth-1)
	p.second = p.second.Set(x.Obj, &state.Object{Value: content, Depth: theirs.Depth, Local: true})
	return p.moved[y.Obj]
}

// pairVariable pairs what a captured variable points to on the two paths.
func (p *pairing) pairVariable(cell value.ID) {
	mine, theirs := p.first.Get(cell), p.second.Get(cell)
	if mine == nil || theirs == nil || mine.Value.Obj == theirs.Value.Obj {
		return
	}
	if v := p.pair(mine.Value, theirs.Value, twinDepth); v != theirs.Value {
		p.second = p.second.Set(cell, &state.Object{Value: v, Depth: theirs.Depth, Local: theirs.Local})
	}
}

func (p *pairing) pairFields(x, y *value.Value, depth int) *value.Value {
	out := y
	for i, f := range y.Fields {
		twin := x.Field(f.Name)
		if twin == nil {
			continue
		}
		if v := p.pair(twin.Value, f.Value, depth); v != f.Value {
			if out == y {
				out = y.Clone()
				out.Fields = slices.Clone(y.Fields)
			}
			out.Fields[i].Value = v
		}
	}
	return out
}

// isObjectOfType reports whether two references are to structs, or maps, of one named type. Errors keep their own ways.
func isObjectOfType(x, y *value.Value) bool {
	t := x.Type.Base()
	same := t.Name != "" && x.Type.Kind == y.Type.Kind && t.Is(y.Type.Base().Pkg, y.Type.Base().Name)
	return same && (t.Kind == ir.Struct || t.Kind == ir.Map) && !x.Type.Error
}

// longerOptions returns the longer of two lists of functions, if it is the other with some more at its end, and
// otherwise nil. So a list of options, to which one path has added, stays known as it is on that path.
func (m *Machine) longerOptions(w *state.Path, x, y *value.Value) *value.Value {
	if !isRef(x) || !isRef(y) || x.Num == y.Num || x.Type.Kind != ir.List || x.Type.Elem().Kind != ir.Signature {
		return nil
	}
	if x.Num > y.Num {
		x, y = y, x
	}
	short, knownShort := m.Elements(w, x)
	long, knownLong := m.Elements(w, y)
	if !knownShort || !knownLong || !slices.EqualFunc(short, long[:len(short)], func(a, b *value.Value) bool { return a.ID == b.ID }) {
		return nil
	}
	return y
}
