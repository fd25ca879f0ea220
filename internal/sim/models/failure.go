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
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// current returns the failure that is being tried.
func (m *Interpreter) current() catalog.Failure {
	if !m.inTrial() {
		return scenario.AnyFailure
	}
	return m.Scenario.Failure
}

func (m *Interpreter) isFailure(v *value.Value) bool { return v.DependsOn(value.FromFailure) }

func undecidedTest(name string) *value.Value {
	return value.UnknownOf(value.ID(12).Named(name), value.NoType, value.FromFailure|value.FromBody)
}

// failureIs decides a sentinel, a type or a predicate for the failure. Unless
// the catalog ties it to standard failures, it stands for a failure of its own.
func (m *Interpreter) failureIs(w *state.Path, pkg, name string) *value.Value {
	f, symbol := m.current(), pkg+"."+name
	if m.inTrial() {
		m.discoverSymbol(pkg, name)
		m.Scenario.NotePremise(w, symbol)
	}
	if f == scenario.AnyFailure {
		return undecidedTest(symbol)
	}
	entry := m.ErrorEntry(pkg, name)
	holds := f.Symbol == symbol || entry != nil && slices.Contains(entry.Matches, f.Name) ||
		m.Scenario.Presupposes(func(premise catalog.Failure) bool { return premise.Symbol == symbol })
	if holds {
		w.Note().Test = name
	}
	if holds && f.Class == catalog.Permanent && entry != nil && len(entry.Matches) == 1 && w.Trace.NamedBy == "" {
		w.Note().NamedBy = site.SamePackage
	}
	return value.TruthOf(holds)
}

// predicateHolds is failureIs for a function, which may well hold for more than its name says.
func (m *Interpreter) predicateHolds(c *calls.Call, pkg, name string) *value.Value {
	holds := m.failureIs(&c.Path, pkg, name)
	if holds != value.False || m.ErrorEntry(pkg, name) != nil {
		return holds
	}
	if class := m.classOf(c.Short).Class; class == "" || class == m.current().Class {
		return undecidedTest(pkg + "." + name)
	}
	return holds
}

