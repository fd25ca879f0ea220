package models

import (
	"go/token"
	"math"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/options"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/sim/waits"
)

// Yields is the protocol of a range over a function: its body returns true to go round again.
const Yields catalog.Protocol = "yields"

// A Runner makes the attempts of a library, a retrying client or an iterator.
type Runner struct {
	m        *Interpreter
	Call     *calls.Call
	Library  *catalog.Library
	Protocol catalog.Protocol
	Policy   options.Policy
	op       *value.Value
}

// RunnerOf returns the runner that a call starts, or nil.
func (m *Interpreter) RunnerOf(c *calls.Call) *Runner {
	r := Runner{m: m, Call: c, Library: c.Retrier}
	switch {
	case c.Runner != nil:
		r.Protocol, r.op = c.Runner.Protocol, c.Arg(c.Runner.Op)
		if c.Retrier.Queue != nil {
			r.op = m.activityOf(r.op)
		}
		r.Policy = m.options.PolicyOf(&c.Path, c.Retrier, m.options.SettingsOf(c, &c.Runner.Option))
	case c.Effect() == catalog.HTTP && c.IsMethod():
		// A standard client may be a retrying one in disguise.
		chosen := m.options.Gather(&c.Path, c.Args[0])
		if chosen == nil || !isRetryingClient(chosen.Library) {
			return nil
		}
		r.Library, r.Protocol = chosen.Library, catalog.Request
		r.Policy = m.options.PolicyOf(&c.Path, chosen.Library, chosen)
	case isUnaryCall(c):
		if r.Protocol = catalog.Request; !r.overChannel() {
			return nil
		}
	case len(c.Args) == 1 && m.isRangeBody(c.Args[0]):
		r.Protocol, r.op = Yields, c.Args[0]
		r.Policy = options.Policy{Retry: &catalog.Retry{}, Chosen: &value.Settings{Open: true}, Defaults: &value.Settings{}}
	default:
		return nil
	}
	if r.Protocol == catalog.Request && r.Policy.Chosen.Open && r.isOffByDefault() {
		return nil
	}
	return new(r)
}

func isRetryingClient(library *catalog.Library) bool {
	return library != nil && library.Retry.On != nil && !library.Retry.BuiltIn
}

func (m *Interpreter) isRangeBody(v *value.Value) bool {
	if v.Kind != value.Closure || v.Callee == nil {
		return false
	}
	body := m.KnowCallee(v.Callee).Body
	return body != nil && body.Yield
}

// isOffByDefault holds for a client that retries only when it is told to, and is not seen to be.
func (r *Runner) isOffByDefault() bool {
	_, chosen := r.Policy.Chosen.Choices[catalog.Attempts]
	defaults := r.Policy.Defaults.Choices[catalog.Attempts].Values
	return !chosen && len(defaults) > 0 && defaults[0].Num == 1
}

// Attempt runs the operation once. It returns the paths on which the library
// wants another attempt, with the error as their result, and those on which it returns.
func (r *Runner) Attempt(w state.Path) (again, done []machine.Outcome) {
	m := r.m
	w.Note().Broke = false
	for _, o := range r.operate(w) {
		results := o.Result.Parts(r.resultCount())
		wants, err := r.asks(&o.Path, results)
		retrying, leaving := m.Branch(o.Path, wants)
		var stopped []state.Path
		if leaving != nil {
			stopped = append(stopped, *leaving)
		}
		if retrying != nil {
			going, refused := r.permitted(*retrying, results, err)
			stopped = append(stopped, refused...)
			for _, w := range going {
				again = append(again, machine.Outcome{Path: w, Result: value.TupleOf(append(slices.Clip(results), err)...)})
			}
		}
		for _, w := range stopped {
			w.Note().Broke = false
			done = append(done, machine.Outcome{Path: w, Result: r.returned(results, err)})
		}
	}
	return again, done
}

func (r *Runner) resultCount() int {
	if r.Protocol == catalog.Request {
		return len(r.Call.Sig.Returns)
	}
	return max(len(r.op.Type.Returns), 1)
}

