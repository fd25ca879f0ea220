package trial

import (
	"go/token"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/errflow"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// An errorLog holds what the trials of a study have shown of the attempt's errors.
type errorLog struct {
	Made      []MadeError
	Entered   map[value.ID]*ir.Func // the functions that the calls in the site run
	Declarers map[value.ID]Declarer // by operation
	Flow      *errflow.Index
	sources   map[token.Pos]*source
}

func (m *Simulator) newErrorLog() *errorLog {
	return &errorLog{
		Entered: map[value.ID]*ir.Func{}, Declarers: map[value.ID]Declarer{},
		Flow: errflow.New(m.Program), sources: map[token.Pos]*source{},
	}
}

// A MadeError is a sentinel or an error type that a function of the attempt has returned.
type MadeError struct {
	Symbol  string
	After   catalog.Failure  // the failure that shows it best
	Op      *state.Operation // which fails in that way; nil if every operation works
	General bool             // it is returned for a transport error too, so it tells nothing of the failure
}

// preference ranks the failures after which an error is made. A body is read whatever the status, but a refusal
// really comes with a 4xx.
func preference(f catalog.Failure) int {
	switch {
	case f.Status == http.StatusUnprocessableEntity:
		return 4
	case f.Status != 0 && f.IsHopeless():
		return 3
	case f.Name == "":
		return 2
	case f.Status != 0:
		return 1
	}
	return 0
}

func (l *errorLog) noteMade(symbol string, after catalog.Failure, op *state.Operation) {
	i := slices.IndexFunc(l.Made, func(e MadeError) bool { return e.Symbol == symbol })
	if i < 0 {
		i, l.Made = len(l.Made), append(l.Made, MadeError{Symbol: symbol, After: after, Op: op})
	}
	e := &l.Made[i]
	if preference(after) > preference(e.After) {
		e.After, e.Op = after, op
	}
	e.General = e.General || after.Name == catalog.Refused && op != nil && op.HTTP && !op.Retried
}

// A Focus makes a trial follow one error.
type Focus struct {
	Symbol    string
	Carriers  map[*machine.Frame]bool // the frames that a callee has returned it to
	Flattened bool
}

// narrow keeps those of a function's returns that pass the error on, if it has made the error or has been given it.
func (t *Trial) narrow(f *machine.Frame) {
	symbol := t.Focus.Symbol
	makes := func(o machine.Outcome) bool {
		e := o.Trace.Events.Making(symbol)
		return e != nil && e.Instr == o.Ret
	}
	if !t.Focus.Carriers[f] && !slices.ContainsFunc(f.Returns, makes) {
		return
	}
	t.Focus.Carriers[f.Parent] = true
	f.Returns = slices.DeleteFunc(f.Returns, func(o machine.Outcome) bool {
		// The site's own function may answer the error with a flag or with an error of another kind.
		decides := t.IsOwn(f) && !t.Surveying
		return o.Trace.Events.Making(symbol) == nil || !decides && !t.passesOn(f.Func, o)
	})
}

// passesOn reports whether a function returns the error in focus, wrapped or as text.
func (t *Trial) passesOn(fn *ir.Func, o machine.Outcome) bool {
	err := errorResult(fn, o)
	if err == nil {
		return false
	}
	if slices.ContainsFunc(t.m.ErrorTree(&o.Path, err), func(link *value.Value) bool { return symbolOf(link) == t.Focus.Symbol }) {
		return true
	}
	text := t.m.FailureOf(calls.SplitSymbol(t.Focus.Symbol)).Text
	quoted := text != "" && strings.Contains(err.Template(), text)
	t.Focus.Flattened = t.Focus.Flattened || quoted
	return quoted
}

// noteEntry notes the function that a call in the site runs.
func (t *Trial) noteEntry(c *calls.Call) {
	if t.Surveying && t.Phase == scenario.Attempting && c.Body != nil && t.IsTop(c) && c.ErrorIndex() >= 0 {
		t.Cycle.Errors.Entered[t.TopID()] = c.Body
	}
}

// A Declarer is the package that declares an operation, and the one that calls it.
type Declarer struct {
	Pkg    string // empty for a callback
	Caller *ir.Unit
}

// declarerOf takes a func field for one of the package that calls it.
func declarerOf(c *calls.Call) Declarer {
	d := Declarer{Caller: c.Frame.Func.Unit()}
	if c.Target != nil {
		d.Pkg = c.Target.Pkg
	} else if c.FuncValue != nil && !c.FuncValue.DependsOn(value.FromParam) {
		d.Pkg = d.Caller.Path
	}
	return d
}
