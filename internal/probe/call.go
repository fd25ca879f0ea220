package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A call is one call on one path.
type call struct {
	world
	*knowledge
	frame    *frame
	name     id
	text     string     // the callee as it is written
	callee   *ir.Callee // nil for a func value that is not known
	value    *value     // that func value
	sig      *ir.Type
	args     []*value // the receiver first
	bindings []*value
	deferred bool
}

func (m *machine) newCall(f *frame, w world, args []*value) *call {
	c := &call{world: w, frame: f, name: f.name(), text: f.at.Name, args: args}
	if callee := f.fn.Callee(f.at.Callee); callee != nil {
		m.target(c, callee)
	} else {
		c.args = args[1:]
		m.targetValue(c, args[0], f.fn.Type(f.at.Owner))
	}
	return c
}

// invoke calls a func value on behalf of a library. It gets, for each
// parameter, the first of the offered values that has its type.
func (m *machine) invoke(from *call, w world, fn *value, offer func(*ir.Type) *value) []outcome {
	c := &call{world: w, frame: from.frame, name: from.frame.name().with(fn.id)}
	m.targetValue(c, fn, fn.typ)
	for i, param := range c.sig.Vars {
		t := c.sig.Of(param.Type)
		arg := offer(t)
		if arg == nil {
			arg = &value{id: c.name.with(id(i)), typ: t, solid: true}
		}
		c.args = append(c.args, arg)
	}
	if c.callee != nil {
		c.text = c.callee.Name
	}
	return m.call(c)
}

func (m *machine) targetValue(c *call, fn *value, sig *ir.Type) {
	if fn.kind != closure || fn.callee == nil {
		short := lastName(c.text)
		c.value, c.sig, c.knowledge = fn, sig, m.knowValue(short, sig)
		return
	}
	for _, binding := range fn.fields {
		c.bindings = append(c.bindings, binding.val)
	}
	if fn.aspect == boundMethod {
		c.args, c.bindings = slices.Concat(c.bindings, c.args), nil
	}
	m.target(c, fn.callee)
}

func (m *machine) target(c *call, callee *ir.Callee) {
	c.callee, c.sig, c.knowledge = callee, callee.Signature(), m.knowCallee(callee)
	if !callee.Method || len(c.args) == 0 || !c.args[0].boxed || !callee.Dynamic || c.entry != nil && c.library == nil {
		return
	}
	concrete := m.implementation(callee, c.args[0].typ.Base(), c.short)
	if k := m.knowCallee(concrete); k.body != nil && (c.entry == nil || c.library.Module == "std") || k.entry != nil || k.stepper != nil {
		c.callee, c.knowledge = concrete, k
	}
}

func (c *call) isMethod() bool { return c.callee != nil && c.callee.Method && len(c.args) > 0 }

func (c *call) symbol() string {
	if c.callee == nil {
		return ""
	}
	return c.callee.Symbol()
}

// params returns the arguments without the receiver.
func (c *call) params() []*value {
	if c.isMethod() {
		return c.args[1:]
	}
	return c.args
}

// arg returns an argument by the catalog's numbering, or absent.
func (c *call) arg(n int) *value {
	if params := c.params(); n >= 1 && n <= len(params) {
		return params[n-1]
	}
	return absent
}

// paramType returns the declared type of the argument at an index of params.
func (c *call) paramType(i int) *ir.Type {
	if i >= len(c.sig.Vars) {
		return noType
	}
	return c.sig.Of(c.sig.Vars[i].Type)
}

func (c *call) resultTypes() []*ir.Type {
	types := make([]*ir.Type, len(c.sig.Returns))
	for i, t := range c.sig.Returns {
		types[i] = c.sig.Of(t)
	}
	return types
}

// resultType returns the type of the first result.
func (c *call) resultType() *ir.Type {
	if len(c.sig.Returns) == 0 {
		return c.frame.fn.Type(c.frame.at.Type)
	}
	return c.sig.Of(c.sig.Returns[0])
}

// errorIndex returns the place of the error among the results, or -1.
func (c *call) errorIndex() int {
	return slices.IndexFunc(c.sig.Returns, func(t ir.TypeID) bool { return isErrorType(c.sig.Of(t)) })
}

func isErrorType(t *ir.Type) bool { return t.Error && t.Kind != ir.Int && t.Kind != ir.Struct }

func (c *call) gives(results ...*value) []outcome {
	return []outcome{{world: c.world, result: tupleOf(results...)}}
}

// results returns one value for each result: err for an error, and otherwise an unknown of that lineage.
func (c *call) results(l lineage, err *value) []*value {
	var results []*value
	for i, t := range c.resultTypes() {
		v := &value{id: c.name.with(id(i)), typ: t, lineage: l}
		if isErrorType(t) && err != nil {
			v = err
		}
		results = append(results, v)
	}
	return results
}

func (m *machine) call(c *call) []outcome {
	if c.callee != nil && c.callee.Builtin {
		return m.builtin(c)
	}
	if m.trial != nil && (c.trace.failed != nil || m.trial.following) {
		t := c.note()
		t.calls = &calling{symbol: cmp.Or(c.symbol(), "."+c.short), next: t.calls}
	}
	m.observeUse(&c.world, c.args...)
	m.observeCall(c)
	outcomes := m.dispatch(c)
	m.carryOver(c, outcomes)
	if m.trial != nil && !m.trial.following {
		outcomes = m.trial.observeReturn(m, c, outcomes)
	}
	return outcomes
}

