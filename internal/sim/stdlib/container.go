package stdlib

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An entry is a key of a map, or an index of a slice, with its element.
type entry struct{ key, element *value.Value }

// entries returns what a map or a slice holds. If not all is known, one last entry stands for the rest.
func (m Model) entries(w *state.Path, container *value.Value) (all []entry, complete bool) {
	if elements, known := m.Elements(w, container); known {
		for i, element := range elements {
			all = append(all, entry{value.NumberOf(int64(i)), element})
		}
		return all, true
	}
	content := m.Load(w, container, value.NoType)
	isList := container.Type.Kind == ir.List
	complete = content.Kind == value.Record && content.Rest == nil && !isList
	for _, f := range content.Fields {
		// The name of a member does not say whether its key was a number.
		if _, err := strconv.Atoi(f.Name); err == nil || isList || f.Name == value.AnyIndex {
			complete = false
		} else {
			all = append(all, entry{value.TextOf(f.Name), f.Value})
		}
	}
	if complete {
		return all, true
	}
	rest := m.ProvenanceOf(w, container)
	return append(all, entry{
		&value.Value{ID: content.ID.Named("key"), Type: value.NoType, Provenance: rest},
		&value.Value{ID: content.ID.Named("element"), Type: container.Type.Elem(), Provenance: rest},
	}), false
}

func (m Model) callMaps(c *calls.Call) *value.Value {
	w := &c.Path
	switch c.Short {
	case "Copy":
		entries, _ := m.entries(w, c.Args[1])
		for _, e := range entries {
			m.Store(w, value.Inside(c.Args[0], value.IndexName(e.key), value.NoType), e.element)
		}
		return value.Nil
	case "Insert":
		for _, f := range yielded(c.Args[1], m.ProvenanceOf(w, c.Args[1])) {
			pair := f.Value.Parts(2)
			m.Store(w, value.Inside(c.Args[0], value.IndexName(pair[0]), value.NoType), pair[1])
		}
		return value.Nil
	case "Clone":
		return m.clone(c)
	}
	return m.iterator(c)
}

func (m Model) callSlices(c *calls.Call) *value.Value {
	switch c.Short {
	case "Clone":
		return m.clone(c)
	case "Collect", "Sorted":
		return m.collect(c)
	}
	return m.iterator(c)
}

// clone returns a new map or slice with the content of the first argument.
func (m Model) clone(c *calls.Call) *value.Value {
	from := c.Args[0]
	if from.Kind != value.Ref {
		return from
	}
	v := m.Alloc(&c.Path, c.ID, from.Type, m.Load(&c.Path, from, value.NoType)).Tainted(from.Taint)
	v.Num = from.Num
	return v
}

// An iterator is a func value whose fields are what it yields. Its Num is 1 if they are all known.

// maxYields is the length of the longest container whose iterator is run entry by entry.
const maxYields = 16

// iterator runs All, Keys and Values.
func (m Model) iterator(c *calls.Call) *value.Value {
	if c.Short != "All" && c.Short != "Keys" && c.Short != "Values" || c.ResultType().Kind != ir.Signature {
		return nil
	}
	entries, complete := m.entries(&c.Path, c.Args[0])
	if len(entries) > maxYields {
		return nil
	}
	v := value.UnknownOf(c.ID, c.ResultType(), c.Args[0].Taint)
	v.Aspect, v.NonNil, v.Num = value.Iterating, true, value.TruthOf(complete).Num
	for _, e := range entries {
		switch c.Short {
		case "All":
			v.Fields = append(v.Fields, value.Field{Value: value.TupleOf(e.key, e.element)})
		case "Keys":
			v.Fields = append(v.Fields, value.Field{Value: e.key})
		default:
			v.Fields = append(v.Fields, value.Field{Value: e.element})
		}
	}
	return v
}

// yielded returns what an iterator yields. For one that is not known, that is one value of the given provenance.
func yielded(iterator *value.Value, l value.Provenance) []value.Field {
	if iterator.Aspect == value.Iterating {
		return iterator.Fields
	}
	return []value.Field{{Value: &value.Value{ID: iterator.ID.Named("yielded"), Type: value.NoType, Provenance: l}}}
}

// collect returns the list of what an iterator yields, if all that is known.
func (m Model) collect(c *calls.Call) *value.Value {
	iterator := c.Args[0]
	if iterator.Aspect != value.Iterating || iterator.Num == 0 {
		return nil
	}
	fields := slices.Clone(iterator.Fields)
	if c.Short == "Sorted" {
		if slices.ContainsFunc(fields, func(f value.Field) bool { _, exact := f.Value.Exact(); return !exact }) {
			return nil
		}
		slices.SortFunc(fields, func(a, b value.Field) int { return strings.Compare(a.Value.Str, b.Value.Str) })
	}
	for i := range fields {
		fields[i].Name = strconv.Itoa(i)
	}
	t := c.ResultType()
	list := m.Alloc(&c.Path, c.ID, t, &value.Value{Kind: value.Record, ID: c.ID, Type: t, Fields: fields})
	list.Num = int64(len(fields))
	return list
}

// Iterate runs a range over an iterator of package maps or slices. It reports false for any other call.
func (m Model) Iterate(c *calls.Call) ([]machine.Outcome, bool) {
	if c.FuncValue.Aspect != value.Iterating || len(c.Args) != 1 || c.Args[0].Kind != value.Closure {
		return nil, false
	}
	yield, going := c.Args[0], c.Gives()
	var done []machine.Outcome
	for i, f := range c.FuncValue.Fields {
		if standsForRest := c.FuncValue.Num == 0 && i == len(c.FuncValue.Fields)-1; standsForRest {
			done = append(done, going...)
		}
		var next []machine.Outcome
		for _, before := range going {
			for _, o := range m.CallBack(c, before.Path, yield, f.Value.Parts(len(yield.Type.Vars))) {
				after := machine.Outcome{Path: o.Path, Result: before.Result}
				if o.Result.Empty() {
					done = append(done, after)
				} else {
					next = append(next, after)
				}
			}
		}
		going = m.SettleOutcomes(next, c.Frame.Depth)
	}
	return m.SettleOutcomes(append(done, going...), c.Frame.Depth), true
}
