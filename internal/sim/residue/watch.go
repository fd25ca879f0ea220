package residue

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/models"
	"github.com/retrylint/retrylint/internal/sim/scenario"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Watcher records what the passes of a trial do. It leaves all decisions to the trial.
type Watcher struct {
	scenario.Mode
	m    *models.Interpreter
	t    *scenario.Scenario
	code ir.DefUses

	earlier map[value.ID]bool // the values that were at hand before the first attempt
	entered []*ir.Func
	visited map[block]bool // by a path on which nothing has failed
	ops     []performed
	stores  []store
	read    map[value.ID]bool // the addresses that were read before they were written
	written map[value.ID]bool
	resumes bool // the attempt goes on with a cursor or a set from outside it

	sums   []store // the entries of maps that are added to
	pours  []pour
	joined map[value.ID][]*value.Value // the writers behind each io.MultiWriter
	futile
	erasure
}

type block struct {
	fn    *ir.Func
	index int
}

// A stack is the instructions that are running, from the one in the site's own frame inwards.
type stack []ir.Use

type performed struct {
	*state.Operation
	stack
	args []*value.Value
}

// A store is one to memory that outlives the attempt.
type store struct {
	stack
	addr, val *value.Value
	inRoot    bool
	failed    bool // the path has had its failure
}

func (s stack) top() ir.Use { return s[len(s)-1] }

// Watch returns a watcher of a trial's mode.
func Watch(m *models.Interpreter, mode scenario.Mode, code ir.DefUses) *Watcher {
	w := &Watcher{
		Mode: mode, m: m, t: mode.Assumes(), code: code,
		earlier: map[value.ID]bool{}, visited: map[block]bool{}, read: map[value.ID]bool{}, written: map[value.ID]bool{},
		joined: map[value.ID][]*value.Value{},
	}
	m.Top = w.t.Frame
	for _, v := range w.t.Start.Regs {
		if v == nil || v.Kind == value.Number || v.Kind == value.Truth {
			continue
		}
		m.Walk(&w.t.Start.Path, []*value.Value{v}, func(v *value.Value) bool {
			w.earlier[v.ID] = true
			return true
		})
	}
	if w.t.Loop != 0 {
		w.visited[block{w.t.Frame.Func, w.t.Frame.Func.Loops[w.t.Loop-1].Header}] = true
	}
	return w
}

func (w *Watcher) stack() (s stack) {
	for f := w.m.Top; f != nil && f != w.t.Frame.Parent; f = f.Parent {
		p := f.Point()
		if f.Instr.Op == ir.Defer { // a deferred call runs at the end of its frame
			p = ir.Point{Block: f.Block, Index: len(f.Func.Blocks[f.Block].Instrs) - 1}
		}
		s = append(s, ir.Use{Func: f.Func, Point: p})
	}
	slices.Reverse(s)
	return s
}

// OnEnter implements [machine.Mode].
func (w *Watcher) OnEnter(f *machine.Frame, s *state.State) bool {
	if !slices.Contains(w.entered, f.Func) {
		w.entered = append(w.entered, f.Func)
	}
	return w.Mode.OnEnter(f, s)
}

// OnEdge implements [machine.Mode].
func (w *Watcher) OnEdge(f *machine.Frame, s *state.State, edge ir.Edge) {
	if f == w.t.Frame && s.Trace.Failed == nil {
		w.visited[block{f.Func, edge.To}] = true
	}
	w.Mode.OnEdge(f, s, edge)
}

// OnEval implements [machine.Mode].
func (w *Watcher) OnEval(f *machine.Frame, p *state.Path, args []*value.Value, result *value.Value) {
	switch f.Instr.Op {
	case ir.Load:
		w.read[args[0].ID] = w.read[args[0].ID] || !w.written[args[0].ID]
	case ir.Lookup:
		w.read[args[0].ID] = true
	case ir.MapUpdate:
		w.observeUpdate(f, p, args[0])
	case ir.Recv:
		w.resumes = w.resumes || w.earlier[args[0].ID] && args[0].Aspect == value.Plain && !args[0].DependsOn(value.FromContext)
	case ir.Binary, ir.Assert:
		w.observeTest(f, p, args, result)
	}
	w.Mode.OnEval(f, p, args, result)
}

// OnStore implements [scenario.Mode].
func (w *Watcher) OnStore(p *state.Path, addr, val *value.Value) {
	w.written[addr.ID] = true
	if f := w.m.Top; f.Instr.Op == ir.Store && !w.isAttemptsOwn(p, value.Address(addr)) {
		w.stores = append(w.stores, store{w.stack(), value.Address(addr), val, f.InRoot(), p.Trace.Failed != nil})
	}
	w.Mode.OnStore(p, addr, val)
}

// Perform implements [scenario.Mode].
func (w *Watcher) Perform(c *calls.Call, op *state.Operation) []machine.Outcome {
	w.observeContext(c, op)
	if c.Trace.Failed == nil && !slices.ContainsFunc(w.ops, func(seen performed) bool { return seen.ID == op.ID }) {
		w.ops = append(w.ops, performed{op, w.stack(), c.Params()})
	}
	return w.Mode.Perform(c, op)
}

// OnReturn implements [scenario.Mode].
func (w *Watcher) OnReturn(c *calls.Call, outcomes []machine.Outcome) []machine.Outcome {
	w.resumes = w.resumes || c.Takes && c.IsMethod() && w.earlier[c.Args[0].ID] && c.Context() == nil
	w.observeArguments(c)
	if len(outcomes) > 0 {
		w.observeWrite(c, outcomes[0].Result)
		w.observeCall(c, outcomes)
	}
	return w.Mode.OnReturn(c, outcomes)
}

