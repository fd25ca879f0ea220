package probe

import (
	"cmp"
	"go/token"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// A write is what an operation does that may happen twice, with what protects it.
type write struct {
	what, harm string
	uncertain  bool // it may be harmless
	request    token.Pos
	marks      []mark
	hidden     bool  // a key may be added out of sight
	payload    taint // what its content depends on
}

func (m *machine) describeRequest(c *call, op *operation, r *request) {
	w := &c.world
	op.http, op.attempt.HTTP, op.attempt.Reach, op.attempt.Effect = true, true, catalog.Remote, ""
	if r.context.kind != null && op.context == nil {
		op.context = r.context
	}
	body := m.deep(w, r.body)
	op.open = op.open || !r.method.from(fromResult|fromEarlier|fromUnseen) && strings.Contains(r.method.template(), hole)
	// A transport is given requests of every kind, so some have a body, unless it looks first.
	takesAny := lastName(op.names[0]) == "RoundTrip" && !m.examined[r.body.id] && !m.examined[r.method.id]
	if !r.foreign || takesAny || r.body.typ.Reader && !r.body.from(fromShared) {
		if c.retrier == nil || !c.retrier.Retry.Rewinds {
			op.readers = m.readersIn(w, r.body)
		}
	}

	method, known := r.method.exact()
	path := pathOf(r.url.template())
	if known {
		op.method = strings.ToUpper(method)
	}
	switch method = strings.ToUpper(method); {
	case known && (method == http.MethodHead || method == http.MethodGet && m.words.Probes.In(lastSegment(path))):
		op.attempt.Effect = catalog.Probe
		return
	case known && (method == http.MethodGet || method == "" || method == http.MethodOptions):
		op.attempt.Effect = catalog.Read
		return
	case known && method != http.MethodPost && method != http.MethodPatch:
		op.attempt.Effect = catalog.Idempotent
		return
	}
	harm := m.harmOfRequest(path, op.names)
	root := c.frame.rootFrame().fn
	unsure := harm == someHarm && (m.needsSign(method, path, op.names) || m.expectsConflict(root))
	op.write = &write{
		harm: cmp.Or(harm, someHarm), uncertain: !known || harm == "" || unsure, request: r.built.inner, payload: body.taint,
		marks:  slices.Concat(m.scan(w, []*value{r.header, r.body}), m.marksInText(r.url), m.marksInText(r.body)),
		hidden: r.foreign || m.hasHiddenHeader(w, r.header),
	}
	if c.isMethod() {
		_, transport := m.transportOf(w, c.args[0])
		op.write.hidden = op.write.hidden || transport != nil && m.usesKeys(transport, 1)
	}
	op.open = op.open || op.write.hidden || r.url.from(fromParam) && !r.url.from(fromUnseen) && strings.HasSuffix(hole+path, hole) && len(catalog.Split(path)) < 2
	if known {
		op.write.what = strings.TrimSpace(method + " " + strings.ReplaceAll(path, hole, "…"))
		if op.attempt.Effect = catalog.Write; harm == "" {
			op.attempt.Effect = catalog.Idempotent
		}
	}
}

// hasHiddenHeader reports whether a caller, or code out of sight, adds headers whose names are not known.
func (m *machine) hasHiddenHeader(w *world, header *value) bool {
	if header.kind == null || header.typ.Base().Name == "Request" {
		return false
	}
	content := m.load(w, header, noType)
	if f := content.field(anyIndex); f != nil && f.val.from(fromList) {
		return true
	}
	return content.from(fromUnseen) || content.kind != record
}

// marksInText finds a key that is written into a URL or a body.
func (m *machine) marksInText(v *value) []mark {
	if v.kind == text && m.words.Keys.In(v.str) {
		return []mark{{name: "the key", val: &value{id: v.id, typ: noType, lineage: lineage{taint: fromUnseen}}}}
	}
	return nil
}

// describeCall describes an operation by the catalog or, if it is not there, by its name.
func (m *machine) describeCall(c *call, op *operation) {
	w, entry := &c.world, m.entryOf(c)
	for i, arg := range c.params() {
		if t := c.paramType(i); c.reach != catalog.Local && entry.Effect != catalog.Decode || drains(c) {
			if t.Kind == ir.Interface && t.Reader && !t.Has("Seek") && !t.Has("Write") && !c.takes {
				op.readers = append(op.readers, m.readersIn(w, arg)...)
			} else if body := m.load(w, arg, noType).field(bodyMember); body != nil && arg.kind == ref && (c.reach == catalog.Remote || c.reach == "" && c.body == nil) {
				op.readers = append(op.readers, m.readersIn(w, body.val)...)
			}
		}
	}
	if entry.Effect == catalog.Commit {
		op.write, op.attempt.Effect = committed(c.trace.sent), ""
		return
	}
	if entry.Effect == "" && (dials(c) || m.words.Probes.Starts(c.short) && (c.short != "Connect" || !slices.ContainsFunc(c.resultTypes(), isAnswerType))) {
		op.attempt.Effect = catalog.Probe
	} else if entry.Effect == "" && m.words.Reads.Starts(c.short) {
		op.attempt.Effect = catalog.Read
	}
	if op.attempt.Effect != "" && op.attempt.Effect != catalog.Write || c.reach == catalog.Local || c.reach == catalog.Pure {
		return
	}

	harm := entry.Harm
	if entry.Effect == catalog.Write {
		harm = cmp.Or(harm, m.harmOf(c.short), someHarm)
		if _, maybe := m.isSet(w, c.params(), entry.Unless); maybe {
			harm = ""
		} else if set, _ := m.isSet(w, c.params(), entry.When); !set && len(entry.When) > 0 {
			harm = ""
		}
	} else if c.body == nil {
		harm = m.harmOfUnseen(c)
	}
	params := slices.DeleteFunc(slices.Clone(c.params()), isContext)
	op.write = &write{what: c.text, harm: cmp.Or(harm, someHarm), uncertain: harm == "", payload: m.deep(w, params...).taint}
	op.pending = entry.Transaction || m.trial != nil && m.trial.transactions > 0 && entry.Effect == catalog.Write && opensDatabase(c)
	if harm != "" {
		op.attempt.Effect = catalog.Write
	}
	m.findKeys(c, entry.Key, op.write)
}

// dials holds for a call that is given a network and an address, as net.Dial is.
func dials(c *call) bool {
	network, _ := c.arg(1).exact()
	return slices.Contains(networks, network) && len(c.sig.Returns) == 2
}

// entryOf returns a call's entry. Where an SDK stores a key of its own, a request with a slot for one is a write.
func (m *machine) entryOf(c *call) *catalog.Call {
	entry := cmp.Or(c.entry, &catalog.Call{})
	if entry.Effect == "" && entry.Key.Stored {
		for _, slot := range m.scan(&c.world, c.params()) {
			if !slot.identity {
				return &catalog.Call{Effect: catalog.Write, Key: catalog.KeySlot{Field: slot.name, Stored: true}}
			}
		}
	}
	return entry
}

// findKeys collects the keys that a call's arguments carry.
func (m *machine) findKeys(c *call, slot catalog.KeySlot, wr *write) {
	w := &c.world
	for i, arg := range c.params() {
		name := ""
		if i < len(c.sig.Vars) {
			name = c.sig.Vars[i].Name
		}
		if i+1 == slot.Arg || m.isKeyName(name) && c.paramType(i).Kind != ir.Bool {
			wr.marks = append(wr.marks, mark{name: cmp.Or(name, "the key"), val: m.plainKey(w, arg), set: m.here()})
		} else if m.words.Identities.Is(name) && c.entry == nil && (name != "id" || strings.HasPrefix(c.short, "Create")) {
			wr.marks = append(wr.marks, mark{name: name, val: m.plainKey(w, arg), identity: true})
		} else if c.entry == nil && arg.draw != nil && arg.from(fromRandom) && c.paramType(i).Kind == ir.String {
			// A random string has no use but to tell this operation from others.
			wr.marks = append(wr.marks, mark{name: "argument " + strconv.Itoa(i+1), val: arg, identity: true})
		}
	}
	found := m.scan(w, c.params())
	if c.entry != nil && c.library != nil {
		// The catalog knows what this API deduplicates by, and an ID in the payload is not it.
		found = slices.DeleteFunc(found, func(m mark) bool { return m.identity })
	}
	wr.marks = append(wr.marks, found...)
	if c.isMethod() {
		wr.marks = append(wr.marks, slices.DeleteFunc(slices.Clone(m.deep(w, c.args[0]).marks), func(m mark) bool { return m.identity })...)
	}
	if slot.Field != "" {
		m.findKeyField(c, slot, wr)
	}
	if c.sig.Variadic && c.paramType(len(c.sig.Vars)-1).Elem().Kind != ir.String {
		options := c.params()[len(c.params())-1]
		_, known := m.elements(w, options)
		wr.hidden = wr.hidden || !known && slot.Option != "" || c.entry == nil && !isStub(c) && options.kind != null && m.deep(w, options).draw != nil
	}
}

// findKeyField finds a key that the catalog names, and makes one where the SDK stores its own in the request.
func (m *machine) findKeyField(c *call, slot catalog.KeySlot, wr *write) {
	w := &c.world
	for _, arg := range c.params() {
		m.walk(w, []*value{arg}, func(v *value) bool {
			if v.kind != record && (v.kind != unknown || v.typ.Base().Kind != ir.Struct || w.heap.get(v.id) != nil) {
				return true
			}
			for _, f := range membersOf(v, v.typ.Base()) {
				if f.name != slot.Field {
					continue
				}
				key := m.plainKey(w, f.val)
				if key == nil && slot.Stored {
					wr.marks = slices.DeleteFunc(wr.marks, func(m mark) bool { return m.name == f.name })
					wr.hidden = wr.hidden || m.trial == nil || m.trial.outlives(arg)
				}
				wr.marks = append(wr.marks, mark{name: f.name, val: key, set: f.set})
			}
			return v.kind == record
		})
	}
}
