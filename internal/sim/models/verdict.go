package models

import (
	"go/token"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/faults"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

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
	case catalog.Transaction:
		return value.TruthOf(m.hasConflicted(w)), last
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
	overridden := marker.Overridden && r.Policy.Get(catalog.RetryIf).Kind == value.Closure
	if overridden && r.Policy.Counts() || marker.NeedsCount && !r.Policy.Counts() {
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
		case link.Kind == value.Unknown && !link.Boxed && !link.DependsOn(value.FromContext),
			link.Aspect == value.InjectedError && r.m.MayMark(w.Trace.Failed):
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

// A test asks a predicate or a list about an attempt. Its outcomes have the answer as their result.
type test func(state.Path) []machine.Outcome

// permitted asks the library's predicates and lists, and returns the paths that go on and those that stop.
func (r *Runner) permitted(w state.Path, results []*value.Value, err *value.Value) (going, stopped []state.Path) {
	going = []state.Path{w}
	if r.Protocol == Yields || r.Protocol == catalog.Condition {
		return going, nil
	}
	allowing := slices.Concat(r.tests(catalog.RetryIf, results, err), r.tests(catalog.RetryOn, results, err))
	if keeps := r.Policy.Get(catalog.KeepsDefault); r.Protocol == catalog.Request {
		if keeps == value.Absent || keeps.Kind == value.Unknown {
			keeps = value.TruthOf(len(allowing) == 0)
		}
		allowing = slices.Insert(allowing, 0, func(w state.Path) []machine.Outcome {
			return []machine.Outcome{{Path: w, Result: value.Both(keeps, r.m.retriedByDefault(&w, r.Policy.On))}}
		})
	}
	if len(allowing) > 0 {
		going, stopped = r.anyHolds(going, allowing)
	}
	refusing := slices.Concat(r.tests(catalog.StopIf, results, err), r.tests(catalog.StopOn, results, err))
	refused, going := r.anyHolds(going, refusing)
	return going, append(stopped, refused...)
}

func (r *Runner) anyHolds(paths []state.Path, tests []test) (holding, rest []state.Path) {
	for _, test := range tests {
		rest = nil
		for _, w := range paths {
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
		paths = rest
	}
	return holding, paths
}

// tests returns the tests that a setting holds.
func (r *Runner) tests(name catalog.Setting, results []*value.Value, err *value.Value) (tests []test) {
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
	sets := func(o catalog.Option) bool { return o.Sets[name] != "" }
	return slices.ContainsFunc(r.Policy.Options, sets) || slices.ContainsFunc(r.Policy.Fields, sets)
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
		case calls.IsResponseType(param) && r.Protocol != catalog.OptIn:
			return results[0]
		case param.Kind == ir.Int && !param.Is("time", "Duration"):
			return t.Count()
		case calls.IsContextType(param):
			return r.context(&w)
		}
		return nil
	})
}

// context returns the context that the library hands to a callback: its own, or that of the request. It may be nil.
func (r *Runner) context(w *state.Path) *value.Value {
	ctx := r.Call.Context()
	if entry := r.Call.Entry; ctx == nil && entry != nil && r.Call.Arg(entry.Request).Kind == value.Ref {
		if f := r.m.Load(w, r.Call.Arg(entry.Request), value.NoType).Field(value.ContextMember); f != nil {
			ctx = f.Value
		}
	}
	if ctx == nil || ctx.Rest == nil {
		return nil // only its values say more than an unknown does
	}
	return ctx
}

// lowestStatus tells an HTTP status in a list from a gRPC code.
const lowestStatus = 100

// listed returns whether an error is one of a list of sentinels, statuses or codes.
func (m *Interpreter) listed(w *state.Path, list, err *value.Value) *value.Value {
	entries, known := m.Elements(w, list)
	if list.Kind == value.Number || list.Kind == value.ErrorValue || list.Kind == value.Text {
		entries, known = []*value.Value{list}, true
	}
	if !known || m.Scenario.IsOpen() {
		return faults.UndecidedTest("list")
	}
	status := value.NumberOf(int64(m.Scenario.Status())).WithAspect(value.FailedStatus)
	holds := value.False
	for _, entry := range entries {
		from, notRange := strconv.ParseInt(strings.TrimSuffix(entry.Str, "+"), 10, 64)
		switch {
		case entry.Kind == value.Text && notRange == nil:
			holds = value.Either(holds, m.Compare(w, token.GEQ, status, value.NumberOf(from)))
		case entry.Kind == value.Text:
			holds = value.Either(holds, m.hasTypeName(w, err, entry.Str))
		case entry.Kind != value.Number:
			holds = value.Either(holds, m.ErrorIs(w, err, entry))
		case m.ProvenanceOf(w, err).Taint&value.FromFailure == 0:
		case entry.Num < lowestStatus:
			holds = value.Either(holds, m.Compare(w, token.EQL, m.FailedCode(), entry))
		default:
			holds = value.Either(holds, m.Compare(w, token.EQL, status, entry))
		}
	}
	return holds
}

// retriedByDefault returns whether one of a library's own predicates holds, given the failures that it holds for.
func (m *Interpreter) retriedByDefault(w *state.Path, on []string) *value.Value {
	switch {
	case !m.inTrial():
		return value.UnknownSetting
	case !m.Scenario.HasFailed(w.Trace) || w.Trace.Failed.Soft:
		return value.False
	case m.Scenario.IsOpen():
		return faults.UndecidedTest("policy")
	}
	return value.TruthOf(m.Scenario.IsAmong(on))
}
