package effects

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Describer describes the operations of a run.
type Describer struct{ *scenario.Run }

// Describe fills in an operation's effect, its write if it may be one, and the readers that it sends.
func (d Describer) Describe(c *calls.Call, op *state.Operation) {
	switch request, query := d.requestOf(c), d.StatementOf(c); {
	case request != nil:
		d.describeRequest(c, op, request)
	case query != nil:
		d.describeStatement(c, op, query)
	default:
		d.describeCall(c, op)
	}
}

// describeCall describes an operation by the catalog or, if it is not there, by its name.
func (d Describer) describeCall(c *calls.Call, op *state.Operation) {
	entry := d.entryOf(c)
	if c.Reach != catalog.Local && entry.Effect != catalog.Decode || d.Drains(c) {
		op.Readers = d.readersSentBy(c)
	}
	switch {
	case entry.Effect == catalog.Commit:
		op.Write, op.Attempt.Effect = committed(c.Trace.Sent), ""
		return
	case entry.Effect != "":
	case d.describeSkipped(c, op):
		return
	case d.probes(c):
		op.Attempt.Effect = catalog.Probe
	case d.Guessed(d.Guess.Read(c.Short)):
		op.Attempt.Effect = catalog.Read
	}
	mayWrite := op.Attempt.Effect == "" || op.Attempt.Effect == catalog.Write
	if !mayWrite || c.Reach == catalog.Local || c.Reach == catalog.Pure {
		return
	}

	harm, named := entry.Harm, guess.Hit{}
	if entry.Effect == catalog.Write {
		harm = d.harmOfCatalogued(c, entry)
	} else if c.Body == nil {
		harm, named = d.harmOfUnseen(c)
	}
	params := slices.DeleteFunc(slices.Clone(c.Params()), calls.IsContext)
	op.Write = &state.Write{
		What: c.Text, Consequence: cmp.Or(harm, guess.SomeHarm), Uncertain: harm == "",
		Minor: d.Guessed(named) && !named.IsGrave(), Payload: d.ProvenanceOf(&c.Path, params...).Taint,
	}
	if op.Pending = entry.Transaction; harm != "" {
		op.Attempt.Effect, op.Pending = catalog.Write, d.isRolledBack(c, entry)
	}
	d.findKeys(c, entry.Key, op.Write)
}

// probes holds for a call that is named for a check, or is given a network and an address as net.Dial is.
func (d Describer) probes(c *calls.Call) bool {
	if network, ok := c.Arg(1).Exact(); ok && len(c.Sig.Returns) == 2 && d.Guessed(d.Guess.Network(network)) {
		return true
	}
	return d.Guessed(d.Guess.Probe(c.Short, slices.ContainsFunc(c.ResultTypes(), calls.IsResponseType)))
}

// entryOf returns a call's entry. Where an SDK stores a key of its own, a request with a slot for one is a write.
func (d Describer) entryOf(c *calls.Call) *catalog.Call {
	entry := cmp.Or(c.Entry, &catalog.Call{})
	if entry.Effect == "" && entry.Key.Stored {
		for _, slot := range d.KeysIn(&c.Path, c.Params()) {
			if !slot.Identity {
				return &catalog.Call{Effect: catalog.Write, Key: catalog.KeySlot{Field: slot.Name, Stored: true}}
			}
		}
	}
	return entry
}

// harmOfCatalogued returns what it costs to repeat a known write, or "" if its arguments make it harmless.
func (d Describer) harmOfCatalogued(c *calls.Call, entry *catalog.Call) string {
	if _, maybe := d.IsSet(&c.Path, c.Params(), entry.Unless); maybe {
		return ""
	}
	if set, _ := d.IsSet(&c.Path, c.Params(), entry.When); !set && len(entry.When) > 0 {
		return ""
	}
	if entry.Says.Field != "" && !d.says(c, entry.Says) {
		return ""
	}
	if entry.Harm != "" {
		return entry.Harm
	}
	harm, hit := d.Guess.Harm(c.Short)
	d.Guessed(hit)
	return cmp.Or(harm, guess.SomeHarm)
}

// says reports whether a field of a call's arguments, at any depth, is seen to hold a text that matches.
func (d Describer) says(c *calls.Call, test catalog.FieldText) (matches bool) {
	d.Walk(&c.Path, c.Params(), func(v *value.Value) bool {
		if f := v.Field(test.Field); f != nil && !matches {
			text := d.PlainKey(&c.Path, f.Value)
			matches = text != nil && text.Kind == value.Text && test.Matches(text.Str)
		}
		return !matches
	})
	return matches
}

// harmOfUnseen judges an interface method, a stub or a func field by its name.
func (d Describer) harmOfUnseen(c *calls.Call) (string, guess.Hit) {
	switch {
	case c.Target != nil && d.Guessed(d.Guess.Frame(c.Target.Name)):
		return "", guess.Hit{}
	case c.Target == nil && c.FuncValue.DependsOn(value.FromParam) && d.Guessed(d.Guess.Producer(c.Short)):
		return "", guess.Hit{}
	}
	if harm, hit := d.Guess.Harm(c.Short); harm != "" || c.Target == nil {
		return harm, hit
	}
	var types []string
	for i := range c.Sig.Vars {
		types = append(types, c.ParamType(i).Base().Name)
	}
	return d.Guess.Notice(c.Target.Name, types, c.Context() != nil)
}
