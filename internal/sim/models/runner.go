package models

import (
	"go/token"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/options"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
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
		r.Policy = m.options.PolicyOf(&c.Path, c.Retrier, m.options.SettingsOf(c, &c.Runner.Option))
	case c.Effect() == catalog.HTTP && c.IsMethod():
		// A standard client may be a retrying one in disguise.
		chosen := m.options.Gather(&c.Path, c.Args[0])
		if chosen == nil || chosen.Library == nil || chosen.Library.Retry.On == nil || chosen.Library.Retry.BuiltIn {
			return nil
		}
		r.Library, r.Protocol, r.Policy = chosen.Library, catalog.Request, m.options.PolicyOf(&c.Path, chosen.Library, chosen)
	case len(c.Args) == 1 && c.Args[0].Kind == value.Closure && c.Args[0].Callee != nil:
		if body := m.KnowCallee(c.Args[0].Callee).Body; body == nil || !body.Yield {
			return nil
		}
		r.Protocol, r.op = Yields, c.Args[0]
		r.Policy = options.Policy{Retry: &catalog.Retry{}, Chosen: &value.Settings{Open: true}, Defaults: &value.Settings{}}
	default:
		return nil
	}
	if r.Protocol == catalog.Request && r.Policy.Chosen.Open && r.Policy.Defaults.Choices[catalog.Attempts].Values[0].Num == 1 {
		return nil
	}
	return new(r)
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
				again = append(again, machine.Outcome{Path: w, Result: value.TupleOf(append(results[:len(results):len(results)], err)...)})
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
		return r.m.operate(&c)
	}
	return r.m.invoke(r.Call, w, r.op, func(t *ir.Type) *value.Value {
		switch ctx := r.Policy.Get(catalog.Context); {
		case calls.IsContextType(t) && ctx != value.Absent:
			return ctx
		case t.Kind == ir.Int && !r.yieldsNumbers():
			return r.m.Scenario.Count()
		case r.Protocol == Yields && !guess.AttemptTypes.In(t.Base().Name):
			return value.UnknownOf(r.Call.Frame.Name(), t, value.FromItem)
		}
		return nil
	})
}

// yieldsNumbers holds for an iterator over the indexes and the elements of a list of numbers.
func (r *Runner) yieldsNumbers() bool {
	params := r.op.Type.Vars
	return r.Protocol == Yields && len(params) == 2 && r.op.Type.Of(params[1].Type).Kind == ir.Int && !r.op.Type.Of(params[1].Type).Is("time", "Duration")
}

// asks returns whether the operation's results ask for another attempt, and its error.
func (r *Runner) asks(w *state.Path, results []*value.Value) (wants, err *value.Value) {
	m, last := r.m, results[len(results)-1]
	switch r.Protocol {
	case Yields:
		return last, value.Nil
	case catalog.While:
		return value.Both(m.Compare(w, token.NEQ, results[0], value.Nil), last), results[0]
	case catalog.Condition:
		return value.Both(m.Compare(w, token.EQL, last, value.Nil), value.Negate(results[0])), last
	case catalog.Request:
		return value.TruthOf(m.Scenario.HasFailed(w.Trace) && r.repeatsMethod(w)), last
	case catalog.OptIn:
		return r.bears(w, last, catalog.MarkAgain), last
	}
	if w.Trace.Broke {
		return value.False, last
	}
	return value.Both(m.Compare(w, token.NEQ, last, value.Nil), value.Negate(r.bears(w, last, catalog.MarkStop))), last
}

func (r *Runner) repeatsMethod(w *state.Path) bool {
	method := w.Trace.Failed.Method
	unsafe := method == "" || method == http.MethodPost || method == http.MethodPatch
	return !unsafe || !r.Policy.IsTrue(catalog.SafeMethods) || r.Policy.IsTrue(catalog.AnyMethod)
}

