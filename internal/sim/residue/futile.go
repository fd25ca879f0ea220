package residue

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// futile is what a watcher sees, in passes that fail, of why another attempt cannot come or cannot work.
type futile struct {
	flattened map[value.ID]token.Pos // the errors that have the failure's text, but do not wrap it
	parents   map[value.ID]value.ID  // of each context that an attempt makes, the one that it is made from
	cancels   map[value.ID]token.Pos // where each context is cancelled

	mismatch, cancelled *site.Futility
	deadline            bool // an attempt runs under a deadline that was set before the first, and under no other
}

func note[V any](table *map[value.ID]V, key value.ID, v V) {
	if *table == nil {
		*table = map[value.ID]V{}
	}
	(*table)[key] = v
}

// Mismatch returns a test of the failure that was false, and would be whatever the failure, or nil.
func (w *Watcher) Mismatch() *site.Futility { return w.mismatch }

// Cancelled returns the call by which an attempt ends the context of the next one, or nil.
func (w *Watcher) Cancelled() *site.Futility { return w.cancelled }

// SharesDeadline reports whether all attempts run under one deadline that is seen to be set, and have none of their own.
// One that other work runs under too is a budget for the whole, and not meant for an attempt.
func (w *Watcher) SharesDeadline() bool {
	root := w.t.Frame.RootFrame()
	return w.deadline && (root == w.t.Frame || !w.passesOnDeadline(w.code.Of(root.Func), root.Instr))
}

// passesOnDeadline reports whether a context that a function makes for one call goes to another too.
func (w *Watcher) passesOnDeadline(d *ir.DefUse, call *ir.Instr) bool {
	return slices.ContainsFunc(call.Args, func(r ir.Reg) bool {
		made := d.Def(r)
		return made != nil && made.Op == ir.Extract && calls.IsContextType(d.Type(made.Type)) &&
			slices.ContainsFunc(d.Users(r), func(p ir.Point) bool {
				other := d.Instr(p)
				return other != call && other.Op == ir.Call && (other.Callee == 0 || !w.m.KnowCallee(d.Callee(other.Callee)).Logs && d.Callee(other.Callee).Pkg != "context")
			})
	})
}

// hides reports whether an error is made of the failure, and is not the failure itself.
func hides(err *value.Value) bool {
	return err.Kind == value.ErrorValue && err.Aspect == value.Plain && err.DependsOn(value.FromFailure)
}

func (w *Watcher) holdsFailure(p *state.Path, err *value.Value) bool {
	return slices.ContainsFunc(w.m.ErrorTree(p, err), func(link *value.Value) bool { return link.Aspect == value.InjectedError })
}

// noteMismatch records a test that misses the failure within an error.
func (w *Watcher) noteMismatch(p *state.Path, err *value.Value) {
	found := &site.Futility{Cause: site.Wrapped, Pos: w.m.Here().Inner}
	if !w.holdsFailure(p, err) {
		found = nil
		for _, link := range w.m.ErrorTree(p, err) {
			if pos, flat := w.flattened[link.ID]; flat {
				found = &site.Futility{Cause: site.Flattened, Pos: pos}
			}
		}
	}
	if w.mismatch == nil {
		w.mismatch = found
	}
}

// noteOtherForm records a test for *T that is given a T, or one for T that is given a *T.
func (w *Watcher) noteOtherForm(p *state.Path, errs []*value.Value, wanted *ir.Type) {
	isOtherForm := func(err *value.Value) bool {
		return err.Boxed && wanted.Base().Name != "" && err.Type.Symbol() == wanted.Symbol() && err.Type.Kind != wanted.Kind
	}
	if w.mismatch == nil && p.Trace.Failed != nil && slices.ContainsFunc(errs, isOtherForm) {
		w.mismatch = &site.Futility{Cause: site.OtherForm, Pos: w.m.Here().Inner}
	}
}

// observeTest looks at a comparison with a sentinel, or at a type assertion. Neither unwraps an error.
func (w *Watcher) observeTest(f *machine.Frame, p *state.Path, args []*value.Value, _ *value.Value) {
	if f.Instr.Op == ir.Assert {
		w.noteOtherForm(p, args[:1], f.Func.Type(f.Instr.Owner))
	}
	i := slices.IndexFunc(args, hides)
	if i >= 0 && (f.Instr.Op == ir.Assert || args[1-i].Aspect == value.Sentinel) {
		w.noteMismatch(p, args[i])
	}
}

