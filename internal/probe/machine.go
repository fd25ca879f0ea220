package probe

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// A machine runs one function, and what it calls.
type machine struct {
	*Engine
	top         *frame
	fuel        int
	comparisons int
	examined    map[id]bool // the unknowns that have been compared with something
	conditions  map[id]condition
	spent       int               // fuel, with that of calls that are given up
	knotFuel    int               // the fuel at the outermost call, if any is being weighed, between functions that call each other
	madeAt      map[id]token.Pos  // of readers
	costly      map[*ir.Func]bool // not followed, as they take too much fuel

	goal  *goal  // while the machine runs up to a retry
	trial *trial // while it runs that retry's passes
	audit *audit // while it looks for shared keys
	watch *watch // while it looks for the value of a field
}

// A condition is an unknown that some branch turned on.
type condition struct {
	taint       taint
	pos         token.Pos
	quick, slow bool // it holds if the attempt took little time, or much
	event       bool // it is a case of a select, so that its not holding means nothing
}

// A frame is one call of a function.
type frame struct {
	fn     *ir.Func
	parent *frame
	depth  int
	path   id // of the calls that lead here
	ctx    id // of the same, and of the passes of the loops around them

	args      []*value
	block     int
	at        *ir.Instr
	outside   bool // it runs another declaration than the one under study
	seeking   bool // the goal lies in this function
	hasAnswer bool // a call has given it the failed response
	returns   []outcome
}

// An outcome is one way in which a call returns.
type outcome struct {
	world
	result *value
	ret    *ir.Instr // the return, for a function with a body
}

// Fuel is counted in instructions.
const (
	fuelPerStudy = 1_500_000
	fuelPerPass  = 12_000 // beyond which fewer of an attempt's calls are followed
	fuelPerCall  = 8_000  // beyond which an attempt's callee counts as unseen
	fuelPerSetup = 1_500  // the same before and after the attempts
	maxDepth     = 14
)

func (e *Engine) newMachine() *machine {
	return &machine{Engine: e, fuel: fuelPerStudy, conditions: map[id]condition{}, costly: map[*ir.Func]bool{}, madeAt: map[id]token.Pos{}, examined: map[id]bool{}}
}

func (m *machine) burn(n int) { m.fuel, m.spent = m.fuel-n, m.spent+n }

// compared burns fuel for the comparison of one object or condition of two paths, which costs a part of an instruction.
func (m *machine) compared() {
	if m.comparisons++; m.comparisons%8 == 0 {
		m.burn(1)
	}
}

// halted reports whether there is nothing more to run.
func (m *machine) halted() bool { return m.outOfFuel() || m.goal != nil && m.goal.reached }

func (m *machine) outOfFuel() bool { return m.fuel <= 0 || m.spent > fuelPerStudy }

// noteGivingUp remembers a function whose candidate has been given up.
func (m *machine) noteGivingUp(fn *ir.Func) {
	if m.outOfFuel() {
		m.givenUp[fn] = true
	}
}

// GaveUp reports whether a candidate of the function took too much fuel to tell what it is.
func (e *Engine) GaveUp(fn *ir.Func) bool { return e.givenUp[fn] }

// start runs a function of which nothing is known, with the given taint on its parameters.
func (m *machine) start(fn *ir.Func, params taint) []outcome {
	name := id(0).named(fn.Unit().Path).named(fn.Name).with(id(params))
	var args []*value
	for i, v := range append(fn.Params[:len(fn.Params):len(fn.Params)], fn.Free...) {
		t := params
		if i == 0 && fn.Method || i >= len(fn.Params) {
			t = 0
		}
		args = append(args, someValue(name.with(id(i)), fn.Type(v.Type), t))
	}
	f := &frame{fn: fn, path: name, ctx: name, seeking: m.goal != nil}
	return m.enter(f, world{trace: &trace{}}, args)
}

// enter runs a frame from its first instruction. The arguments end with the bindings.
func (m *machine) enter(f *frame, w world, args []*value) []outcome {
	m.top = f
	defer func() { m.top = f.parent }()
	s := &state{world: w, regs: make([]*value, f.fn.Regs)}
	m.burn(f.fn.Regs / 32)
	copy(s.regs, args)
	for i, param := range f.fn.Params {
		if t := f.fn.Type(param.Type); (t.Kind == ir.Map || t.Kind == ir.List) && args[i].kind == unknown && !args[i].from(fromShared) && (f.seeking || m.trial != nil) {
			s.regs[i] = args[i].tainted(fromList)
		}
	}
	if f.seeking && m.goal.recursesIn(f) {
		m.study(m.recursion(f, s))
		return nil
	}
	m.region(f, 0, []flow{{state: s}})
	return m.settleOutcomes(f.returns, f.depth-1)
}

func (m *machine) settleOutcomes(outcomes []outcome, depth int) []outcome {
	if len(outcomes) < 2 {
		return outcomes
	}
	states := make([]*state, len(outcomes))
	for i, o := range outcomes {
		states[i] = &state{world: o.world, regs: []*value{o.result}}
	}
	states = m.settle(states, []ir.Reg{0}, depth)
	outcomes = make([]outcome, len(states))
	for i, s := range states {
		outcomes[i] = outcome{world: s.world, result: s.regs[0]}
	}
	return outcomes
}

// name returns the id of what the current instruction makes.
func (f *frame) name() id { return f.ctx.with(f.spot()) }

// spot tells the current instruction from the others of its function.
func (f *frame) spot() id { return id(f.block)<<40 ^ id(uint32(f.at.Dst))<<16 ^ id(f.at.Callee) }

func (m *machine) owns(f *frame) bool { return f.fn.Unit() == m.program.Own }

// pos returns the position of a frame's current instruction, if it lies in the analyzed package.
func (m *machine) pos(f *frame) token.Pos {
	if f.at == nil || !m.owns(f) {
		return token.NoPos
	}
	return f.at.Pos()
}

func (m *machine) here() (p place) {
	for f := m.top; f != nil && !p.root.IsValid(); f = f.parent {
		if !p.inner.IsValid() {
			p.inner = m.pos(f)
		}
		if !p.root.IsValid() && f.inRoot() {
			p.root = m.pos(f)
		}
	}
	return p
}

func (f *frame) rootFrame() *frame {
	for f.parent != nil {
		f = f.parent
	}
	return f
}

// inRoot reports whether the frame runs the function under study, or a literal of the same declaration.
func (f *frame) inRoot() bool { return !f.outside }

func sameDeclaration(a, b *ir.Func) bool {
	return a.Unit() == b.Unit() && declared(a.Name) == declared(b.Name)
}

// declared returns the name of the declaration that holds a function.
func declared(name string) string {
	name = strings.TrimPrefix(name, "init$")
	name, _, _ = strings.Cut(name, "$")
	return name
}

// chain returns the calls that lead from a frame to the current instruction.
func (m *machine) chain(from *frame) []site.Step {
	steps := make([]site.Step, 0, max(m.top.depth-from.depth, 0)+1)
	var callee *frame
	for f := m.top; f != nil && f != from.parent; f, callee = f.parent, f {
		step := site.Step{Name: f.at.Name, Pos: m.pos(f)}
		if callee != nil {
			if strings.Contains(callee.fn.Name, "$") {
				continue
			}
			step.Name, step.Symbol = callee.fn.Name, callee.fn.Unit().Path+"."+callee.fn.Name
		} else if c := f.fn.Callee(f.at.Callee); c != nil {
			step.Symbol = c.Symbol()
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}
