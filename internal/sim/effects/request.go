package effects

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A request is what is known of an HTTP request.
type request struct {
	method, url, header, body *value.Value
	context                   *value.Value
	query                     *value.Value // the *url.URL, whose query may have been set since
	original                  *value.Value // the body that a foreign request came with
	built                     value.Place
	foreign                   bool // it was built out of sight
}

// requestOf returns the HTTP request that a call sends, or nil if it sends none.
func (d Describer) requestOf(c *calls.Call) *request {
	w, entry := &c.Path, c.Entry
	if c.Effect() != catalog.HTTP && !d.isUnseenClient(c) {
		return nil
	}
	if req := d.requestParam(c); req != value.Absent || entry == nil {
		return d.readRequest(w, req)
	}
	r := &request{
		method: c.Arg(entry.MethodArg), url: c.Arg(entry.URL), body: c.Arg(entry.Body),
		header: value.Nil, context: value.Nil, query: value.Nil,
	}
	if entry.Method != "" {
		r.method = value.TextOf(entry.Method)
	}
	if c.IsMethod() && d.IsRequestType(c.Args[0].Type) {
		builder := c.Args[0]
		r.header, r.context = builder, value.UnknownOf(c.ID, value.NoType, 0)
		if f := d.Load(w, builder, value.NoType).Field(value.BodyMember); f != nil {
			r.body = f.Value
		}
		r.foreign, r.original = builder.DependsOn(value.FromParam) && !builder.NonNil, r.body
	} else if r.body == value.Absent && c.Short == "PostForm" {
		r.body = c.Arg(2)
	}
	return r
}

// readRequest returns what an *http.Request holds.
func (d Describer) readRequest(w *state.Path, req *value.Value) *request {
	get := func(name string) *value.Value { return d.Load(w, value.Inside(req, name, value.NoType), value.NoType) }
	r := &request{
		method: get("Method"), url: get(value.UrlMember), header: get("Header"),
		body: get(value.BodyMember), context: get(value.ContextMember), query: get("URL"),
	}
	content := d.Load(w, req, value.NoType)
	isLiteral := content.Kind == value.Record && content.Rest == nil
	if f := content.Field(value.UrlMember); f != nil {
		r.built = f.SetAt
	} else if isLiteral && r.query.Kind != value.Null {
		r.url = d.Load(w, value.Inside(r.query, "Path", value.NoType), value.NoType)
	} else {
		r.foreign, r.original = true, cmp.Or(content.Rest, content).Member(value.BodyMember, value.NoType)
	}
	return r
}

func (d Describer) requestParam(c *calls.Call) *value.Value {
	return c.Arg(1 + slices.IndexFunc(c.Sig.Vars, func(v ir.Var) bool { return d.IsRequestType(c.Sig.Of(v.Type)) }))
}

// isUnseenClient holds for an uncatalogued call that hands over a response as it came. An SDK's method
// for one resource returns a response too, but has read it, and has made an error of a failed one.
func (d Describer) isUnseenClient(c *calls.Call) bool {
	switch {
	case c.Entry != nil, c.Reach != "", len(c.Sig.Returns) != 2, !c.ResultType().Is("net/http", "Response"):
		return false
	case c.Target == nil, c.Body != nil, d.requestParam(c) != value.Absent:
		return true
	}
	return d.Guessed(d.Guess.Requester(c.Target.Name))
}

