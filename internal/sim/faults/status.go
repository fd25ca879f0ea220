package faults

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// HasStatus reports whether an error type carries an HTTP status.
func (m Observer) HasStatus(t *ir.Type) bool {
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
func (m Observer) holdsStatus(owner *ir.Type, name string, t *ir.Type) bool {
	if t.Kind != ir.Int || isCode(t) {
		return false
	}
	return name == "StatusCode" && owner.Is("net/http", "Response") || m.Guessed(m.Guess.StatusMember(name))
}

func isCode(t *ir.Type) bool { return t.Is("google.golang.org/grpc/codes", "Code") }

// PartOfResponse returns a field of a response or of the failure, or what a method without arguments returns.
// It returns nil if the value is an ordinary one in this respect.
func (m Observer) PartOfResponse(v *value.Value, name string, t *ir.Type, owner value.ID) *value.Value {
	part := value.UnknownOf(v.ID.Named(name), t, value.FromFailure|value.FromBody)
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
		case t.Kind == ir.Int && scenario.Ask(m.Scenario, isStandard) && m.holdsStatus(v.Type, name, t):
			return value.NumberOf(int64(m.Scenario.Status())).WithAspect(value.FailedStatus).Tainted(value.FromFailure)
		case isCode(t):
			return m.FailedCode()
		case calls.IsErrorType(t):
			return InjectedError
		case t.Reader:
			part.Aspect, part.Obj, part.NonNil, part.Taint = value.ResponseBody, owner, true, value.FromBody
		case t.Kind == ir.String && !v.Type.Error && name != "Status" && m.IsAnswer(v.Type):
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

// isStandard holds for a failure whose status, or the lack of one, is known.
func isStandard(f catalog.Failure) bool { return f.Status != 0 || f.Text != "" && f.Symbol == "" }

func codeOf(f catalog.Failure) string { return f.Code }

// FailedCode returns the failure's gRPC code.
func (m Observer) FailedCode() *value.Value {
	if m.inTrial() {
		m.Scenario.GRPC = true
	}
	if m.Scenario.IsOpen() {
		return UndecidedTest("code")
	}
	code := slices.Index(catalog.Codes, scenario.Ask(m.Scenario, codeOf))
	if code < 0 {
		code = slices.Index(catalog.Codes, "Unknown")
	}
	return value.NumberOf(int64(code)).WithAspect(value.FailedCode).Tainted(value.FromFailure)
}

// CallStatus runs a function of gRPC's package status, or returns nil.
func (m Observer) CallStatus(c *calls.Call) *value.Value {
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
		return m.FailedCode()
	}
	if c.Short == "Convert" {
		return status
	}
	if !m.Scenario.IsOpen() {
		return value.TupleOf(status, value.TruthOf(err.Kind == value.Null || scenario.Ask(m.Scenario, codeOf) != ""))
	}
	return value.TupleOf(status, UndecidedTest("status"))
}

func (m Observer) observeStatus(w *state.Path, status *value.Value, n int64, equality bool) {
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

// HoldsResponse reports whether the failed response is among some values, other than inside an error.
func (m Observer) HoldsResponse(w *state.Path, results []*value.Value) (holds bool) {
	m.Walk(w, results, func(v *value.Value) bool {
		holds = holds || v.Aspect == value.FailedResponse && calls.IsResponseType(v.Type)
		return !v.Type.Error && v.Kind != value.ErrorValue
	})
	return holds
}

// IsAnswer holds for a type that is named for what an operation returns, with a status or without.
func (m Observer) IsAnswer(t *ir.Type) bool {
	return t.Base().Is("net/http", "Response") || m.Guessed(m.Guess.ResponseType(t.Base().Name))
}
