package effects

import (
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// describeSkipped describes a write that lies in a body which is too costly or too deep to follow: by the
// request that the call is handed, or else by what the body's text shows. It reports whether it has found one.
func (d Describer) describeSkipped(c *calls.Call, op *state.Operation) bool {
	t := d.Scenario
	if c.Body == nil || c.Body == c.Frame.Func || t.InTrial() && (t.Shallow || t.Opaque) {
		return false
	}
	below := d.SummaryOf(c.Body)
	if r := d.requestHanded(c); r != nil && below.Remote {
		// The callee reads the answer, so its failures are errors and no responses.
		sent := *op
		d.describeRequest(c, &sent, r)
		op.Write, op.Open, op.Attempt.Effect = sent.Write, sent.Open, sent.Attempt.Effect
	} else if w := below.Write; w != nil {
		d.Guessed(w.Guess)
		op.Write = &state.Write{What: w.What, Consequence: w.Harm, Minor: w.Minor}
		op.Write.Payload = d.ProvenanceOf(&c.Path, c.Params()...).Taint
		op.Attempt.Effect, op.Pending = catalog.Write, w.SQL && d.inTransaction(c)
	} else {
		return false
	}
	if op.Write != nil {
		d.findKeys(c, catalog.KeySlot{}, op.Write)
		op.Write.Hidden = op.Write.Hidden || below.Keys
	}
	return true
}

// requestHanded returns the request that a call is given, whole or as a method and a path, or nil.
func (d Describer) requestHanded(c *calls.Call) *request {
	unknown := value.UnknownOf(c.ID, value.NoType, 0)
	r := &request{url: unknown, header: value.Nil, body: value.Nil, context: value.Nil, query: value.Nil}
	for _, arg := range c.Params() {
		switch {
		case arg.Type.Is("net/http", "Request"):
			if whole := d.readRequest(&c.Path, arg); !whole.foreign {
				return whole
			}
		case arg.Kind != value.Text:
		case calls.IsHTTPMethod(arg.Str):
			r.method = arg
		case r.url == unknown && strings.Contains(arg.Str, "/"):
			r.url = arg
		}
	}
	if r.method == nil {
		return nil
	}
	return r
}