func (m *machine) dispatch(c *call) []outcome {
	if c.exits {
		m.handOver(&c.world, c.args...)
		m.die(c.world)
		return nil
	}
	if m.trial != nil && m.trial.entersAgain(c) {
		return nil
	}
	m.rewind(c)
	if outcomes, ok := m.intrinsic(c); ok {
		return outcomes
	}
	if outcomes, ok := m.callLibrary(c); ok {
		return outcomes
	}
	if c.body != nil && m.follows(c) {
		if outcomes, ok := m.inline(c); ok {
			return outcomes
		}
	}
	return m.external(c)
}

// follows reports whether a call is worth following into its body.
func (m *machine) follows(c *call) bool {
	switch t := m.trial; {
	case c.frame.seeking && m.goal.isAt(c.frame, c.frame.point()):
		return true
	case m.costly[c.body], c.frame.depth >= maxDepth, c.logs && c.errorIndex() < 0 && !m.spanOf(c.body).pauses && !m.spanOf(c.body).remote:
		return false
	case t != nil && t.shallow:
		return c.frame.depth < t.frame.depth+2 && (c.errorIndex() < 0 || m.deep(&c.world, c.args...).taint&fromFailure != 0)
	case t != nil && t.opaque && t.isTop(c) && c.errorIndex() >= 0:
		return m.deep(&c.world, c.args...).taint&fromFailure != 0
	}
	nested := 0
	for f := c.frame; f != nil; f = f.parent {
		if f.fn == c.body {
			nested++
		}
	}
	// A retry helper is entered again by the operation that it runs.
	return nested == 0 || nested <= 2 && len(c.body.Retries) > 0 && c.frame.fn != c.body
}

func (f *frame) point() ir.Point {
	instrs := f.fn.Blocks[f.block].Instrs
	for i := range instrs {
		if &instrs[i] == f.at {
			return ir.Point{Block: f.block, Index: i}
		}
	}
	return ir.Point{Block: -1}
}

// inline runs a callee's body. It fails if that takes more fuel than the call is worth.
func (m *machine) inline(c *call) ([]outcome, bool) {
	f := &frame{
		fn: c.body, parent: c.frame, depth: c.frame.depth + 1, args: c.args,
		path: c.frame.path.with(c.frame.spot()).named(c.body.Name), ctx: c.name,
		outside: !sameDeclaration(c.body, c.frame.rootFrame().fn),
		seeking: c.frame.seeking && m.goal.isAt(c.frame, c.frame.point()),
	}
	args := slices.Clone(c.args)
	if c.body.Method && len(args) > 0 && args[0].typ.Kind == ir.Pointer && c.body.Type(c.body.Params[0].Type).Kind != ir.Pointer {
		args[0] = m.load(&c.world, args[0], args[0].typ.Elem())
	}
	if len(args) != len(c.body.Params) {
		return nil, false
	}
	args = append(args, c.bindings...)

	before := m.fuel
	if settingUp := m.trial == nil || m.trial.following || m.trial.shallow; settingUp && !f.seeking {
		allowed := min(before, m.setupFuel())
		m.fuel = allowed
		outcomes := m.enter(f, c.world, args)
		finished := m.fuel > 0
		m.fuel = before - (allowed - max(m.fuel, 0))
		if !finished && allowed == m.setupFuel() && m.trial == nil && m.goal == nil {
			m.costly[c.body] = true
		}
		return outcomes, finished
	}
	if m.trial == nil || !m.trial.weighing || strings.Contains(c.body.Name, "$") {
		return m.enter(f, c.world, args), true
	}
	return m.weigh(f, c.world, args)
}

// weigh runs a callee, and has it count as unseen from now on if it takes more than the trial allows.
//
// The innermost heavy call takes the blame, so that what is around it is still seen. But among functions
// that call each other, each in turn would be the innermost: there the outermost call answers for all.
func (m *machine) weigh(f *frame, w world, args []*value) ([]outcome, bool) {
	before, tangled := m.fuel, f.fn.Tangled(f.parent.fn)
	if tangled && m.knotFuel != 0 {
		if m.knotFuel-m.fuel > m.trial.allowance {
			return nil, false
		}
		return m.enter(f, w, args), true
	}
	if tangled {
		m.knotFuel = before
		defer func() { m.knotFuel = 0 }()
	}
	outcomes := m.enter(f, w, args)
	if before-m.fuel > m.trial.allowance {
		m.costly[f.fn], m.fuel = true, before
		m.trial.stale = true
		return nil, false
	}
	return outcomes, true
}

func (m *machine) setupFuel() int {
	if m.audit != nil {
		return 3 * fuelPerSetup
	}
	return fuelPerSetup
}

// carryOver adds to the results of a call what they owe to its arguments in ways that its body does not show.
func (m *machine) carryOver(c *call, outcomes []outcome) {
	if len(c.sig.Returns) > 1 || c.body == nil && c.reach != "" {
		return
	}
	var l lineage
	switch t, key := c.resultType(), m.keySetBy(c); {
	case key != nil:
		l.marks = []mark{{name: c.short, val: key, set: m.here()}}
	case c.trace.failed == nil || len(c.sig.Returns) == 0 || c.body == nil:
		return
	case c.short == "Error" && len(c.args) == 1 && m.deep(&c.world, c.args...).taint&(fromFailure|fromCause) != 0:
		l.taint = fromCause
	case t.Kind == ir.Int && t.Name != "" && !t.Is("time", "Duration") && slices.ContainsFunc(c.args, m.isFailure):
		l.taint = fromBody // it is a class that the failure has chosen
	default:
		return
	}
	for i := range outcomes {
		if o := &outcomes[i]; len(c.sig.Returns) == 1 {
			o.result = o.result.inheriting(l)
		} else if c.isMethod() {
			m.amend(&o.world, c.args[0], func(content *value) { content.absorb(l) })
		}
	}
}