// bears returns whether the library finds one of its markers on an error.
func (r *Runner) bears(w *state.Path, err *value.Value, mark catalog.Mark) *value.Value {
	i := slices.IndexFunc(r.Policy.Markers, func(m catalog.Marker) bool { return m.Mark == mark })
	if i < 0 || err.Kind == value.Null {
		return value.False
	}
	marker := r.Policy.Markers[i]
	if marker.Overridden && r.Policy.Get(catalog.RetryIf).Kind == value.Closure && r.Policy.Get(catalog.Attempts).Num != options.Forever {
		return value.False
	}
	links := r.m.ErrorTree(w, err)
	if marker.Bare {
		links = links[:1]
	}
	for _, link := range links {
		t := link.Type.Base()
		switch typed := r.m.Know(t.Pkg, t.Name, "").Marker; {
		case link.Aspect == value.Marked && r.sameLibrary(link.Pkg):
			return value.TruthOf(link.Str == string(mark))
		case link.Boxed && typed != nil && r.sameLibrary(t.Pkg):
			return value.TruthOf(typed.Mark == mark)
		case link.Kind == value.Unknown && !link.Boxed && !link.DependsOn(value.FromContext), link.Aspect == value.InjectedError && r.m.MayMark(w.Trace.Failed):
			return value.UnknownOf(link.ID.Named("marked"), value.NoType, value.FromBody)
		}
	}
	return value.False
}

// sameLibrary tells a library's own markers from those of its other majors.
func (r *Runner) sameLibrary(pkg string) bool {
	return pkg == r.Call.Target.Pkg || r.Library.Covers(pkg) && majorOf(pkg) == majorOf(r.Call.Target.Pkg)
}

func majorOf(path string) string {
	for _, word := range catalog.Split(path) {
		if _, err := strconv.Atoi(word[1:]); err == nil && word[0] == 'v' {
			return word
		}
	}
	return ""
}

// permitted asks the library's predicates and lists, and returns the paths that go on and those that stop.
func (r *Runner) permitted(w state.Path, results []*value.Value, err *value.Value) (going, stopped []state.Path) {
	going = []state.Path{w}
	if r.Protocol == Yields || r.Protocol == catalog.Condition {
		return going, nil
	}
	allowing := slices.Concat(r.tests(catalog.RetryIf, results, err), r.tests(catalog.RetryOn, results, err))
	if len(allowing) == 0 && r.Protocol == catalog.Request {
		allowing = append(allowing, func(w state.Path) []machine.Outcome {
			return []machine.Outcome{{Path: w, Result: r.m.retriedByDefault(&w, r.Policy.Retry)}}
		})
	}
	if len(allowing) > 0 {
		going, stopped = r.anyHolds(going, allowing)
	}
	refused, going := r.anyHolds(going, slices.Concat(r.tests(catalog.StopIf, results, err), r.tests(catalog.StopOn, results, err)))
	return going, append(stopped, refused...)
}

func (r *Runner) anyHolds(worlds []state.Path, tests []func(state.Path) []machine.Outcome) (holding, rest []state.Path) {
	for _, test := range tests {
		rest = nil
		for _, w := range worlds {
			for _, o := range test(w) {
				onTrue, onFalse := r.m.Branch(o.Path, o.Result)
				if onTrue != nil {
					holding = append(holding, *onTrue)
				}
				if onFalse != nil {
					rest = append(rest, *onFalse)
				}
			}
		}
		worlds = rest
	}
	return holding, worlds
}

// tests returns the tests that a setting holds.
func (r *Runner) tests(name catalog.Setting, results []*value.Value, err *value.Value) (tests []func(state.Path) []machine.Outcome) {
	m := r.m
	if _, chosen := r.Policy.Chosen.Choices[name]; !chosen && (name != catalog.RetryIf || !r.offers(name)) {
		return nil
	}
	for _, v := range r.Policy.All(name) {
		tests = append(tests, func(w state.Path) []machine.Outcome {
			if v.Kind != value.Closure {
				holds := m.listed(&w, v, err)
				return []machine.Outcome{{Path: w, Result: holds}}
			}
			outcomes := r.consult(w, v, results, err)
			for i, o := range outcomes {
				outcomes[i].Result = o.Result.Parts(len(v.Type.Returns))[0]
			}
			return outcomes
		})
	}
	return tests
}

// offers reports whether the library has a way to choose a setting.
func (r *Runner) offers(name catalog.Setting) bool {
	return slices.ContainsFunc(slices.Concat(r.Policy.Options, r.Policy.Fields), func(o catalog.Option) bool { return o.Sets[name] != "" })
}

