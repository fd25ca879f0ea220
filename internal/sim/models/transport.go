package models

import (
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// throughTransport sends a client's request through the user's own RoundTripper, if the client has one.
func (m *Interpreter) throughTransport(c *calls.Call) ([]machine.Outcome, bool) {
	if outcomes, ok := m.throughInterceptor(c); ok {
		return outcomes, true
	}
	if c.Effect() != catalog.HTTP || c.Target.Pkg != "net/http" || !strings.HasPrefix(c.Target.Name, "Client.") {
		return nil, false
	}
	transport, body := m.TransportOf(&c.Path, c.Args[0])
	if body == nil || len(body.Retries) == 0 {
		return nil, false
	}
	req := c.Arg(c.Entry.Request)
	if req == value.Absent {
		building := *c
		building.Sig = &ir.Type{}
		req = m.newRequest(&building)
		c.Path = building.Path
	}
	through := *c
	through.Callee, through.Args = &state.Callee{Short: "RoundTrip", Body: body}, []*value.Value{transport, req}
	if !m.follows(&through) {
		return nil, false
	}
	return m.inline(&through)
}

func (m *Interpreter) hasOwnTransport(w *state.Path, client *value.Value) bool {
	_, body := m.TransportOf(w, client)
	return body != nil
}
