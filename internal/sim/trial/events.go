package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// This file records the events of a trial's paths: the tests of a failure, and the returns that make an error.

// records reports whether the trial's paths may become witnesses.
func (t *Trial) records() bool {
	return t.Phase == scenario.Attempting && (t.Brief || t.Surveying) && !t.IsOpen() && !t.Shallow
}

func isAboutFailure(v *value.Value) bool {
	return v.DependsOn(OfFailure) || v.Kind == value.ErrorValue || v.Type.Error && v.IsNonNil()
}

// recordTest records a comparison, an assertion or a call that has decided something about the failure.
func (t *Trial) recordTest(f *machine.Frame, w *state.Path, e state.Event, result *value.Value) {
	if result.Kind == value.Truth && w.Trace.Failed != nil && t.records() && slices.ContainsFunc(e.Operands, isAboutFailure) {
		e.Func, e.Instr, e.Holds = f.Func, f.Instr, result.Num != 0
		w.Record(e)
	}
}

func (t *Trial) recordCall(c *calls.Call, outcomes []machine.Outcome) {
	if len(c.Sig.Returns) != 1 || c.ResultType().Kind != ir.Bool || c.Body != nil && c.Body.Yield {
		return
	}
	for i := range outcomes {
		t.recordTest(c.Frame, &outcomes[i].Path, state.Event{Name: c.Text, Symbol: c.Symbol(), Operands: c.Args}, outcomes[i].Result)
	}
}

// noteWait notes a call in the site's declaration that pauses, and is no part of what has failed.
func (t *Trial) noteWait(c *calls.Call, outcomes []machine.Outcome) {
	waits := func(o machine.Outcome) bool {
		paused := o.Trace.Pause != nil && o.Trace.Pause != c.Trace.Pause
		failed := o.Trace.Failed != c.Trace.Failed || o.Trace.FailedPass != c.Trace.FailedPass
		unseen := c.Body == nil && o.Trace.Sent != c.Trace.Sent // such an operation is only supposed to pause
		return paused && !failed && !unseen
	}
	if c.Frame.InRoot() && slices.ContainsFunc(outcomes, waits) {
		t.Cycle.Waits = addOnce(t.Cycle.Waits, t.m.Pos(c.Frame))
	}
}

// noteAside notes a call that the site makes after a failure without passing it on. Its errors are not the attempt's.
func (t *Trial) noteAside(f *machine.Frame, s *state.State) {
	told := func(v *value.Value) bool {
		if v.Kind == value.Ref && !v.Type.Error {
			v = t.m.Root(&s.Path, v).Value
		}
		return isAboutFailure(v) || v.DependsOn(value.FromBody)
	}
	if t.aside == nil && t.records() && s.Trace.Failed != nil && t.IsOwn(f.Parent) && !slices.ContainsFunc(f.Args, told) {
		t.aside = f
	}
}

// OnLeave records the errors that a function of the attempt makes.
func (t *Trial) OnLeave(f *machine.Frame) {
	if t.aside != nil {
		if t.aside == f {
			t.aside = nil
		}
		return
	}
	if !t.records() || t.Consulting {
		return
	}
	for i := range f.Returns {
		o := &f.Returns[i]
		if err := errorResult(f.Func, *o); err != nil && (t.HasFailed(o.Trace) || t.Surveying && t.Pass == 1) {
			t.recordReturn(f, o, err)
		}
	}
	if t.Focus != nil {
		t.narrow(f)
	}
}

// errorResult returns the error that a function returns on a path, if it certainly returns one.
func errorResult(fn *ir.Func, o machine.Outcome) *value.Value {
	i := slices.IndexFunc(fn.Results, func(t ir.TypeID) bool { return calls.IsErrorType(fn.Type(t)) })
	if i < 0 {
		return nil
	}
	if err := o.Result.Parts(len(fn.Results))[i]; err.IsNonNil() {
		return err
	}
	return nil
}

func (t *Trial) recordReturn(f *machine.Frame, o *machine.Outcome, err *value.Value) {
	anonymous := err.Kind == value.ErrorValue
	first := !t.Surveying && !slices.ContainsFunc(o.Trace.Events.All(), (*state.Event).Makes)
	if first {
		t.noteText(f, o, err)
	}
	for _, link := range t.m.ErrorTree(&o.Path, err) {
		symbol := symbolOf(link)
		anonymous = anonymous && symbol == "" && link.Aspect != value.InjectedError
		if symbol != "" && o.Trace.Events.Making(symbol) == nil {
			o.Record(state.Event{Func: f.Func, Instr: o.Ret, Symbol: symbol})
			t.Cycle.Errors.noteMade(symbol, t.Failure, o.Trace.Failed)
			t.made = append(t.made, MadeError{Symbol: symbol, Op: o.Trace.Failed})
		}
	}
	if anonymous && first {
		o.Record(state.Event{Func: f.Func, Instr: o.Ret})
	}
}

// symbolOf returns the sentinel or the named type that an error is, or "".
func symbolOf(err *value.Value) string {
	switch {
	case err.Aspect == value.Sentinel:
		return err.Pkg + "." + err.Str
	case err.Kind != value.ErrorValue && err.Type.Error && err.Type.Kind != ir.Interface:
		return err.Type.Symbol()
	}
	return ""
}