// consult calls one of the user's callbacks about an attempt.
func (r *Runner) consult(w state.Path, fn *value.Value, results []*value.Value, err *value.Value) []machine.Outcome {
	t := r.m.Scenario
	was := t.Consulting
	t.Consulting = true
	defer func() { t.Consulting = was }()
	return r.m.invoke(r.Call, w, fn, func(param *ir.Type) *value.Value {
		switch {
		case calls.IsErrorType(param):
			return err
		case IsResponseType(param) && r.Protocol != catalog.OptIn:
			return results[0]
		case param.Kind == ir.Int && !param.Is("time", "Duration"):
			return t.Count()
		}
		return nil
	})
}

// listed returns whether an error is one of a list of sentinels, statuses or codes.
func (m *Interpreter) listed(w *state.Path, list, err *value.Value) *value.Value {
	entries, known := m.Elements(w, list)
	if list.Kind == value.Number || list.Kind == value.ErrorValue {
		entries, known = []*value.Value{list}, true
	}
	if !known || m.current() == scenario.AnyFailure {
		return undecidedTest("list")
	}
	holds := value.False
	for _, entry := range entries {
		switch {
		case entry.Kind != value.Number:
			holds = value.Either(holds, m.errorIs(w, err, entry))
		case m.ProvenanceOf(w, err).Taint&value.FromFailure == 0:
		case entry.Num < 100:
			holds = value.Either(holds, m.Compare(w, token.EQL, m.failedCode(), entry))
		default:
			holds = value.Either(holds, m.Compare(w, token.EQL, value.NumberOf(int64(m.current().Status)).WithAspect(value.FailedStatus), entry))
		}
	}
	return holds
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
	switch {
	case r.Policy.IsTrue(catalog.LosesCause):
		err = &value.Value{Kind: value.ErrorValue, ID: r.Call.ID, Type: value.NoType, Str: value.Hole, Pkg: r.Call.Target.Pkg}
	case r.Protocol == catalog.Request && err.Kind == value.Null && r.Call.ResultType().Is("net/http", "Response"):
		results[0], err = value.Nil, &value.Value{Kind: value.ErrorValue, ID: r.Call.ID, Type: value.NoType, Str: value.Hole, Provenance: value.Provenance{Taint: value.FromCause}}
		o.Note().ResponseOpen = false
	}
	return machine.Outcome{Path: o.Path, Result: r.returned(results, err)}
}

// Wait makes the library's pause after an attempt.
func (r *Runner) Wait(o machine.Outcome) []state.Path {
	m, attempt := r.m, r.m.Scenario.Pass
	if r.Protocol == catalog.Request {
		o.Note().ResponseOpen = false
	}
	custom := r.Policy.Get(catalog.DelayFunc)
	if builtIn := m.options.Gather(&o.Path, custom); builtIn != nil {
		m.Pause(&o.Path, options.Policy{Retry: r.Policy.Retry, Chosen: r.Policy.Chosen.Then(builtIn), Defaults: r.Policy.Defaults}.Delay(attempt))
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
	var worlds []state.Path
	for _, after := range r.consult(o.Path, custom, parts, parts[len(parts)-1]) {
		m.Pause(&after.Path, after.Result)
		worlds = append(worlds, after.Path)
	}
	return worlds
}

// MayGoOn tests the library's limits after an attempt.
func (r *Runner) MayGoOn(w state.Path) (going *state.Path, spent []state.Path) {
	m, limits := r.m, r.Policy.LimitTaint()
	if limits&value.FromContext != 0 && w.Condition.Get(ContextDone) == state.WentTrue {
		return nil, []state.Path{w}
	}
	var conditions []*value.Value
	if limits&value.FromCounter != 0 {
		made := m.Binary(&w, token.ADD, m.Scenario.Count(), value.NumberOf(1), value.NoType)
		conditions = append(conditions, m.Binary(&w, token.LSS, made, r.Policy.Get(catalog.Attempts), value.NoType).Tainted(value.FromCounter))
	}
	if limits &^= value.FromCounter; limits != 0 && !r.Policy.Chosen.Open {
		conditions = append(conditions, value.UnknownOf(r.Call.Frame.Name().With(18), value.NoType, limits))
	} else if r.Protocol == Yields {
		conditions = append(conditions, value.UnknownOf(r.Call.Frame.Name().With(19), value.NoType, value.FromCounter))
	} else if r.Policy.Chosen.Open {
		conditions = append(conditions, value.UnknownOf(r.Call.Frame.Name().With(19), value.NoType, value.FromUnseen))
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
