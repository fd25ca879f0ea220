package machine

import (
	"go/token"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// step runs the frame's current instruction on each path.
func (m *Machine) step(f *Frame, states []*state.State) []*state.State {
	in := f.Instr
	switch in.Op {
	case ir.Call, ir.Select, ir.RunDefers, ir.Next, ir.Go:
	default:
		if in.Op == ir.FieldAddr {
			states = m.surviving(f, states)
		}
		for _, s := range states {
			args := m.operandsOf(f, s)
			v, modelled := m.models.Eval(f, &s.Path, args)
			if !modelled {
				v = m.eval(f, s, args)
			}
			if m.Mode.OnEval(f, &s.Path, args, v); in.Dst >= 0 {
				s.Regs[in.Dst] = v
			}
		}
		return states
	}
	var next []*state.State
	for _, s := range states {
		outcomes := m.evalForking(f, s, m.Operands(f, s, in.Args))
		for i, o := range outcomes {
			after := s
			if i < len(outcomes)-1 {
				after = s.Fork()
			}
			if after.Path = o.Path; in.Dst >= 0 {
				after.Regs[in.Dst] = o.Result
			}
			next = append(next, after)
		}
	}
	// The cases of a select stay apart until they have branched.
	if len(next) > maxPaths && len(next) > len(states) && in.Op != ir.Select {
		return m.Settle(next, allRegs(f.Func), f.Depth)
	}
	return next
}

// operandsOf returns the operands of the current instruction. Those of the commonest are valid only until the next.
func (m *Machine) operandsOf(f *Frame, s *state.State) []*value.Value {
	switch f.Instr.Op {
	case ir.Load, ir.Store, ir.FieldAddr, ir.Field, ir.IndexAddr, ir.Extract, ir.Box, ir.Copy:
		m.scratch = m.scratch[:0]
		for _, r := range f.Instr.Args {
			m.scratch = append(m.scratch, m.Operand(f, s, r))
		}
		return m.scratch
	}
	return m.Operands(f, s, f.Instr.Args)
}

// surviving ends the paths that select a field of a nil pointer.
func (m *Machine) surviving(f *Frame, states []*state.State) []*state.State {
	return slices.DeleteFunc(states, func(s *state.State) bool {
		panics := m.Operand(f, s, f.Instr.Args[0]).Kind == value.Null
		if panics {
			m.Mode.OnDeath(s.Path)
		}
		return panics
	})
}

func (m *Machine) evalForking(f *Frame, s *state.State, args []*value.Value) []Outcome {
	switch f.Instr.Op {
	case ir.Next:
		return m.next(f, s.Path, args[0])
	case ir.RunDefers:
		return m.runDefers(f, s)
	}
	return m.models.Call(f, s.Path, args)
}

func (m *Machine) eval(f *Frame, s *state.State, args []*value.Value) *value.Value {
	in, w := f.Instr, &s.Path
	t := f.Func.Type(in.Type)
	switch in.Op {
	case ir.Alloc:
		return m.Alloc(w, f.Name(), t, value.ZeroOf(t.Elem()))
	case ir.Make:
		return m.makeValue(w, f.Name(), t, args)
	case ir.Load:
		return m.Load(w, args[0], t)
	case ir.Store:
		m.Assign(w, args[0], args[1])
	case ir.FieldAddr:
		return fieldAddr(f, args[0], t)
	case ir.Field:
		return m.member(args[0], in.Name, t, args[0].ID)
	case ir.IndexAddr:
		if last := m.lastAppended(w, args[0], args[1]); last != "" {
			return value.Inside(args[0], last, t)
		}
		return value.Inside(args[0], value.IndexName(args[1]), t).Tainted(m.itemTaint(args[1]))
	case ir.Index:
		return args[0].Member(value.IndexName(args[1]), t).Tainted(m.itemTaint(args[1]))
	case ir.Lookup:
		return m.lookup(f, w, args[0], args[1], t)
	case ir.MapUpdate:
		m.Assign(w, value.Inside(args[0], value.IndexName(args[1]), value.NoType), args[2])
	case ir.Slice:
		return m.slice(f, w, args, t)
	case ir.Closure:
		return value.MakeClosure(f.Name(), args)
	case ir.Box:
		return value.Box(args[0], f.Func.Type(in.Owner))
	case ir.Copy:
		return args[0]
	case ir.Convert:
		return m.Convert(w, args[0], t)
	case ir.Extract:
		return args[0].Member(strconv.Itoa(int(in.N)), t)
	case ir.Binary:
		return m.Binary(w, token.Token(in.N), args[0], args[1], t)
	case ir.Unary:
		return m.unary(w, token.Token(in.N), args[0], t)
	case ir.Range:
		return m.iterate(w, f.Name(), args[0])
	case ir.Defer:
		s.Defers = append(s.Defers[:len(s.Defers):len(s.Defers)], state.Deferred{Instr: in, Args: args})
	default:
		return &value.Value{ID: f.Name(), Type: t, Provenance: m.ProvenanceOf(w, args...)}
	}
	return nil
}

// Convert returns v as a value of the type t.
func (m *Machine) Convert(w *state.Path, v *value.Value, t *ir.Type) *value.Value {
	switch {
	case v.Kind == value.Number && t.Kind == ir.Float:
		return value.Derived(value.FloatOf(float64(v.Num)), v)
	case v.Kind == value.Float && t.Kind == ir.Int:
		return value.Derived(value.NumberOf(value.Truncate(v.Float)), v)
	case v.Kind == value.Ref && t.Kind == ir.String:
		return &value.Value{ID: v.ID, Type: t, Provenance: m.ProvenanceOf(w, v)}
	case v.Kind == value.Number && t.Kind == ir.String:
		return &value.Value{ID: v.ID.With(characterPart), Type: t, Provenance: v.Provenance}
	case v.Kind == value.Unknown && !v.Boxed:
		v = v.Clone()
		v.Type = t
	}
	return v
}

// runDefers runs the frame's deferred calls, the latest first.
func (m *Machine) runDefers(f *Frame, s *state.State) []Outcome {
	at := f.Instr
	defer func() { f.Instr = at }()
	outcomes := []Outcome{{Path: s.Path}}
	for i := len(s.Defers) - 1; i >= 0; i-- {
		f.Instr = s.Defers[i].Instr
		var next []Outcome
		for _, o := range outcomes {
			for _, after := range m.models.Call(f, o.Path, s.Defers[i].Args) {
				next = append(next, Outcome{Path: after.Path, Result: value.Nil})
			}
		}
		outcomes = m.SettleOutcomes(next, f.Depth)
	}
	s.Defers = nil
	return outcomes
}

// fieldAddr returns the address of a field. It keeps the field's name, by which its constructor is found.
func fieldAddr(f *Frame, base *value.Value, t *ir.Type) *value.Value {
	addr := value.Inside(base, f.Instr.Name, t)
	if owner := f.Func.Type(f.Instr.Owner); owner.Name != "" {
		addr.Pkg, addr.Str = owner.Pkg, owner.Name+"."+f.Instr.Name
	}
	return addr
}
