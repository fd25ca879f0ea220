package probe

import (
	"go/token"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// yields is the protocol of a range over a function: its body returns true to go round again.
const yields catalog.Protocol = "yields"

// A runner makes the attempts of a library, a retrying client or an iterator.
type runner struct {
	m        *machine
	call     *call
	library  *catalog.Library
	protocol catalog.Protocol
	policy   policy
	op       *value
}

// runnerOf returns the runner that a call starts, or nil.
func (m *machine) runnerOf(c *call) *runner {
	r := runner{m: m, call: c, library: c.retrier}
	switch {
	case c.runner != nil:
		r.protocol, r.op = c.runner.Protocol, c.arg(c.runner.Op)
		r.policy = m.policyOf(&c.world, c.retrier, m.settingsOf(c, &c.runner.Option))
	case c.effect() == catalog.HTTP && c.isMethod():
		// A standard client may be a retrying one in disguise.
		chosen := m.gather(&c.world, c.args[0])
		if chosen == nil || chosen.library == nil || chosen.library.Retry.On == nil || chosen.library.Retry.BuiltIn {
			return nil
		}
		r.library, r.protocol, r.policy = chosen.library, catalog.Request, m.policyOf(&c.world, chosen.library, chosen)
	case len(c.args) == 1 && c.args[0].kind == closure && c.args[0].callee != nil:
		if body := m.knowCallee(c.args[0].callee).body; body == nil || !body.Yield {
			return nil
		}
		r.protocol, r.op = yields, c.args[0]
		r.policy = policy{Retry: &catalog.Retry{}, chosen: &settings{open: true}, defaults: &settings{}}
	default:
		return nil
	}
	if r.protocol == catalog.Request && r.policy.chosen.open && r.policy.defaults.choices[catalog.Attempts].values[0].num == 1 {
		return nil
	}
	return new(r)
}

// attempt runs the operation once. It returns the paths on which the library
// wants another attempt, with the error as their result, and those on which it returns.
func (r *runner) attempt(w world) (again, done []outcome) {
	m := r.m
	w.note().broke = false
	for _, o := range r.operate(w) {
		results := o.result.parts(r.resultCount())
		wants, err := r.asks(&o.world, results)
		retrying, leaving := m.branch(o.world, wants)
		var stopped []world
		if leaving != nil {
			stopped = append(stopped, *leaving)
		}
		if retrying != nil {
			going, refused := r.permitted(*retrying, results, err)
			stopped = append(stopped, refused...)
			for _, w := range going {
				again = append(again, outcome{world: w, result: tupleOf(append(results[:len(results):len(results)], err)...)})
			}
		}
		for _, w := range stopped {
			w.note().broke = false
			done = append(done, outcome{world: w, result: r.returned(results, err)})
		}
	}
	return again, done
}

func (r *runner) resultCount() int {
	if r.protocol == catalog.Request {
		return len(r.call.sig.Returns)
	}
	return max(len(r.op.typ.Returns), 1)
}

func (r *runner) operate(w world) []outcome {
	if r.protocol == catalog.Request {
		c := *r.call
		c.world, c.name = w, c.frame.name()
		known := *c.knowledge
		known.retrier = r.library
		c.knowledge = &known
		return r.m.operate(&c)
	}
	return r.m.invoke(r.call, w, r.op, func(t *ir.Type) *value {
		switch ctx := r.policy.get(catalog.Context); {
		case isContextType(t) && ctx != absent:
			return ctx
		case t.Kind == ir.Int && !r.yieldsNumbers():
			return r.m.trial.count()
		case r.protocol == yields && !attemptTypes.In(t.Base().Name):
			return someValue(r.call.frame.name(), t, fromItem)
		}
		return nil
	})
}

// yieldsNumbers holds for an iterator over the indexes and the elements of a list of numbers.
func (r *runner) yieldsNumbers() bool {
	params := r.op.typ.Vars
	return r.protocol == yields && len(params) == 2 && r.op.typ.Of(params[1].Type).Kind == ir.Int && !r.op.typ.Of(params[1].Type).Is("time", "Duration")
}

// asks returns whether the operation's results ask for another attempt, and its error.
func (r *runner) asks(w *world, results []*value) (wants, err *value) {
	m, last := r.m, results[len(results)-1]
	switch r.protocol {
	case yields:
		return last, nilVal
	case catalog.While:
		return both(m.compare(w, token.NEQ, results[0], nilVal), last), results[0]
	case catalog.Condition:
		return both(m.compare(w, token.EQL, last, nilVal), negate(results[0])), last
	case catalog.Request:
		return truthOf(m.trial.hasFailed(w.trace) && r.repeatsMethod(w)), last
	case catalog.OptIn:
		return r.bears(w, last, catalog.MarkAgain), last
	}
	if w.trace.broke {
		return no, last
	}
	return both(m.compare(w, token.NEQ, last, nilVal), negate(r.bears(w, last, catalog.MarkStop))), last
}

func both(a, b *value) *value { return negate(either(negate(a), negate(b))) }

func (r *runner) repeatsMethod(w *world) bool {
	method := w.trace.failed.method
	unsafe := method == "" || method == http.MethodPost || method == http.MethodPatch
	return !unsafe || !r.policy.isTrue(catalog.SafeMethods) || r.policy.isTrue(catalog.AnyMethod)
}

// bears returns whether the library finds one of its markers on an error.
func (r *runner) bears(w *world, err *value, mark catalog.Mark) *value {
	i := slices.IndexFunc(r.policy.Markers, func(m catalog.Marker) bool { return m.Mark == mark })
	if i < 0 || err.kind == null {
		return no
	}
	marker := r.policy.Markers[i]
	if marker.Overridden && r.policy.get(catalog.RetryIf).kind == closure && r.policy.get(catalog.Attempts).num != forever {
		return no
	}
	links := r.m.tree(w, err)
	if marker.Bare {
		links = links[:1]
	}
	for _, link := range links {
		t := link.typ.Base()
		switch typed := r.m.know(t.Pkg, t.Name, "").marker; {
		case link.aspect == marked && r.sameLibrary(link.pkg):
			return truthOf(link.str == string(mark))
		case link.boxed && typed != nil && r.sameLibrary(t.Pkg):
			return truthOf(typed.Mark == mark)
		case link.kind == unknown && !link.boxed && !link.from(fromContext), link.aspect == rawFailure && r.m.mayMark(w.trace.failed):
			return someValue(link.id.named("marked"), noType, fromBody)
		}
	}
	return no
}

// sameLibrary tells a library's own markers from those of its other majors.
func (r *runner) sameLibrary(pkg string) bool {
	return pkg == r.call.callee.Pkg || r.library.Covers(pkg) && majorOf(pkg) == majorOf(r.call.callee.Pkg)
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
func (r *runner) permitted(w world, results []*value, err *value) (going, stopped []world) {
	going = []world{w}
	if r.protocol == yields || r.protocol == catalog.Condition {
		return going, nil
	}
	allowing := slices.Concat(r.tests(catalog.RetryIf, results, err), r.tests(catalog.RetryOn, results, err))
	if len(allowing) == 0 && r.protocol == catalog.Request {
		allowing = append(allowing, func(w world) []outcome {
			return []outcome{{world: w, result: r.m.retriedByDefault(&w, r.policy.Retry)}}
		})
	}
	if len(allowing) > 0 {
		going, stopped = r.anyHolds(going, allowing)
	}
	refused, going := r.anyHolds(going, slices.Concat(r.tests(catalog.StopIf, results, err), r.tests(catalog.StopOn, results, err)))
	return going, append(stopped, refused...)
}

func (r *runner) anyHolds(worlds []world, tests []func(world) []outcome) (holding, rest []world) {
	for _, test := range tests {
		rest = nil
		for _, w := range worlds {
			for _, o := range test(w) {
				onTrue, onFalse := r.m.branch(o.world, o.result)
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
func (r *runner) tests(name catalog.Setting, results []*value, err *value) (tests []func(world) []outcome) {
	m := r.m
	if _, chosen := r.policy.chosen.choices[name]; !chosen && (name != catalog.RetryIf || !r.offers(name)) {
		return nil
	}
	for _, v := range r.policy.all(name) {
		tests = append(tests, func(w world) []outcome {
			if v.kind != closure {
				holds := m.listed(&w, v, err)
				return []outcome{{world: w, result: holds}}
			}
			outcomes := r.consult(w, v, results, err)
			for i, o := range outcomes {
				outcomes[i].result = o.result.parts(len(v.typ.Returns))[0]
			}
			return outcomes
		})
	}
	return tests
}

// offers reports whether the library has a way to choose a setting.
func (r *runner) offers(name catalog.Setting) bool {
	return slices.ContainsFunc(slices.Concat(r.policy.Options, r.policy.Fields), func(o catalog.Option) bool { return o.Sets[name] != "" })
}

// consult calls one of the user's callbacks about an attempt.
func (r *runner) consult(w world, fn *value, results []*value, err *value) []outcome {
	t := r.m.trial
	was := t.consulting
	t.consulting = true
	defer func() { t.consulting = was }()
	return r.m.invoke(r.call, w, fn, func(param *ir.Type) *value {
		switch {
		case isErrorType(param):
			return err
		case isAnswerType(param) && r.protocol != catalog.OptIn:
			return results[0]
		case param.Kind == ir.Int && !param.Is("time", "Duration"):
			return t.count()
		}
		return nil
	})
}

// listed returns whether an error is one of a list of sentinels, statuses or codes.
func (m *machine) listed(w *world, list, err *value) *value {
	entries, known := m.elements(w, list)
	if list.kind == number || list.kind == fault {
		entries, known = []*value{list}, true
	}
	if !known || m.current() == anyFailure {
		return undecidedTest("list")
	}
	holds := no
	for _, entry := range entries {
		switch {
		case entry.kind != number:
			holds = either(holds, m.errorIs(w, err, entry))
		case m.deep(w, err).taint&fromFailure == 0:
		case entry.num < 100:
			holds = either(holds, m.compare(w, token.EQL, m.failedCode(), entry))
		default:
			holds = either(holds, m.compare(w, token.EQL, numberOf(int64(m.current().Status)).as(failedStatus), entry))
		}
	}
	return holds
}

// returned returns the runner's own results, given those of the last attempt.
func (r *runner) returned(results []*value, err *value) *value {
	c := r.call
	if err.aspect == marked {
		err = err.fields[0].val
	}
	out := c.results(lineage{taint: fromResult}, err)
	if len(out) == len(results) && r.protocol != catalog.While {
		copy(out, results[:len(results)-1])
	}
	if c.entry != nil && c.entry.Deferred {
		out[0].aspect, out[0].solid, out[0].fields = pending, true, []field{{val: err}}
	}
	return tupleOf(out...)
}

// neverRunsOut holds for a count that is only there because the library needs one.
func (r *runner) neverRunsOut() bool {
	attempts, known := r.policy.get(catalog.Attempts).integer()
	return known && attempts >= math.MaxInt32 && r.policy.limitTaint()&fromClock == 0
}

// exhausted returns what the runner gives when it would retry, but has no attempts left.
func (r *runner) exhausted(o outcome) outcome {
	parts := o.result.parts(r.resultCount() + 1)
	results, err := parts[:len(parts)-1], parts[len(parts)-1]
	switch {
	case r.policy.isTrue(catalog.LosesCause):
		err = &value{kind: fault, id: r.call.name, typ: noType, str: hole, pkg: r.call.callee.Pkg}
	case r.protocol == catalog.Request && err.kind == null && r.call.resultType().Is("net/http", "Response"):
		results[0], err = nilVal, &value{kind: fault, id: r.call.name, typ: noType, str: hole, lineage: lineage{taint: fromCause}}
		o.note().openAnswer = false
	}
	return outcome{world: o.world, result: r.returned(results, err)}
}

// wait makes the library's pause after an attempt.
func (r *runner) wait(o outcome) []world {
	m, attempt := r.m, r.m.trial.pass
	if r.protocol == catalog.Request {
		o.note().openAnswer = false
	}
	custom := r.policy.get(catalog.DelayFunc)
	if builtIn := m.gather(&o.world, custom); builtIn != nil {
		m.pause(&o.world, policy{r.policy.Retry, r.policy.chosen.then(builtIn), r.policy.defaults}.delay(attempt))
		return []world{o.world}
	}
	if custom.kind != closure {
		d := r.policy.delay(attempt)
		if custom != absent {
			d = unknownSetting
		}
		m.pause(&o.world, d)
		return []world{o.world}
	}
	parts := o.result.parts(r.resultCount() + 1)
	var worlds []world
	for _, after := range r.consult(o.world, custom, parts, parts[len(parts)-1]) {
		m.pause(&after.world, after.result)
		worlds = append(worlds, after.world)
	}
	return worlds
}