// isAttemptsOwn reports whether an address lies in something that the attempt has made or been given by a call.
func (w *Watcher) isAttemptsOwn(p *state.Path, addr *value.Value) bool {
	if w.t.Start.Heap.Get(addr.Obj) != nil {
		return false
	}
	return w.m.Root(p, addr).Local || addr.DependsOn(value.FromResult|value.FromUnseen|value.FromItem)
}

// outlives reports whether an address lies in a variable or an argument of the function under study.
func (w *Watcher) outlives(p *state.Path, addr *value.Value) bool {
	if o := w.t.Start.Heap.Get(addr.Obj); o != nil && o.Local {
		return true
	}
	return !w.isAttemptsOwn(p, addr) && addr.DependsOn(value.FromParam)
}

// follows reports whether what runs at b can do so after what runs at a, within one attempt.
func (w *Watcher) follows(a, b stack) bool {
	for i := 0; i < len(a) && i < len(b) && a[i].Func == b[i].Func; i++ {
		if w.reaches(a[i], b[i], i == 0) {
			return true
		}
		if a[i] != b[i] {
			return false
		}
		if i == len(b)-1 {
			return true // b is a itself, or the call that runs it, as a transaction that commits does
		}
	}
	return false
}

// reaches reports whether control can go from one instruction to another of its function.
// In the site's own frame, it may not go round the site's loop, nor leave it.
func (w *Watcher) reaches(from, to ir.Use, atSite bool) bool {
	fn := from.Func
	if from.Block == to.Block && from.Index < to.Index {
		return true
	}
	if atSite && w.t.Loop == 0 {
		return false
	}
	seen := map[int]bool{}
	for work := []int{from.Block}; len(work) > 0; work = work[1:] {
		for _, edge := range fn.Blocks[work[0]].Succs {
			if atSite && (edge.To == fn.Loops[w.t.Loop-1].Header || !fn.Within(edge.To, w.t.Loop)) || seen[edge.To] {
				continue
			}
			seen[edge.To], work = true, append(work, edge.To)
		}
	}
	return seen[to.Block]
}

// repeatsWithin reports whether what runs at a stack can do so several times in one attempt.
func (w *Watcher) repeatsWithin(s stack) bool {
	for i, at := range s {
		if w.reaches(at, at, i == 0) {
			return true
		}
	}
	return false
}

// inAttempt reports whether a block can run between the start of one attempt and that of the next.
// A literal may, even if it has not been entered: a helper may call it after a failure.
func (w *Watcher) inAttempt(fn *ir.Func, index int) bool {
	root := w.t.Frame.RootFrame().Func
	switch {
	case fn == w.t.Frame.Func:
		return w.t.Loop != 0 && fn.Within(index, w.t.Loop)
	case fn == root || fn.Unit() == root.Unit() && strings.HasPrefix(root.Name, fn.Name+"$"):
		return false
	}
	return true
}

// attemptCode returns the functions of the declaration under study, those that the attempt has entered, and what
// they call in their own packages.
func (w *Watcher) attemptCode() []*ir.Func {
	funcs := w.declaration()
	add := func(fn *ir.Func) bool {
		if !slices.Contains(funcs, fn) {
			funcs = append(funcs, fn)
		}
		return false
	}
	add(w.t.Frame.Func)
	for _, fn := range w.entered {
		add(fn)
	}
	for _, fn := range slices.Clone(funcs) {
		for p, in := range fn.Instrs() {
			if callee := fn.Callee(in.Callee); callee != nil && w.inAttempt(fn, p.Block) && w.m.KnowCallee(callee).Body != nil {
				add(w.m.KnowCallee(callee).Body)
			}
		}
	}
	return funcs
}

// declaration returns the function under study, with the functions around it and the literals in them.
func (w *Watcher) declaration() []*ir.Func {
	root := w.t.Frame.RootFrame().Func
	return slices.DeleteFunc(slices.Clone(root.Unit().Funcs()), func(fn *ir.Func) bool { return !calls.SameDeclaration(fn, root) })
}

// mayCall reports whether the code of the attempt has a call of something with one of some last names.
func (w *Watcher) mayCall(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return w.mayCallWith(name, func(*ir.DefUse, *ir.Instr) bool { return true })
	})
}

// mayCallWith is mayCall for one name, and for a call that passes a test.
func (w *Watcher) mayCallWith(name string, test func(*ir.DefUse, *ir.Instr) bool) bool {
	return slices.ContainsFunc(w.attemptCode(), func(fn *ir.Func) bool {
		for p, in := range fn.Instrs() {
			callee := fn.Callee(in.Callee)
			if callee != nil && w.inAttempt(fn, p.Block) && calls.LastName(callee.Name) == name && test(w.code.Of(fn), in) {
				return true
			}
		}
		return false
	})
}

// failsAfter returns the first retried operation that passes a test and can run after a stack, or nil.
func (w *Watcher) failsAfter(s stack, retried []*state.Operation, test func(*state.Operation) bool) *state.Operation {
	for _, op := range w.ops {
		isRetried := slices.ContainsFunc(retried, func(other *state.Operation) bool { return other.ID == op.ID })
		if isRetried && test(op.Operation) && w.follows(s, op.stack) {
			return op.Operation
		}
	}
	return nil
}