func (w *Watcher) observeCall(c *calls.Call, outcomes []machine.Outcome) {
	result := outcomes[0].Result
	switch symbol := c.Symbol(); {
	case c.FuncValue != nil && c.FuncValue.Aspect == value.Endless:
		w.observeCancel(c, outcomes)
	case c.Target == nil:
	case c.Target.Pkg == "context" && len(c.Sig.Returns) == 2 && len(c.Args) > 0 && calls.IsContextType(c.ResultType()):
		note(&w.parents, c.ID, c.Args[0].Obj)
	case c.Trace.Failed == nil:
	case symbol == "fmt.Errorf" || symbol == "errors.New":
		// An error that is made of a status has no cause to wrap.
		printsError := false
		w.m.Walk(&c.Path, c.Args, func(v *value.Value) bool {
			printsError = printsError || v.Aspect == value.InjectedError || v.Aspect == value.ErrorText
			return true
		})
		if printsError && hides(result) && !w.holdsFailure(&c.Path, result) {
			note(&w.flattened, result.ID, w.m.Here().Inner)
		}
	case symbol == "errors.Is" && w.isMadeOnTheSpot(&c.Path, c.Args[1]) && w.holdsFailure(&c.Path, c.Args[0]):
		outcomes[0].Result, w.mismatch = value.False, &site.Futility{Cause: site.FreshTarget, Pos: w.m.Here().Inner}
	case symbol == "errors.Is" || symbol == "errors.As" || symbol == "errors.AsType":
		if result == value.False && symbol == "errors.As" {
			w.noteOtherForm(&c.Path, w.m.ErrorTree(&c.Path, c.Args[0]), c.Args[1].Type.Elem())
		}
		if hides(c.Args[0]) && !w.holdsFailure(&c.Path, c.Args[0]) {
			w.noteMismatch(&c.Path, c.Args[0])
		}
	case symbol == "os.IsTimeout" && hides(c.Args[0]) && result == value.False:
		w.noteMismatch(&c.Path, c.Args[0])
	}
}

// isMadeOnTheSpot reports whether the target of errors.Is is an error that no other code can have returned.
func (w *Watcher) isMadeOnTheSpot(p *state.Path, target *value.Value) bool {
	plain := target.Kind == value.ErrorValue && target.Aspect == value.Plain
	pointer := target.Kind == value.Ref && w.m.Root(p, target).Local && !target.Type.Has("Is")
	return (plain || pointer) && !w.earlier[target.ID]
}

// cancelledID names the condition that a context has been cancelled, by the ID of its cancel function.
func cancelledID(cancel value.ID) value.ID { return cancel.Named("cancelled") }

// cancelOf returns the ID of the cancel function of the context that a call has made.
func cancelOf(made value.ID) value.ID { return made.With(1) }

func (w *Watcher) observeCancel(c *calls.Call, outcomes []machine.Outcome) {
	note(&w.cancels, c.FuncValue.ID, w.m.Here().Inner)
	for i := range outcomes {
		outcomes[i].Condition = outcomes[i].Condition.Set(cancelledID(c.FuncValue.ID), state.WentTrue)
	}
}

func (w *Watcher) observeContext(c *calls.Call, op *state.Operation) {
	ctx := op.Context
	if ctx == nil || c.Trace.Failure() != op.ID || c.Trace.FailedPass == w.t.Pass {
		return
	}
	w.deadline = ctx.Obj == 0 && ctx.DependsOn(value.FromClock) && len(ctx.Fields) > 0
	made := []value.ID{ctx.ID}
	for id := ctx.Obj; id != 0 && !slices.Contains(made, id); id = w.parents[id] {
		made = append(made, id)
	}
	for _, id := range made {
		if c.Condition.Get(cancelledID(cancelOf(id))) == state.WentTrue {
			w.cancelled = &site.Futility{Cause: site.Cancelled, Pos: w.cancels[cancelOf(id)]}
		}
	}
}

// SharedCount returns the count that ends the attempts, if it lies in a package variable and nothing ever lowers
// or resets it. StoresTo returns all the stores to a slot.
func (w *Watcher) SharedCount(storesTo func(ir.Slot) []ir.Use) *site.Futility {
	for _, s := range w.stores {
		at := s.top()
		slot := w.code.Of(at.Func).SlotAt(at.Instr().Args[0])
		global := w.GlobalHolding(s.addr)
		if _, counts := w.growthAt(at); !counts || global == "" || s.addr.Type.Elem().Kind != ir.Int || !w.m.Examined[s.val.ID] && !w.isTested(s) {
			continue
		}
		stores := storesTo(slot)
		if len(stores) > 0 && !slices.ContainsFunc(stores, w.mayReset) {
			found := &site.Futility{Cause: site.SharedCount, Name: global}
			if at.Func.Unit() == w.m.Code.Own {
				found.Pos = at.Instr().Pos()
			}
			return found
		}
	}
	return nil
}

// isTested reports whether the value that was there before a store has been compared with something.
func (w *Watcher) isTested(s store) bool {
	return w.m.Examined[w.m.Load(&w.t.Start.Path, s.addr, value.NoType).ID]
}

// mayReset reports whether a store does anything but count up, or set a new struct's field.
func (w *Watcher) mayReset(at ir.Use) bool {
	d := w.code.Of(at.Func)
	if field := d.Def(at.Instr().Args[0]); field != nil && d.Def(field.Args[0]) != nil && d.Def(field.Args[0]).Op == ir.Alloc {
		return false
	}
	added, counts := w.growthAt(at)
	return !counts || d.Const(added).Int <= 0
}

// GlobalHolding returns the name of the package variable that a reference points into, or that holds it, or "".
// The variable must be one that the declaration under study, or the site's own function, names and never sets.
func (w *Watcher) GlobalHolding(v *value.Value) string {
	ref := value.Address(v)
	for _, fn := range append(w.declaration(), w.t.Frame.Func) {
		for i, c := range fn.Consts {
			if c.Kind != ir.Global {
				continue
			}
			global := w.m.Operand(&machine.Frame{Func: fn}, nil, ^ir.Reg(i))
			held := value.Address(w.m.Load(&w.t.Start.Path, global, value.NoType))
			if ref.Obj == global.Obj || ref.Obj == held.Obj && len(w.code.Of(fn).StoresTo(^ir.Reg(i), false)) == 0 {
				return c.Str
			}
		}
	}
	return ""
}