func (m *Interpreter) failureHasType(w *state.Path, t *ir.Type) *value.Value {
	f, base := m.current(), t.Base()
	entry := m.ErrorEntry(base.Pkg, base.Name)
	switch {
	case entry != nil && len(entry.Matches) > 0:
		if m.inTrial() && slices.Contains(entry.Matches, f.Name) {
			m.Scenario.HeldType = t.Symbol()
		}
	case f == scenario.AnyFailure && (base.Name == "" || m.HasStatus(t)):
		return undecidedTest(t.Symbol() + strings.Join(t.Methods, " "))
	case m.HasStatus(t):
		op := w.Trace.Failed
		if m.inTrial() && f.Status != 0 {
			m.Scenario.HeldType = t.Symbol()
		}
		statusIsError := f.Status != 0 && op != nil && !op.HTTP
		return value.TruthOf(f.Symbol == t.Symbol() || statusIsError || isCodeString(f) && hasText(base))
	case t.Kind == ir.Interface && (t.Has("Timeout") || t.Has("Temporary")):
		return m.failureIs(w, "net", "Error")
	case isCodeString(f) && entry == nil && hasText(base):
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

// HasStatus reports whether an error type carries an HTTP status.
func (m *Interpreter) HasStatus(t *ir.Type) bool {
	base := t.Base()
	if entry := m.ErrorEntry(base.Pkg, base.Name); entry != nil {
		return entry.Status != ""
	}
	if m.Guessed(m.Guess.StatusMethod(t.Has)) {
		return true
	}
	return base.Kind == ir.Struct && m.classOf(base.Name).Class == "" && slices.ContainsFunc(base.Vars, func(v ir.Var) bool {
		return m.holdsStatus(base, v.Name, base.Of(v.Type)) || base.Of(v.Type).Is("net/http", "Response")
	})
}

// holdsStatus reports whether a member of some type is an HTTP status.
func (m *Interpreter) holdsStatus(owner *ir.Type, name string, t *ir.Type) bool {
	if t.Kind != ir.Int || isCode(t) {
		return false
	}
	return name == "StatusCode" && owner.Is("net/http", "Response") || m.Guessed(m.Guess.StatusMember(name))
}

func isCode(t *ir.Type) bool { return t.Is("google.golang.org/grpc/codes", "Code") }

// partOfResponse returns a field of a response or of the failure, or what a method without arguments returns.
// It returns nil if the value is an ordinary one in this respect.
func (m *Interpreter) partOfResponse(v *value.Value, name string, t *ir.Type, owner value.ID) *value.Value {
	part := value.UnknownOf(v.ID.Named(name), t, value.FromFailure|value.FromBody)
	f := m.current()
	switch v.Aspect {
	case value.Pending:
		if calls.IsErrorType(t) {
			return v.Fields[0].Value
		}
	case value.GoodResponse:
		part.Taint = v.Taint
		if m.holdsStatus(v.Type, name, t) {
			status := value.NumberOf(http.StatusOK).WithAspect(value.GoodStatus)
			status.Str = name
			return status
		}
		if isCode(t) {
			return value.NumberOf(0)
		}
		if t.Kind == ir.Pointer && m.Guessed(m.Guess.ResponseMember(name)) {
			part.Aspect, part.NonNil = value.GoodResponse, true
			return part
		}
	case value.FailedResponse, value.InjectedError:
		switch {
		case (f.Status != 0 || f.Text != "" && f.Symbol == "") && m.holdsStatus(v.Type, name, t):
			return value.NumberOf(int64(f.Status)).WithAspect(value.FailedStatus).Tainted(value.FromFailure)
		case isCode(t):
			return m.failedCode()
		case calls.IsErrorType(t):
			return injectedError
		case t.Reader:
			part.Aspect, part.Obj, part.NonNil, part.Taint = value.ResponseBody, owner, true, value.FromBody
		case t.Kind == ir.String && !v.Type.Error && name != "Status" && m.isAnswer(v.Type):
			return value.Templated(value.Hole, part.ID).Tainted(part.Taint)
		case t.Kind == ir.String:
			return value.Templated(value.Hole, part.ID).Tainted(value.FromFailure)
		case name == "Request":
			part.Taint, part.NonNil = 0, true
		case t.Kind == ir.Pointer || t.Kind == ir.Struct || t.Kind == ir.Map || t.Kind == ir.Other:
			part.Aspect, part.NonNil = value.FailedResponse, true
		}
		return part
	}
	return nil
}

var injectedError = &value.Value{
	Kind: value.ErrorValue, Aspect: value.InjectedError, ID: 13, Type: value.NoType,
	Provenance: value.Provenance{Taint: value.FromFailure},
}

func (m *Interpreter) failedCode() *value.Value {
	f := m.current()
	if m.inTrial() {
		m.Scenario.GRPC = true
	}
	if f == scenario.AnyFailure {
		return undecidedTest("code")
	}
	code := slices.Index(catalog.Codes, f.Code)
	if code < 0 {
		code = slices.Index(catalog.Codes, "Unknown")
	}
	return value.NumberOf(int64(code)).WithAspect(value.FailedCode).Tainted(value.FromFailure)
}

// methodOfOutcome runs a method of an error, a response or a deferred result that has no body to follow.
func (m *Interpreter) methodOfOutcome(c *calls.Call) ([]machine.Outcome, bool) {
	recv, t := c.Args[0], c.ResultType()
	if recv.Kind == value.Ref && m.Root(&c.Path, recv).Value.Aspect == value.Pending {
		recv = m.Root(&c.Path, recv).Value // the method is that of an embedded struct
	}
	switch {
	case c.Short == "Error" && len(c.Args) == 1 && t.Kind == ir.String && (recv.Kind == value.ErrorValue || c.Body == nil):
		return c.Gives(m.Printed(&c.Path, recv)), true
	case recv.Aspect == value.ResponseBody && c.Short == "Close":
		c.Note().ResponseOpen = false
		return c.Gives(value.Nil), true
	case recv.Aspect == value.Pending && c.ErrorIndex() >= 0:
		m.fillArguments(c, value.Provenance{Taint: value.FromResult})
		return c.Gives(c.Results(value.Provenance{Taint: value.FromResult}, recv.Fields[0].Value)...), true
	case recv.Aspect == value.Pending && t.Kind == ir.Bool && m.Guessed(m.Guess.Await(c.Short)):
		return c.Gives(value.True), true
	case c.Body != nil || len(c.Args) != 1 || len(c.Sig.Returns) != 1:
		return nil, false
	}
	if recv.Aspect == value.GoodResponse && t.Kind == ir.Bool {
		if success, hit := m.Guess.Verdict(c.Short); m.Guessed(hit) {
			return c.Gives(value.TruthOf(success)), true
		}
	}
	switch {
	case recv.Aspect == value.InjectedError && c.Short == "Unwrap":
		return c.Gives(value.Nil), true
	case (recv.Aspect == value.InjectedError || recv.Aspect == value.FailedResponse) && t.Kind == ir.Bool:
		return c.Gives(m.failureSays(c)), true
	case recv.Aspect == value.InjectedError || recv.Aspect == value.FailedResponse || recv.Aspect == value.GoodResponse:
		if part := m.partOfResponse(recv, c.Short, t, recv.ID); part != nil {
			return c.Gives(part), true
		}
	}
	return nil, false
}

// failureSays answers a method such as Timeout or IsError.
func (m *Interpreter) failureSays(c *calls.Call) *value.Value {
	f := m.current()
	switch {
	case f == scenario.AnyFailure:
	case m.ErrorEntry(c.Target.Pkg, c.Target.Name) != nil:
		return m.failureIs(&c.Path, c.Target.Pkg, c.Target.Name)
	case c.Short == "Timeout", c.Short == "Temporary" && f.Symbol == "" && f.Status == 0:
		return m.failureIs(&c.Path, "net", "Error."+c.Short)
	case c.Args[0].Aspect == value.FailedResponse && f.Status != 0:
		if success, hit := m.Guess.Verdict(c.Short); m.Guessed(hit) {
			c.Note().StatusTested = true
			return value.TruthOf(!success)
		}
	}
	return undecidedTest(c.Symbol())
}

func (m *Interpreter) callStatus(c *calls.Call) *value.Value {
	if c.IsMethod() || c.Short != "Code" && c.Short != "FromError" && c.Short != "Convert" {
		return nil
	}
	err := c.Args[0]
	status := value.UnknownOf(c.ID, c.ResultType(), value.FromFailure)
	status.Aspect, status.NonNil = value.FailedResponse, true
	switch {
	case err.Kind == value.Null && c.Short == "Code":
		return value.NumberOf(0)
	case err.Kind == value.Null:
		status.Aspect, status.Taint = value.GoodResponse, 0
	case !m.holdsInjected(&c.Path, err):
		return value.TupleOf(c.Results(value.Provenance{Taint: m.errorTaint(&c.Path, err)}, nil)...)
	case c.Short == "Code":
		return m.failedCode()
	}
	if c.Short == "Convert" {
		return status
	}
	if f := m.current(); f != scenario.AnyFailure {
		return value.TupleOf(status, value.TruthOf(err.Kind == value.Null || f.Code != ""))
	}
	return value.TupleOf(status, undecidedTest("status"))
}

// compareOutcome compares errors, statuses and error codes, noting what is tested. It returns nil for other values.
func (m *Interpreter) compareOutcome(w *state.Path, op token.Token, a, b *value.Value) *value.Value {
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
		return undecidedTest(strconv.FormatInt(other.Num, 10))
	case (subject.Aspect == value.FailedStatus || subject.Aspect == value.FailedCode) && number:
		m.observeStatus(w, subject, other.Num, equal)
	case equal && literal && subject.DependsOn(value.FromFailure):
		return m.testText(w, "EqualFold", subject, other)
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

func (m *Interpreter) observeStatus(w *state.Path, status *value.Value, n int64, equality bool) {
	t := w.Note()
	t.StatusTested = true
	if !equality || !m.inTrial() {
		return
	}
	if status.Aspect == value.FailedCode && n > 0 && int(n) < len(catalog.Codes) {
		m.Discover(catalog.CodeFailure(catalog.Codes[n]))
	} else if n >= 400 {
		m.Discover(catalog.StatusFailure(int(n)))
	}
	if status.Num != n || t.NamedBy == site.SamePackage {
		return
	}
	home := m.Scenario.Frame.Func.Unit()
	if t.NamedBy = site.OtherPackage; m.Top.Func.Unit() == home || m.Top.Func.Unit() == m.Code.Own {
		t.NamedBy = site.SamePackage
	}
	t.HoldsResponse = t.HoldsResponse || m.Scenario.Consulting && m.Owns(m.Top) && m.HoldsResponse(w, m.Top.Args)
	for f := m.Top; f != nil; f = f.Parent {
		t.HoldsResponse = t.HoldsResponse || f.HasResponse && (f.Func.Unit() == home || m.Owns(f))
	}
}

var textTests = map[string]func(string, string) bool{
	"Contains": strings.Contains, "HasPrefix": strings.HasPrefix, "HasSuffix": strings.HasSuffix,
	"EqualFold": strings.EqualFold,
}

// testText decides Contains, HasPrefix, HasSuffix or EqualFold. The unknown parts
// of a text that holds the failure are taken to say what the failure says.
func (m *Interpreter) testText(w *state.Path, how string, s, part *value.Value) *value.Value {
	needle, ok := part.Exact()
	if !ok && s.Aspect == value.ErrorText {
		return value.UnknownOf(s.ID.With(part.ID).Named(how), value.NoType, value.FromFailure|value.FromBody)
	} else if !ok {
		return nil
	}
	known, exact := s.Exact()
	holds := s.Kind == value.Text && textTests[how](known, needle)
	if !s.DependsOn(value.FromFailure | value.FromCause) {
		if exact || holds {
			return value.TruthOf(holds)
		}
		return nil
	}
	if t := w.Note(); s.Aspect == value.ErrorText && !t.ReadsText {
		t.ReadsText, t.TextTest = true, m.Here().Inner
	}
	f := m.current()
	if !holds && !exact {
		if m.inTrial() {
			m.discoverText(needle, how == "EqualFold", w.Trace.Test)
			m.Scenario.NotePremise(w, needle)
		}
		presupposed := func(premise catalog.Failure) bool { return premise.Text == needle }
		holds = s.DependsOn(value.FromFailure) && (says(f, needle, how == "EqualFold") || m.Scenario.Presupposes(presupposed))
		if !holds && (f == scenario.AnyFailure || s.DependsOn(value.FromBody) || s.Kind != value.Text) {
			return undecidedTest(needle)
		}
	}
	if holds {
		w.Note().Test = strconv.Quote(needle)
	}
	return value.TruthOf(holds)
}

// says reports whether a failure's text holds a needle. If that is to be the whole text, whole words must match.
func says(f catalog.Failure, needle string, whole bool) bool {
	text, needle := strings.ToLower(f.Text), strings.ToLower(needle)
	switch {
	case text == needle:
		return true
	case !strings.Contains(text, needle):
		return false
	}
	return !whole || f.Symbol == "" && catalog.List{needle}.In(text)
}

// HoldsResponse reports whether the failed response is among some values, other than inside an error.
func (m *Interpreter) HoldsResponse(w *state.Path, results []*value.Value) (holds bool) {
	m.Walk(w, results, func(v *value.Value) bool {
		holds = holds || v.Aspect == value.FailedResponse && calls.IsResponseType(v.Type)
		return !v.Type.Error && v.Kind != value.ErrorValue
	})
	return holds
}