func (r *Runner) operate(w state.Path) []machine.Outcome {
	if r.Protocol == catalog.Request {
		c := *r.Call
		c.Path, c.ID = w, c.Frame.Name()
		known := *c.Callee
		known.Retrier = r.Library
		c.Callee = &known
		r.rewind(&c)
		return r.m.operate(&c)
	}
	if r.Protocol == catalog.Transaction {
		return r.m.transact(r.Call, r.op.Type, func() []machine.Outcome { return r.invoke(w) })
	}
	return r.invoke(w)
}

// invoke calls the user's operation.
func (r *Runner) invoke(w state.Path) []machine.Outcome {
	if r.Library != nil && r.Library.Queue != nil {
		return r.runActivity(w)
	}
	return r.m.invoke(r.Call, w, r.op, func(t *ir.Type) *value.Value {
		switch ctx := r.Policy.Get(catalog.Context); {
		case calls.IsContextType(t) && ctx != value.Absent:
			return ctx
		case t.Kind == ir.Int && !r.yieldsNumbers():
			return r.m.Scenario.Count()
		case r.Protocol == Yields && !r.m.Guessed(r.m.Guess.YieldsAttempts(t.Base().Name)):
			return value.UnknownOf(r.Call.Frame.Name(), t, value.FromItem)
		}
		return nil
	})
}

// rewind makes the body of a request whole again, if the client does.
func (r *Runner) rewind(c *calls.Call) {
	if !c.IsMethod() || len(c.Trace.Spent) == 0 {
		return
	}
	body := r.m.Load(&c.Path, c.Args[0], value.NoType).Field(value.BodyMember)
	if body == nil || !r.rewinds(body.Value.Type) {
		return
	}
	readers := r.m.ReadersIn(&c.Path, body.Value)
	refill(&c.Path, func(id value.ID) bool { return slices.Contains(readers, id) })
}

// rewinds reports whether the client sends all of a body of that type on each attempt, or may.
func (r *Runner) rewinds(body *ir.Type) bool {
	may := func(name catalog.Setting) bool {
		return r.Policy.Get(name) != value.Absent && !r.Policy.Get(name).Empty()
	}
	inMemory := body.Base().Pkg == "bytes" || body.Base().Pkg == "strings"
	seeks := body.Has("Seek") || inMemory && body.Base().Name == "Reader"
	if r.Policy.IsTrue(catalog.Multipart) {
		return may(catalog.SeeksParts) && (seeks || body.Kind == ir.Interface) // what is behind that may seek
	}
	return may(catalog.Buffers) || may(catalog.Seeks) && (seeks || inMemory)
}

// yieldsNumbers holds for an iterator over the indexes and the elements of a list of numbers.
func (r *Runner) yieldsNumbers() bool {
	if r.Protocol != Yields || len(r.op.Type.Vars) != 2 {
		return false
	}
	element := r.op.Type.Of(r.op.Type.Vars[1].Type)
	return element.Kind == ir.Int && !element.Is("time", "Duration")
}

// returned returns the runner's own results, given those of the last attempt.
func (r *Runner) returned(results []*value.Value, err *value.Value) *value.Value {
	c := r.Call
	if err.Aspect == value.Marked {
		err = err.Fields[0].Value
	}
	out := c.Results(value.Provenance{Taint: value.FromResult}, err)
	if len(out) == len(results) && r.Protocol != catalog.While {
		copy(out, results[:len(results)-1])
	}
	if c.Entry != nil && c.Entry.Deferred {
		out[0].Aspect, out[0].NonNil, out[0].Fields = value.Pending, true, []value.Field{{Value: err}}
	}
	return value.TupleOf(out...)
}

// NeverRunsOut holds for a count that is only there because the library needs one.
func (r *Runner) NeverRunsOut() bool {
	attempts, known := r.Policy.Get(catalog.Attempts).Integer()
	return known && attempts >= math.MaxInt32 && r.Policy.LimitTaint()&value.FromClock == 0
}

// Exhausted returns what the runner gives when it would retry, but has no attempts left.
func (r *Runner) Exhausted(o machine.Outcome) machine.Outcome {
	parts := o.Result.Parts(r.resultCount() + 1)
	results, err := parts[:len(parts)-1], parts[len(parts)-1]
	gaveUp := &value.Value{Kind: value.ErrorValue, ID: r.Call.ID, Type: value.NoType, Str: value.Hole}
	switch {
	case r.Policy.IsTrue(catalog.LosesCause):
		err, gaveUp.Pkg = gaveUp, r.Call.Target.Pkg
	case r.Protocol == catalog.Request && err.Kind == value.Null && r.Call.ResultType().Is("net/http", "Response"):
		results[0], err = value.Nil, gaveUp.Tainted(value.FromCause)
		o.Note().ResponseOpen = false
	}
	return machine.Outcome{Path: o.Path, Result: r.returned(results, err)}
}