func (d Describer) describeRequest(c *calls.Call, op *state.Operation, r *request) {
	w := &c.Path
	op.HTTP, op.Attempt.HTTP, op.Attempt.Reach, op.Attempt.Effect = true, true, catalog.Remote, ""
	if r.context.Kind != value.Null && op.Context == nil {
		op.Context = r.context
	}
	payload := d.ProvenanceOf(w, r.body).Taint
	method, known := r.method.Exact()
	if !r.method.DependsOn(value.FromResult|value.FromEarlier|value.FromUnseen) && strings.Contains(r.method.Template(), value.Hole) {
		op.Open = true
	}
	if d.hasBody(w, op, r) && (c.Retrier == nil || !c.Retrier.Retry.Rewinds) {
		op.Readers = d.ReadersIn(w, r.body)
	}

	method, path := strings.ToUpper(method), pathOf(r.url.Template())
	if known {
		op.Method = method
		if op.Attempt.Effect = d.effectOfMethod(method, path); op.Attempt.Effect != catalog.Write {
			return
		}
	}
	named := d.namesOf(c, r, path)
	harm, hit := d.Guess.RequestHarm(named)
	d.Guessed(hit)
	unsure := harm == guess.SomeHarm && d.mayBeHarmless(c, method, named)
	op.Write = &state.Write{
		Consequence: cmp.Or(harm, guess.SomeHarm), Uncertain: !known || harm == "" || unsure,
		Minor: !hit.IsGrave() || d.Guessed(d.Guess.Webhook(named)), Request: r.built.Inner, Payload: payload,
		Keys: d.keysSent(w, r, named), Hidden: r.foreign || d.hasHiddenHeader(w, r.header) || d.hasPrecondition(w, r.header),
	}
	if c.IsMethod() {
		_, transport := d.TransportOf(w, c.Args[0])
		op.Write.Hidden = op.Write.Hidden || transport != nil && d.UsesKeys(transport, 1)
	}
	passedIn := r.url.DependsOn(value.FromParam) && !r.url.DependsOn(value.FromUnseen)
	op.Open = op.Open || op.Write.Hidden || passedIn && d.Guessed(d.Guess.PassedOnPath(path))
	if known {
		op.Write.What = strings.TrimSpace(method + " " + strings.ReplaceAll(path, value.Hole, "…"))
		if harm == "" {
			op.Attempt.Effect = catalog.Idempotent
		}
	}
}

// keysSent returns the keys of a request that reach the wire.
func (d Describer) keysSent(w *state.Path, r *request, named guess.Request) []value.KeyPart {
	keys := slices.Concat(
		withoutIdentities(d.KeysIn(w, []*value.Value{r.header, r.url, r.query})), d.KeysInText(r.url),
		d.KeysEncoded(w, []*value.Value{r.body}), d.KeysInText(r.body),
	)
	return d.ownIdentities(keys, guess.LastSegment(named.Path)+" "+strings.Join(named.Choosers, " "))
}

// hasBody reports whether a request's body is one that the function under study answers for.
func (d Describer) hasBody(w *state.Path, op *state.Operation, r *request) bool {
	if !r.foreign || r.body.Type.Reader && !r.body.DependsOn(value.FromShared) {
		return true
	}
	// A transport is given requests of every kind, and so is a function that asks whether there is a body.
	if !d.asksForBody(w, r) && !d.Guessed(d.Guess.Transport(op.Names[0])) {
		return false
	}
	// The code may look only after the first attempt has failed.
	return d.Scenario.Pass == 1 || d.mayHaveBody(w, r)
}

// asksForBody reports whether a path has compared a request's body with nil.
func (d Describer) asksForBody(w *state.Path, r *request) bool {
	return d.polarityOfEqual(w, r.original, value.Nil) != 0
}

// mayHaveBody reports whether what a path has found out about a request's body and method leaves room for a body.
func (d Describer) mayHaveBody(w *state.Path, r *request) bool {
	if d.Examined[r.body.ID] && d.polarityOfEqual(w, r.body, value.Nil)&state.WentFalse == 0 {
		return false
	}
	tested := false
	canBe := func(method string) bool {
		polarity := d.polarityOfEqual(w, r.method, value.TextOf(method))
		tested = tested || polarity != 0
		return polarity&state.WentTrue != 0
	}
	switch {
	case canBe(http.MethodPost), canBe(http.MethodPut), canBe(http.MethodPatch):
		return true
	case canBe(http.MethodGet), canBe(http.MethodHead):
		return false
	}
	return tested || !d.Examined[r.method.ID]
}

