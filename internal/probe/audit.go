package probe

import (
	"cmp"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/site"
)

// An audit runs a function once, and looks for writes that go out under a key that others have too.
type audit struct {
	root   *ir.Func
	fixed  []mark      // the keys that have been set to a value that is always the same
	loops  []*itemLoop // those around the current instruction
	shared []SharedKey
}

// A SharedKey is a site.SharedKey whose loop is still a number.
type SharedKey struct {
	site.SharedKey
	In   *ir.Func
	Loop int
}

type itemLoop struct {
	fn       *ir.Func
	number   int
	serial   int // of the last draw before it
	retries  bool
	suspects map[id]SharedKey // by operation
}

// SharedKeys returns the keys that different operations of a function share.
func (e *Engine) SharedKeys(fn *ir.Func) []SharedKey {
	if name := declared(fn.Name); name == "main" || name == "init" || !e.usesKeys(fn, 3) {
		return nil
	}
	m := e.newMachine()
	m.audit, m.fuel = &audit{root: fn}, fuelPerEnding
	m.start(fn, fromParam)
	return m.audit.shared
}

// A search looks through a function and its callees, down to some depth.
type search struct {
	fn    *ir.Func
	depth int
}

// usesKeys reports whether a function, or one that it calls, has to do with idempotency keys.
func (e *Engine) usesKeys(fn *ir.Func, depth int) bool {
	if uses, ok := e.keyUsers[search{fn, depth}]; ok {
		return uses
	}
	uses := slices.ContainsFunc(fn.Consts, func(c ir.Const) bool { return c.Kind == ir.Text && e.isKeyName(c.Str) })
	for _, block := range fn.Blocks {
		for _, in := range block.Instrs {
			callee := fn.Callee(in.Callee)
			if uses = uses || in.Op == ir.FieldAddr && e.isKeyName(in.Name); uses || callee == nil || callee.Builtin {
				continue
			}
			k := e.knowCallee(callee)
			uses = k.entry != nil && (k.entry.KeyFrom > 0 || k.entry.Key.Arg > 0 || k.entry.Key.Field != "") ||
				slices.ContainsFunc(callee.Signature().Vars, func(v ir.Var) bool { return e.isKeyName(v.Name) }) ||
				k.body != nil && depth > 0 && e.usesKeys(k.body, depth-1)
		}
	}
	e.keyUsers[search{fn, depth}] = uses
	return uses
}

// enter starts a loop of the function, and returns the taint of the variables that it carries.
func (a *audit) enter(m *machine, f *frame, loop int) taint {
	retries := retriesAt(f.fn, ir.Point{Loop: loop})
	a.loops = append(a.loops, &itemLoop{f.fn, loop, m.serial, retries, map[id]SharedKey{}})
	if retries {
		return 0
	}
	return fromCounter
}

// leave ends a loop. Its suspects are confirmed if it goes on to the next item after they have succeeded.
func (a *audit) leave(again []*state) {
	loop := a.loops[len(a.loops)-1]
	a.loops = a.loops[:len(a.loops)-1]
	for _, s := range again {
		for sent := s.trace.sent; sent != nil; sent = sent.next {
			if key, ok := loop.suspects[sent.op.id]; ok {
				a.report(key)
			}
		}
	}
}

func (a *audit) report(key SharedKey) {
	if key.Set.IsValid() && !slices.ContainsFunc(a.shared, func(known SharedKey) bool { return known.Set == key.Set }) {
		a.shared = append(a.shared, key)
	}
}

// sharing returns the way in which a key is the same in every call of the function that chooses it, or "".
func (a *audit) sharing(key *value) site.Sharing {
	if key == nil || key.origin == nil || !sameDeclaration(key.origin, a.root) {
		return ""
	}
	if _, exact := key.exact(); exact && key.taint&^fromGlobal == 0 {
		return site.ConstantKey
	}
	if key.from(fromGlobal) && key.taint&^(fromGlobal|fromRandom|fromClock) == 0 && key.draw != nil && key.draw.atStart {
		return site.ProcessKey
	}
	return ""
}

// observeStore notes a fixed key as it is set, since one that is set on only some paths is lost when they merge.
func (a *audit) observeStore(m *machine, w *world, name string, val *value) {
	if !m.isKeyName(name) {
		return
	}
	if key := m.plainKey(w, val); a.sharing(key) != "" {
		a.fixed = append(a.fixed, mark{name: name, val: key, set: m.here()})
	}
}

func (a *audit) observeOperation(m *machine, c *call, op *operation) {
	t := c.note()
	t.sent = &sending{op, t.sent}
	if op.write == nil || c.body != nil {
		return
	}
	name := cmp.Or(op.write.what, c.text)
	for _, used := range op.write.marks {
		if used.val == nil || used.identity {
			continue
		}
		for _, key := range append([]mark{used}, a.fixed...) {
			survives := key.val == used.val || used.val.kind == unknown || used.val.kind == text && used.val.id != textOf(used.val.str).id
			if sharing := a.sharing(key.val); sharing != "" && key.name == used.name && survives && op.write.payload&(fromParam|fromShared|fromResult|fromItem) != 0 {
				a.report(SharedKey{SharedKey: site.SharedKey{Sharing: sharing, Op: name, Slot: key.name, Set: cmp.Or(key.set.root, op.at.root)}})
			}
		}
		a.suspect(op, name, used)
	}
}

// suspect notes a write of a loop's item whose key owes nothing to that loop.
func (a *audit) suspect(op *operation, name string, used mark) {
	chosen := used.val.draw != nil || used.val.kind == text || used.val.taint == fromParam
	if !chosen || op.write.payload&fromItem == 0 || used.val.from(fromItem|fromCounter|fromResult|fromUnseen) {
		return
	}
	for _, loop := range slices.Backward(a.loops) {
		if loop.retries {
			continue
		}
		if used.val.draw == nil || used.val.draw.atStart || used.val.draw.serial <= loop.serial {
			key := SharedKey{site.SharedKey{Sharing: site.HoistedKey, Op: name, Slot: used.name, Set: cmp.Or(used.set.root, op.at.root)}, loop.fn, loop.number}
			if used.val.draw != nil {
				key.Made = used.val.draw.at.root
			}
			loop.suspects[op.id] = key
		}
		return
	}
}
