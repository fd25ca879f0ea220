package probe

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// step runs the frame's current instruction on each path.
func (m *machine) step(f *frame, states []*state) []*state {
	in := f.at
	switch in.Op {
	case ir.Call, ir.Select, ir.RunDefers, ir.Next, ir.Go:
	default:
		if in.Op == ir.FieldAddr {
			states = m.surviving(f, states)
		}
		for _, s := range states {
			if v := m.eval(f, s, m.operands(f, s, in.Args)); in.Dst >= 0 {
				s.regs[in.Dst] = v
			}
		}
		return states
	}
	var next []*state
	for _, s := range states {
		outcomes := m.evalForking(f, s, m.operands(f, s, in.Args))
		for i, o := range outcomes {
			after := s
			if i < len(outcomes)-1 {
				after = s.fork()
			}
			if after.world = o.world; in.Dst >= 0 {
				after.regs[in.Dst] = o.result
			}
			next = append(next, after)
		}
	}
	// The cases of a select stay apart until they have branched.
	if len(next) > maxPaths && len(next) > len(states) && in.Op != ir.Select {
		return m.settle(next, allRegs(f.fn), f.depth)
	}
	return next
}

// surviving ends the paths that select a field of a nil pointer.
func (m *machine) surviving(f *frame, states []*state) []*state {
	return slices.DeleteFunc(states, func(s *state) bool {
		panics := m.operand(f, s, f.at.Args[0]).kind == null
		if panics {
			m.die(s.world)
		}
		return panics
	})
}

func (m *machine) evalForking(f *frame, s *state, args []*value) []outcome {
	switch f.at.Op {
	case ir.Select:
		return m.choose(f, s.world, args)
	case ir.Next:
		return m.next(f, s.world, args[0])
	case ir.Go:
		return m.spawn(f, s.world, args)
	case ir.RunDefers:
		return m.runDefers(f, s)
	}
	if m.trial != nil && m.trial.recurses(f, s, args) {
		return nil
	}
	return m.call(m.newCall(f, s.world, args))
}

func (m *machine) eval(f *frame, s *state, args []*value) *value {
	in, w := f.at, &s.world
	t := f.fn.Type(in.Type)
	switch in.Op {
	case ir.Alloc:
		return m.alloc(w, f.name(), t, zeroOf(t.Elem()))
	case ir.Make:
		return m.make(w, f.name(), t, args)
	case ir.Load:
		return m.loadVariable(f, w, args[0], t)
	case ir.Store:
		m.store(w, args[0], args[1])
	case ir.FieldAddr:
		return m.fieldAddr(f, args[0], t)
	case ir.Field:
		return m.member(w, args[0], in.Name, t, args[0].id)
	case ir.IndexAddr:
		m.observeIndex(f, w, args[1])
		if last := m.lastAppended(w, args[0], args[1]); last != "" {
			return inside(args[0], last, t)
		}
		return inside(args[0], indexName(args[1]), t).tainted(m.itemTaint(args[1]))
	case ir.Index:
		return args[0].member(indexName(args[1]), t).tainted(m.itemTaint(args[1]))
	case ir.Lookup:
		return m.lookup(f, w, args[0], args[1], t)
	case ir.MapUpdate:
		m.observeUpdate(f, w, args[1], args[2])
		m.store(w, inside(args[0], indexName(args[1]), noType), args[2])
	case ir.Slice:
		m.observeIndex(f, w, args[2])
		return m.slice(f, w, args, t)
	case ir.Closure:
		return makeClosure(f.name(), args)
	case ir.Box:
		return box(args[0], f.fn.Type(in.Owner))
	case ir.Copy:
		return args[0]
	case ir.Convert:
		return m.convert(w, args[0], t)
	case ir.Assert:
		m.observeUse(w, args[0])
		return m.assert(f, w, args[0], f.fn.Type(in.Owner))
	case ir.Extract:
		return args[0].member(strconv.Itoa(int(in.N)), t)
	case ir.Binary:
		return m.binary(w, token.Token(in.N), args[0], args[1], t)
	case ir.Unary:
		return m.unary(w, token.Token(in.N), args[0], t)
	case ir.Recv:
		return m.receive(f, w, args[0], t)
	case ir.Send:
		m.send(w, args[0], args[1])
	case ir.Range:
		return m.iterate(w, f.name(), args[0])
	case ir.Defer:
		m.closeAnswer(w, args)
		s.defers = append(s.defers[:len(s.defers):len(s.defers)], deferred{in, args})
	default:
		return &value{id: f.name(), typ: t, lineage: m.deep(w, args...)}
	}
	return nil
}

func makeClosure(name id, args []*value) *value {
	v := &value{kind: closure, id: name, typ: args[0].typ, callee: args[0].callee}
	if v.callee != nil && v.callee.Method {
		v.aspect = boundMethod
	}
	for _, binding := range args[1:] {
		v.fields = append(v.fields, field{val: binding})
	}
	return v
}

func box(v *value, t *ir.Type) *value {
	if v.kind == fault || v.kind == null || t.Kind == ir.Other {
		return v
	}
	v = v.clone()
	v.boxed, v.typ = true, t
	return v
}

func (m *machine) convert(w *world, v *value, t *ir.Type) *value {
	switch {
	case v.kind == number && t.Kind == ir.Float:
		return derived(floatOf(float64(v.num)), v)
	case v.kind == float && t.Kind == ir.Int:
		return derived(numberOf(truncate(v.float)), v)
	case v.kind == ref && t.Kind == ir.String:
		return &value{id: v.id, typ: t, lineage: m.deep(w, v)}
	case v.kind == number && t.Kind == ir.String:
		return &value{id: v.id.with(1), typ: t, lineage: v.lineage}
	case v.kind == unknown && !v.boxed:
		v = v.clone()
		v.typ = t
	}
	return v
}

// runDefers runs the frame's deferred calls, the latest first.
func (m *machine) runDefers(f *frame, s *state) []outcome {
	at := f.at
	defer func() { f.at = at }()
	outcomes := []outcome{{world: s.world}}
	for i := len(s.defers) - 1; i >= 0; i-- {
		f.at = s.defers[i].instr
		var next []outcome
		for _, o := range outcomes {
			c := m.newCall(f, o.world, s.defers[i].args)
			c.deferred = true
			for _, after := range m.call(c) {
				next = append(next, outcome{world: after.world, result: nilVal})
			}
		}
		outcomes = m.settleOutcomes(next, f.depth)
	}
	s.defers = nil
	return outcomes
}