// polarityOfEqual returns the ways in which a path has taken the test a == b.
func (d Describer) polarityOfEqual(w *state.Path, a, b *value.Value) state.Polarity {
	test := machine.EqualID(a.ID, b.ID)
	polarity := w.Condition.Get(test)
	// A test of shared memory is a new condition in each epoch.
	for epoch := max(d.Mode.Epoch()-1, 1); epoch <= d.Mode.Epoch(); epoch++ {
		polarity |= w.Condition.Get(test.With(value.ID(epoch)))
	}
	return polarity
}

func (d Describer) effectOfMethod(method, path string) catalog.Effect {
	switch {
	case method == http.MethodHead, method == http.MethodGet && d.Guessed(d.Guess.ProbePath(path)):
		return catalog.Probe
	case method == http.MethodGet, method == "", method == http.MethodOptions:
		return catalog.Read
	case method == http.MethodPost, method == http.MethodPatch:
		return catalog.Write
	}
	return catalog.Idempotent
}

// mayBeHarmless reports whether a request of no known harm lacks the sign that would make it a write.
func (d Describer) mayBeHarmless(c *calls.Call, method string, r guess.Request) bool {
	var hit guess.Hit
	if method == http.MethodPatch {
		hit = d.Guess.PlainPatch(r)
	} else {
		hit = d.Guess.OnlyAsks(r, d.Scenario.InTrial() && d.Scenario.IsClient())
	}
	return d.Guessed(hit) || d.Guessed(d.ExpectsConflict(c.Frame.RootFrame().Func))
}

// hasHiddenHeader reports whether a caller, or code out of sight, adds headers whose names are not known.
func (d Describer) hasHiddenHeader(w *state.Path, header *value.Value) bool {
	if header.Kind == value.Null || d.IsRequestType(header.Type) {
		return false
	}
	content := d.Load(w, header, value.NoType)
	if f := content.Field(value.AnyIndex); f != nil && f.Value.DependsOn(value.FromList|value.FromResult) {
		return true
	}
	return content.DependsOn(value.FromUnseen) || content.Kind != value.Record
}

// hasPrecondition reports whether a request asks the server to refuse it once it has taken effect, as RFC 9110 provides.
func (d Describer) hasPrecondition(w *state.Path, header *value.Value) bool {
	if header.Kind == value.Null {
		return false
	}
	content := d.Load(w, header, value.NoType)
	match := content.Field("If-Match")
	return content.Field("If-None-Match") != nil || match != nil && match.Value.Template() != "*"
}

// TransportOf returns the RoundTripper of an *http.Client, or of a client around one, and the body of its method,
// as far as they are known.
func (d Describer) TransportOf(w *state.Path, client *value.Value) (*value.Value, *ir.Func) {
	outer := client.Type.Base()
	if i := slices.IndexFunc(outer.Vars, func(v ir.Var) bool { return outer.Of(v.Type).Is("net/http", "Client") }); i >= 0 {
		client = d.Load(w, value.Inside(client, outer.Vars[i].Name, value.NoType), outer.Of(outer.Vars[i].Type))
	}
	if client.Kind != value.Ref && w.Heap.Get(client.ID) == nil || !client.Type.Is("net/http", "Client") {
		return nil, nil
	}
	transport := d.Load(w, value.Inside(client, "Transport", value.NoType), value.NoType)
	if t := transport.Type.Base(); transport.Boxed {
		return transport, d.Know(t.Pkg, t.Name+".RoundTrip", "").Body
	}
	return nil, nil
}

// pathOf returns the path of a URL, from its first known part on.
func pathOf(url string) string {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, found := strings.Cut(url, "://"); found {
		_, path, _ := strings.Cut(rest, "/")
		return "/" + path
	}
	return strings.TrimLeft(url, value.Hole)
}
