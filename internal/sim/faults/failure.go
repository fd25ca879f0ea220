package faults

import (
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// IsFailure reports whether a value owes something to the injected failure.
func (m Observer) IsFailure(v *value.Value) bool { return v.DependsOn(value.FromFailure) }

// UndecidedTest returns the result of a test of the failure that can go either way.
func UndecidedTest(name string) *value.Value {
	return value.UnknownOf(value.ID(12).Named(name), value.NoType, value.FromFailure|value.FromBody)
}

// failureIs decides a sentinel, a type or a predicate for the failure. Unless
// the catalog ties it to standard failures, it stands for a failure of its own.
func (m Observer) failureIs(w *state.Path, pkg, name string) *value.Value {
	t, symbol := m.Scenario, pkg+"."+name
	if m.inTrial() {
		m.discoverSymbol(pkg, name)
		t.NotePremise(w, symbol)
	}
	if t.IsOpen() {
		return UndecidedTest(symbol)
	}
	entry := m.ErrorEntry(pkg, name)
	holds := scenario.Ask(t, func(f catalog.Failure) bool {
		return f.Symbol == symbol || entry != nil && slices.Contains(entry.Matches, f.Name) || t.PremiseOf(f).Symbol == symbol
	})
	if holds {
		w.Note().Test = name
	}
	if holds && entry != nil && len(entry.Matches) == 1 && w.Trace.NamedBy == "" && t.IsOfClass(catalog.Permanent) {
		w.Note().NamedBy = site.SamePackage
	}
	return value.TruthOf(holds)
}

// predicateHolds is failureIs for a function, which may well hold for more than its name says.
func (m Observer) predicateHolds(c *calls.Call, pkg, name string) *value.Value {
	holds := m.failureIs(&c.Path, pkg, name)
	if holds != value.False || m.ErrorEntry(pkg, name) != nil {
		return holds
	}
	if class := m.classOf(c.Short).Class; class == "" || m.Scenario.IsOfClass(class) {
		return UndecidedTest(pkg + "." + name)
	}
	return holds
}

func (m Observer) failureHasType(w *state.Path, t *ir.Type) *value.Value {
	s, base := m.Scenario, t.Base()
	entry := m.ErrorEntry(base.Pkg, base.Name)
	if unit := m.Code.Unit(base.Pkg); unit != nil && unit.Own && m.inTrial() {
		m.Scenario.TestsOwnType = true
	}
	switch {
	case entry != nil && len(entry.Matches) > 0:
		if s.IsAmong(entry.Matches) {
			s.HeldType = t.Symbol()
		}
	case s.IsOpen() && (base.Name == "" || m.HasStatus(t)):
		return UndecidedTest(t.Symbol() + strings.Join(t.Methods, " "))
	case m.HasStatus(t):
		op := w.Trace.Failed
		if s.HasStatus() {
			s.HeldType = t.Symbol()
		}
		return value.TruthOf(scenario.Ask(s, func(f catalog.Failure) bool {
			statusIsError := f.Status != 0 && op != nil && !op.HTTP
			return f.Symbol == t.Symbol() || statusIsError || isCodeString(f) && hasText(base)
		}))
	case t.Kind == ir.Interface && (t.Has("Timeout") || t.Has("Temporary")):
		return m.failureIs(w, "net", "Error")
	case entry == nil && hasText(base) && scenario.Ask(s, isCodeString):
		return value.True
	case base.Name == "":
		return m.failureIs(w, "interface", strings.Join(t.Methods, ", "))
	}
	return m.failureIs(w, base.Pkg, base.Name)
}

// isCodeString holds for a failure that a policy knows only by its code.
func isCodeString(f catalog.Failure) bool {
	onlyText := f.Text != "" && f.Symbol == "" && f.Status == 0 && f.Code == ""
	return onlyText && strings.HasPrefix(f.Name, "policy:")
}

func hasText(t *ir.Type) bool {
	isText := func(v ir.Var) bool { return t.Of(v.Type).Kind == ir.String }
	return t.Kind != ir.Struct || slices.ContainsFunc(t.Vars, isText)
}

// InjectedError is the error of an operation that is made to fail.
var InjectedError = &value.Value{
	Kind: value.ErrorValue, Aspect: value.InjectedError, ID: 13, Type: value.NoType,
	Provenance: value.Provenance{Taint: value.FromFailure},
}

// FailureSays answers a method such as Timeout or IsError.
func (m Observer) FailureSays(c *calls.Call) *value.Value {
	isPlain := func(f catalog.Failure) bool { return f.Symbol == "" && f.Status == 0 }
	switch {
	case m.Scenario.IsOpen():
	case m.ErrorEntry(c.Target.Pkg, c.Target.Name) != nil:
		return m.failureIs(&c.Path, c.Target.Pkg, c.Target.Name)
	case c.Short == "Timeout", c.Short == "Temporary" && scenario.Ask(m.Scenario, isPlain):
		return m.failureIs(&c.Path, "net", "Error."+c.Short)
	case c.Args[0].Aspect == value.FailedResponse && m.Scenario.HasStatus():
		if success, hit := m.Guess.Verdict(c.Short); m.Guessed(hit) {
			c.Note().StatusTested = true
			return value.TruthOf(!success)
		}
	}
	return UndecidedTest(c.Symbol())
}

// CompareOutcome compares errors, statuses and error codes, noting what is tested. It returns nil for other values.
func (m Observer) CompareOutcome(w *state.Path, op token.Token, a, b *value.Value) *value.Value {
	subject, other := a, b
	if isOutcome(b) || a.Aspect == value.Sentinel {
		subject, other = b, a
	}
	equal, number := op == token.EQL, other.Kind == value.Number
	literal := other.Kind == value.Text && other.Str != "" && !other.DependsOn(value.FromFailure)
	switch {
	case equal && other.Aspect == value.Sentinel && subject.Kind != value.Unknown:
		return m.sameError(w, subject, other)
	case subject.Aspect == value.GoodStatus && equal && number && m.Guessed(m.Guess.ResultState(subject.Str, other.Num)):
		return value.UnknownOf(subject.ID.With(other.ID).With(m.Top.Name()), value.NoType, value.FromResult)
	case subject.Aspect == value.GoodStatus && equal && number && other.Num/100 == 2:
		// Whichever success the code expects first is the one that it gets.
		if w.Trace.GoodStatus == 0 {
			w.Note().GoodStatus = other.Num
		}
		return value.TruthOf(w.Trace.GoodStatus == other.Num)
	case subject.Aspect == value.FailedStatus && number && m.Guessed(m.Guess.OwnCode(other.Num)):
		return UndecidedTest(strconv.FormatInt(other.Num, 10))
	case (subject.Aspect == value.FailedStatus || subject.Aspect == value.FailedCode) && number:
		m.observeStatus(w, subject, other.Num, equal)
	case equal && literal && subject.DependsOn(value.FromFailure):
		return m.TestText(w, "EqualFold", subject, other)
	}
	return nil
}

// isOutcome holds for a value that says how an operation went.
func isOutcome(v *value.Value) bool {
	switch v.Aspect {
	case value.FailedStatus, value.FailedCode, value.GoodStatus, value.InjectedError:
		return true
	}
	return v.DependsOn(value.FromFailure)
}
