package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// A world is everything that one path through the program knows, but for its registers.
type world struct {
	heap  *trie[*object]
	ways  *trie[ways] // by condition
	trace *trace
}

// An object is the content of a variable, a map or an array.
type object struct {
	val   *value
	depth int  // of the frame that made it
	local bool // it was made on this path, so that no other code has it
}

// ways is the set of ways in which the paths of a world took an unknown condition.
type ways uint8

const (
	wentTrue ways = 1 << iota
	wentFalse
	wentPast // without testing it
)

// A state is a path within one frame.
type state struct {
	world
	regs   []*value
	defers []deferred
}

type deferred struct {
	instr *ir.Instr
	args  []*value
}

func (s *state) fork() *state {
	return &state{s.world, slices.Clone(s.regs), slices.Clip(s.defers)}
}

// maxPaths is how many paths with one failure are kept apart at one place.
const maxPaths = 5

// settle merges the states that differ in nothing that matters, and then any that are too many.
func (m *machine) settle(states []*state, live []ir.Reg, depth int) []*state {
	var kept []*state
	for _, s := range states {
		if m.halted() {
			break
		}
		into, kin := -1, 0
		for i, other := range kept {
			if s.trace.apart(other.trace) {
				continue
			}
			if kin++; kin == maxPaths || m.statesAlike(s, other, live, depth) {
				into = i
				break
			}
		}
		if into < 0 {
			kept = append(kept, s)
		} else {
			m.mergeInto(kept[into], s, live)
		}
	}
	return kept
}

func (m *machine) statesAlike(a, b *state, live []ir.Reg, depth int) bool {
	m.burn(1 + len(live)/32)
	for _, r := range live {
		if !alike(a.regs[r], b.regs[r]) {
			return false
		}
	}
	return a.heap.diff(b.heap, func(_ id, x, y *object) bool {
		m.compared()
		return x == nil || y == nil || x.depth > depth || alike(x.val, y.val)
	})
}

// implicit is the taint that passes from a condition to the values chosen by it.
const implicit = fromFailure | fromBody | fromResult | fromCounter | fromClock | fromContext | fromShared | fromUnseen | fromParam

func (m *machine) mergeInto(a, b *state, live []ir.Reg) {
	m.burn(1 + len(live)/16)
	var cause taint
	a.ways = a.ways.merge(b.ways, func(condition id, x, y ways) ways {
		m.compared()
		if x == 0 || y == 0 {
			x |= wentPast
		} else {
			cause |= m.conditions[condition].taint & implicit
		}
		return x | y
	})
	if cause&fromFailure != 0 {
		cause = cause&^fromFailure | fromBody
	}
	a.heap = a.heap.merge(b.heap, func(_ id, x, y *object) *object {
		m.compared()
		switch {
		case x == nil && y.local:
			return y
		case x == nil:
			return &object{val: join(y.val, y.val.untouched(), cause)}
		case y == nil && !x.local:
			return &object{val: join(x.val, x.val.untouched(), cause)}
		case y != nil:
			return &object{join(x.val, y.val, cause), x.depth, x.local}
		}
		return x
	})
	for _, r := range live {
		a.regs[r] = join(a.regs[r], b.regs[r], cause)
	}
	if len(b.defers) > len(a.defers) {
		a.defers = b.defers
	}
	a.trace = a.trace.merge(b.trace)
}

// untouched returns what other code's memory held before this path wrote to it.
func (v *value) untouched() *value {
	if v.kind == record && v.rest != nil {
		return &value{kind: record, id: v.rest.id, typ: v.typ, aspect: v.aspect, rest: v.rest}
	}
	return someValue(v.id.with(9), v.typ, fromShared)
}
