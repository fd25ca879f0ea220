package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// throughTransport sends a client's request through the user's own RoundTripper, if that retries, or may give an
// attempt its key.
func (m *Interpreter) throughTransport(c *calls.Call) ([]machine.Outcome, bool) {
	if outcomes, ok := m.throughInterceptor(c); ok {
		return outcomes, true
	}
	if c.Effect() != catalog.HTTP || !c.IsMethod() {
		return nil, false
	}
	transport, body := m.TransportOf(&c.Path, c.Args[0])
	if body == nil || len(body.Params) != 2 {
		return nil, false
	}
	retries := len(body.Retries) > 0 && c.Target.Pkg == "net/http"
	if !retries && (!m.inAttempts() || !m.UsesKeys(body, 1)) {
		return nil, false
	}
	if c.Retrier != nil && c.Retrier.Retry.Rewinds {
		refill(&c.Path, func(value.ID) bool { return true })
	}
	req := c.Arg(c.Entry.Request)
	if req == value.Absent {
		req = m.newRequest(c, body.Type(body.Params[1].Type))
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
	return body != nil && client.Type.Is("net/http", "Client")
}

// runHooks shows a request to those of its client's hooks that have to do with keys. It reports false if one is left out:
// a hook that branches may set a key only where there is none, which a request builder does not show.
func (m *Interpreter) runHooks(c *calls.Call) (all bool) {
	if c.Effect() != catalog.HTTP || !c.IsMethod() {
		return true
	}
	chosen := m.options.Gather(&c.Path, c.Args[0])
	if chosen == nil {
		return true
	}
	request := slices.IndexFunc(c.Args, func(arg *value.Value) bool { return m.IsRequestType(arg.Type) })
	for _, hook := range chosen.Choices[catalog.Hooks].Values {
		if hook.Callee == nil {
			continue
		}
		body := m.KnowCallee(hook.Callee).Body
		if body == nil || !m.UsesKeys(body, 1) {
			continue
		}
		if request < 0 || len(body.Blocks) > 1 {
			return false
		}
		outcomes := m.invoke(c, c.Path, hook, func(t *ir.Type) *value.Value {
			if m.IsRequestType(t) {
				return c.Args[request]
			}
			return nil
		})
		if len(outcomes) != 1 {
			return false
		}
		c.Path = outcomes[0].Path
	}
	return true
}
