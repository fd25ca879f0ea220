package models

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// isUnaryCall holds for a method of a generated gRPC client that takes a request and returns a reply.
func isUnaryCall(c *calls.Call) bool {
	return c.IsMethod() && c.IsStub() && len(c.Sig.Vars) == 3 && len(c.Sig.Returns) == 2 && c.ResultType().Kind == ir.Pointer
}

// overChannel makes a runner of a stub's call, if its connection is set up to retry.
func (r *Runner) overChannel() bool {
	m, c := r.m, r.Call
	ch := m.options.ChannelOf(c)
	if ch.Retry == nil {
		return false
	}
	// The attempts are the user's choice, and no default of the library's that lies within them.
	library, retry := *ch.Retry.Library, *ch.Retry.Library.Retry
	library.Retry, retry.BuiltIn = &retry, false
	r.Call, r.Library = m.intercepted(c, ch.Interceptors), &library
	r.Policy = m.options.PolicyOf(&c.Path, r.Library, ch.Retry)
	return true
}

// intercepted returns a stub's call with the key that one of its connection's interceptors may add.
func (m *Interpreter) intercepted(c *calls.Call, interceptors []*value.Value) *calls.Call {
	if !slices.ContainsFunc(interceptors, m.SetsKey) {
		return c
	}
	keyed := *c
	key := value.KeyPart{Name: "the key", Value: value.UnknownOf(c.Args[0].ID, value.NoType, value.FromUnseen)}
	keyed.Args = slices.Clone(c.Args)
	keyed.Args[0] = c.Args[0].Inheriting(value.Provenance{Keys: []value.KeyPart{key}})
	return &keyed
}

// interceptorParams is the number of an interceptor's parameters:
// the context, the method, the request, the reply, the connection, the invoker and the options.
const interceptorParams = 7

// throughInterceptor runs a stub's call through an interceptor of the user's that retries, if its connection has one.
// The invoker that the interceptor is given makes the call itself.
func (m *Interpreter) throughInterceptor(c *calls.Call) ([]machine.Outcome, bool) {
	if c.FuncValue != nil && m.invokers[c.FuncValue.ID] != nil {
		return m.invokeStub(c, m.invokers[c.FuncValue.ID]), true
	}
	if !isUnaryCall(c) || c.Retrier != nil && !c.Retrier.Retry.BuiltIn || m.invoking {
		return nil, false
	}
	interceptors := m.options.ChannelOf(c).Interceptors
	i := slices.IndexFunc(interceptors, func(v *value.Value) bool {
		body := m.KnowCallee(v.Callee).Body
		return body != nil && len(body.Retries) > 0 && len(v.Callee.Signature().Vars) == interceptorParams
	})
	if i < 0 {
		return nil, false
	}
	through := &calls.Call{Path: c.Path, Frame: c.Frame, ID: c.ID, Text: c.Text}
	m.targetValue(through, interceptors[i], interceptors[i].Type)
	unknown := func(n int) *value.Value {
		return value.UnknownOf(c.ID.With(value.ID(n)).Named("param"), through.ParamType(n), 0)
	}
	invoker := unknown(5)
	through.Args = append(through.Args, c.Arg(1), unknown(1), c.Arg(2), unknown(3), unknown(4), invoker, c.Arg(3))
	if !m.follows(through) {
		return nil, false
	}
	m.invokers[invoker.ID] = m.intercepted(c, slices.Delete(slices.Clone(interceptors), i, i+1))
	outcomes, followed := m.inline(through)
	for i, o := range outcomes {
		outcomes[i].Result = value.TupleOf(c.Results(value.Provenance{Taint: value.FromResult}, o.Result)...)
	}
	return outcomes, followed
}

// invokeStub makes a stub's call with the context that an interceptor passes to its invoker.
func (m *Interpreter) invokeStub(invoker, stub *calls.Call) []machine.Outcome {
	c := *stub
	c.Path, c.Frame, c.ID, c.Args = invoker.Path, invoker.Frame, invoker.ID, slices.Clone(stub.Args)
	c.Args[1] = invoker.Arg(1)
	m.invoking = true
	defer func() { m.invoking = false }()
	outcomes := m.operate(&c)
	for i, o := range outcomes {
		outcomes[i].Result = o.Result.Parts(2)[1]
	}
	return outcomes
}
