package models

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

func (m *Interpreter) describeRequest(c *calls.Call, op *state.Operation, r *request) {
	w := &c.Path
	op.HTTP, op.Attempt.HTTP, op.Attempt.Reach, op.Attempt.Effect = true, true, catalog.Remote, ""
	if r.context.Kind != value.Null && op.Context == nil {
		op.Context = r.context
	}
	body := m.ProvenanceOf(w, r.body)
	op.Open = op.Open || !r.method.DependsOn(value.FromResult|value.FromEarlier|value.FromUnseen) && strings.Contains(r.method.Template(), value.Hole)
	// A transport is given requests of every kind, so some have a body, unless it looks first.
	takesAny := calls.LastName(op.Names[0]) == "RoundTrip" && !m.Examined[r.body.ID] && !m.Examined[r.method.ID]
	if !r.foreign || takesAny || r.body.Type.Reader && !r.body.DependsOn(value.FromShared) {
		if c.Retrier == nil || !c.Retrier.Retry.Rewinds {
			op.Readers = m.readersIn(w, r.body)
		}
	}

	method, known := r.method.Exact()
	path := pathOf(r.url.Template())
	if known {
		op.Method = strings.ToUpper(method)
	}
	switch method = strings.ToUpper(method); {
	case known && (method == http.MethodHead || method == http.MethodGet && m.Words.Probes.In(lastSegment(path))):
		op.Attempt.Effect = catalog.Probe
		return
	case known && (method == http.MethodGet || method == "" || method == http.MethodOptions):
		op.Attempt.Effect = catalog.Read
		return
	case known && method != http.MethodPost && method != http.MethodPatch:
		op.Attempt.Effect = catalog.Idempotent
		return
	}
	harm := m.consequenceOfRequest(path, op.Names)
	root := c.Frame.RootFrame().Func
	unsure := harm == someConsequence && (m.needsSign(method, path, op.Names) || m.ExpectsConflict(root))
	op.Write = &state.Write{
		Consequence: cmp.Or(harm, someConsequence), Uncertain: !known || harm == "" || unsure, Request: r.built.Inner, Payload: body.Taint,
		Keys:   slices.Concat(m.keysIn(w, []*value.Value{r.header, r.body}), m.keysInText(r.url), m.keysInText(r.body)),
		Hidden: r.foreign || m.hasHiddenHeader(w, r.header),
	}
	if c.IsMethod() {
		_, transport := m.transportOf(w, c.Args[0])
		op.Write.Hidden = op.Write.Hidden || transport != nil && m.UsesKeys(transport, 1)
	}
	op.Open = op.Open || op.Write.Hidden || r.url.DependsOn(value.FromParam) && !r.url.DependsOn(value.FromUnseen) && strings.HasSuffix(value.Hole+path, value.Hole) && len(catalog.Split(path)) < 2
	if known {
		op.Write.What = strings.TrimSpace(method + " " + strings.ReplaceAll(path, value.Hole, "…"))
		if op.Attempt.Effect = catalog.Write; harm == "" {
			op.Attempt.Effect = catalog.Idempotent
		}
	}
}

// hasHiddenHeader reports whether a caller, or code out of sight, adds headers whose names are not known.
func (m *Interpreter) hasHiddenHeader(w *state.Path, header *value.Value) bool {
	if header.Kind == value.Null || header.Type.Base().Name == "Request" {
		return false
	}
	content := m.Load(w, header, value.NoType)
	if f := content.Field(value.AnyIndex); f != nil && f.Value.DependsOn(value.FromList) {
		return true
	}
	return content.DependsOn(value.FromUnseen) || content.Kind != value.Record
}

// keysInText finds a key that is written into a URL or a body.
func (m *Interpreter) keysInText(v *value.Value) []value.KeyPart {
	if v.Kind == value.Text && m.Words.Keys.In(v.Str) {
		return []value.KeyPart{{Name: "the key", Value: &value.Value{ID: v.ID, Type: value.NoType, Provenance: value.Provenance{Taint: value.FromUnseen}}}}
	}
	return nil
}

// describeCall describes an operation by the catalog or, if it is not there, by its name.
func (m *Interpreter) describeCall(c *calls.Call, op *state.Operation) {
	w, entry := &c.Path, m.entryOf(c)
	for i, arg := range c.Params() {
		if t := c.ParamType(i); c.Reach != catalog.Local && entry.Effect != catalog.Decode || drains(c) {
			if t.Kind == ir.Interface && t.Reader && !t.Has("Seek") && !t.Has("Write") && !c.Takes {
				op.Readers = append(op.Readers, m.readersIn(w, arg)...)
			} else if body := m.Load(w, arg, value.NoType).Field(value.BodyMember); body != nil && arg.Kind == value.Ref && (c.Reach == catalog.Remote || c.Reach == "" && c.Body == nil) {
				op.Readers = append(op.Readers, m.readersIn(w, body.Value)...)
			}
		}
	}
	if entry.Effect == catalog.Commit {
		op.Write, op.Attempt.Effect = committed(c.Trace.Sent), ""
		return
	}
	if entry.Effect == "" && (dials(c) || m.Words.Probes.Starts(c.Short) && (c.Short != "Connect" || !slices.ContainsFunc(c.ResultTypes(), IsResponseType))) {
		op.Attempt.Effect = catalog.Probe
	} else if entry.Effect == "" && m.Words.Reads.Starts(c.Short) {
		op.Attempt.Effect = catalog.Read
	}
	if op.Attempt.Effect != "" && op.Attempt.Effect != catalog.Write || c.Reach == catalog.Local || c.Reach == catalog.Pure {
		return
	}

	harm := entry.Harm
	if entry.Effect == catalog.Write {
		harm = cmp.Or(harm, m.ConsequenceOf(c.Short), someConsequence)
		if _, maybe := m.isSet(w, c.Params(), entry.Unless); maybe {
			harm = ""
		} else if set, _ := m.isSet(w, c.Params(), entry.When); !set && len(entry.When) > 0 {
			harm = ""
		}
	} else if c.Body == nil {
		harm = m.consequenceOfUnseen(c)
	}
	params := slices.DeleteFunc(slices.Clone(c.Params()), calls.IsContext)
	op.Write = &state.Write{What: c.Text, Consequence: cmp.Or(harm, someConsequence), Uncertain: harm == "", Payload: m.ProvenanceOf(w, params...).Taint}
	op.Pending = entry.Transaction || m.inTrial() && m.Scenario.Transactions > 0 && entry.Effect == catalog.Write && opensDatabase(c)
	if harm != "" {
		op.Attempt.Effect = catalog.Write
	}
	m.findKeys(c, entry.Key, op.Write)
}