// Pacing returns the policy that sets the pauses, which one of the library's own delay functions may amend.
func (r *Runner) Pacing(w *state.Path) options.Policy {
	p, custom := r.Policy, r.Policy.Get(catalog.DelayFunc)
	if builtIn := r.m.options.Gather(w, custom); builtIn != nil {
		p.Chosen = p.Chosen.Then(builtIn)
	} else if custom != value.Absent {
		p.Chosen = &value.Settings{Open: true}
	}
	return p
}

// ObeysRetryAfter reports whether a client waits as long as the server asks, or may. A delay function
// that can be seen speaks for itself.
func (r *Runner) ObeysRetryAfter(w *state.Path) bool {
	custom := r.Policy.Get(catalog.DelayFunc)
	if custom.Kind == value.Closure && custom.Callee != nil && r.m.KnowCallee(custom.Callee).Body != nil {
		return false
	}
	obeys := r.Pacing(w).Get(catalog.RetryAfter)
	return r.Protocol == catalog.Request && obeys != value.Absent && !obeys.Empty()
}

// Wait makes the library's pause after an attempt.
func (r *Runner) Wait(o machine.Outcome) []state.Path {
	m, attempt := r.m, r.m.Scenario.Pass
	if r.Protocol == catalog.Request {
		o.Note().ResponseOpen = false
	}
	if len(o.Trace.Spent) > 0 && r.Library != nil && r.hookRewinds() {
		refill(&o.Path, func(value.ID) bool { return true })
	}
	custom := r.Policy.Get(catalog.DelayFunc)
	if m.options.Gather(&o.Path, custom) != nil {
		m.Pause(&o.Path, r.Pacing(&o.Path).Delay(attempt))
		return []state.Path{o.Path}
	}
	if custom.Kind != value.Closure {
		d := r.Policy.Delay(attempt)
		if custom != value.Absent {
			d = value.UnknownSetting
		}
		m.Pause(&o.Path, d)
		return []state.Path{o.Path}
	}
	parts := o.Result.Parts(r.resultCount() + 1)
	var paths []state.Path
	for _, after := range r.consult(o.Path, custom, parts, parts[len(parts)-1]) {
		m.Pause(&after.Path, after.Result)
		paths = append(paths, after.Path)
	}
	return paths
}

// The seeds of the conditions by which a runner's limits are reached.
const (
	timeLimitID   value.ID = 18
	unseenLimitID value.ID = 19
)

// MayGoOn tests the library's limits after an attempt.
func (r *Runner) MayGoOn(w state.Path) (going *state.Path, spent []state.Path) {
	m, limits := r.m, r.Policy.LimitTaint()
	if limits&value.FromContext != 0 && w.Condition.Get(waits.ContextDone) == state.WentTrue {
		return nil, []state.Path{w}
	}
	var conditions []*value.Value
	if limits&value.FromCounter != 0 {
		made := m.Binary(&w, token.ADD, m.Scenario.Count(), value.NumberOf(1), value.NoType)
		more := m.Binary(&w, token.LSS, made, r.Policy.Get(catalog.Attempts), value.NoType)
		conditions = append(conditions, more.Tainted(value.FromCounter))
	}
	unless := func(seed value.ID, t value.Taint) {
		conditions = append(conditions, value.UnknownOf(r.Call.Frame.Name().With(seed), value.NoType, t))
	}
	switch limits &^= value.FromCounter; {
	case r.Protocol == Yields:
		unless(unseenLimitID, value.FromCounter)
	case r.Policy.Chosen.Open:
		unless(unseenLimitID, value.FromUnseen)
	case limits != 0:
		unless(timeLimitID, limits)
	}
	going = &w
	for _, more := range conditions {
		var stopped *state.Path
		if going, stopped = m.Branch(*going, more); stopped != nil {
			spent = append(spent, *stopped)
		}
		if going == nil {
			break
		}
	}
	return going, spent
}