// dials holds for a call that is given a network and an address, as net.Dial is.
func dials(c *calls.Call) bool {
	network, _ := c.Arg(1).Exact()
	return slices.Contains(guess.Networks(), network) && len(c.Sig.Returns) == 2
}

// entryOf returns a call's entry. Where an SDK stores a key of its own, a request with a slot for one is a write.
func (m *Interpreter) entryOf(c *calls.Call) *catalog.Call {
	entry := cmp.Or(c.Entry, &catalog.Call{})
	if entry.Effect == "" && entry.Key.Stored {
		for _, slot := range m.keysIn(&c.Path, c.Params()) {
			if !slot.Identity {
				return &catalog.Call{Effect: catalog.Write, Key: catalog.KeySlot{Field: slot.Name, Stored: true}}
			}
		}
	}
	return entry
}

// findKeys collects the keys that a call's arguments carry.
func (m *Interpreter) findKeys(c *calls.Call, slot catalog.KeySlot, wr *state.Write) {
	w := &c.Path
	for i, arg := range c.Params() {
		name := ""
		if i < len(c.Sig.Vars) {
			name = c.Sig.Vars[i].Name
		}
		if i+1 == slot.Arg || m.IsKeyName(name) && c.ParamType(i).Kind != ir.Bool {
			wr.Keys = append(wr.Keys, value.KeyPart{Name: cmp.Or(name, "the key"), Value: m.PlainKey(w, arg), SetAt: m.Here()})
		} else if m.Words.Identities.Is(name) && c.Entry == nil && (name != "id" || strings.HasPrefix(c.Short, "Create")) {
			wr.Keys = append(wr.Keys, value.KeyPart{Name: name, Value: m.PlainKey(w, arg), Identity: true})
		} else if c.Entry == nil && arg.Fresh != nil && arg.DependsOn(value.FromRandom) && c.ParamType(i).Kind == ir.String {
			// A random string has no use but to tell this operation from others.
			wr.Keys = append(wr.Keys, value.KeyPart{Name: "argument " + strconv.Itoa(i+1), Value: arg, Identity: true})
		}
	}
	found := m.keysIn(w, c.Params())
	if c.Entry != nil && c.Library != nil {
		// The catalog knows what this API deduplicates by, and an ID in the payload is not it.
		found = slices.DeleteFunc(found, func(m value.KeyPart) bool { return m.Identity })
	}
	wr.Keys = append(wr.Keys, found...)
	if c.IsMethod() {
		wr.Keys = append(wr.Keys, slices.DeleteFunc(slices.Clone(m.ProvenanceOf(w, c.Args[0]).Keys), func(m value.KeyPart) bool { return m.Identity })...)
	}
	if slot.Field != "" {
		m.findKeyField(c, slot, wr)
	}
	if c.Sig.Variadic && c.ParamType(len(c.Sig.Vars)-1).Elem().Kind != ir.String {
		options := c.Params()[len(c.Params())-1]
		_, known := m.Elements(w, options)
		wr.Hidden = wr.Hidden || !known && slot.Option != "" || c.Entry == nil && !isStub(c) && options.Kind != value.Null && m.ProvenanceOf(w, options).Fresh != nil
	}
}

// findKeyField finds a key that the catalog names, and makes one where the SDK stores its own in the request.
func (m *Interpreter) findKeyField(c *calls.Call, slot catalog.KeySlot, wr *state.Write) {
	w := &c.Path
	for _, arg := range c.Params() {
		m.Walk(w, []*value.Value{arg}, func(v *value.Value) bool {
			if v.Kind != value.Record && (v.Kind != value.Unknown || v.Type.Base().Kind != ir.Struct || w.Heap.Get(v.ID) != nil) {
				return true
			}
			for _, f := range membersOf(v, v.Type.Base()) {
				if f.Name != slot.Field {
					continue
				}
				key := m.PlainKey(w, f.Value)
				if key == nil && slot.Stored {
					wr.Keys = slices.DeleteFunc(wr.Keys, func(m value.KeyPart) bool { return m.Name == f.Name })
					wr.Hidden = wr.Hidden || !m.inTrial() || m.Scenario.Outlives(arg)
				}
				wr.Keys = append(wr.Keys, value.KeyPart{Name: f.Name, Value: key, SetAt: f.SetAt})
			}
			return v.Kind == value.Record
		})
	}
}
