package residue

import (
	"cmp"
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/site"
)

// Leftover returns what a pass in which every operation has worked shows to be left to the next attempt, or nil.
// Contended says that the site repeats work that was undone, as a transaction's is.
func (w *Watcher) Leftover(retried []*state.Operation, contended bool) *site.Leftover {
	variables := slices.Concat(w.carriedVariables(), w.storedVariables())
	resumes := w.resumes || slices.ContainsFunc(variables, w.tracksProgress)
	for _, v := range variables {
		// To go on where the last attempt has stopped excuses what is gathered, but not a request that grows.
		ofRequest := v.typ.Kind == ir.String && v.isField && len(v.growths) > 0 && !w.isOwnField(v.growths[0].top())
		if found := w.judge(v, retried, contended); found != nil && (!resumes || ofRequest) {
			return found
		}
	}
	if found := w.shiftedAmount(retried, contended); found != nil || resumes {
		return found
	}
	return cmp.Or(w.grownEntry(retried), w.tornWriter(retried))
}

// A variable is one from outside the attempt that the attempt changes.
type variable struct {
	typ     *ir.Type
	growths []growth
	isSet   bool // the attempt can also give it a value that owes nothing to the old one
	isRead  bool // the attempt starts from the value that the last one left
	isField bool
	inRoot  bool
	uses    []ir.Use // of its values, but for the growths
}

// A growth adds to a variable's old value.
type growth struct {
	stack
	added ir.Reg
}

// grows reports whether a register is made by adding to an operand that passes a test. It returns what is added.
func grows(d *ir.DefUse, r ir.Reg, isOld func(ir.Reg) bool) (old, added ir.Reg, ok bool) {
	in := d.Def(r)
	if in == nil {
		return 0, 0, false
	}
	var parts []ir.Reg
	switch callee := d.Callee(in.Callee); {
	case in.Op == ir.Binary && token.Token(in.N) == token.ADD:
		parts = in.Args
	case in.Op != ir.Call || callee == nil:
	case callee.Builtin && callee.Name == "append":
		parts = in.Args
	case callee.Symbol() == "path.Join":
		parts = elementsOf(d, in.Args[0])
	case callee.Symbol() == "strings.Builder.String":
		for _, p := range d.Users(in.Args[0]) {
			if write := d.Instr(p); write.Callee != 0 && d.Callee(write.Callee).Name == "Builder.WriteString" {
				parts = append(parts, write.Args[1])
			}
		}
	}
	for i, part := range parts {
		if len(parts) > 1 && isOld(part) {
			return part, parts[(i+1)%len(parts)], true
		}
	}
	// A string can be made in several steps: s = s + "/" + name.
	if len(parts) > 1 && in.Op == ir.Binary {
		return grows(d, parts[0], isOld)
	}
	return 0, 0, false
}

// elementsOf returns the operands that make up the list of a variadic call, or else the list itself.
func elementsOf(d *ir.DefUse, list ir.Reg) []ir.Reg {
	in := d.Def(list)
	if in == nil || in.Op != ir.Slice || d.Def(in.Args[0]) == nil || d.Def(in.Args[0]).Op != ir.Alloc {
		return []ir.Reg{list}
	}
	var elements []ir.Reg
	for _, store := range d.StoresTo(in.Args[0], true) {
		elements = append(elements, store.Instr().Args[1])
	}
	return elements
}

// carriedVariables returns the variables that a loop hands from pass to pass in registers, and changes before a failure.
func (w *Watcher) carriedVariables() (variables []*variable) {
	if w.t.Loop == 0 || !w.t.Frame.InRoot() {
		return nil
	}
	d := w.code.Of(w.t.Frame.Func)
	for _, phi := range d.Blocks[d.Loops[w.t.Loop-1].Header].Phis {
		v, family := &variable{typ: d.Type(phi.Type), inRoot: true}, []ir.Reg{phi.Dst}
		changed := false
		var visit func(from ir.Use, r ir.Reg)
		visit = func(from ir.Use, r ir.Reg) {
			if slices.Contains(family, r) {
				return
			}
			inFamily := func(r ir.Reg) bool { return w.leadsBack(d, r, phi.Dst, map[ir.Reg]bool{}) }
			if old, added, ok := grows(d, r, inFamily); ok {
				if family = append(family, r); w.visited[block{d.Func, d.Where(r).Block}] {
					v.growths, changed = append(v.growths, growth{stack{d.Where(r)}, added}), true
				}
				visit(from, old)
			} else if d.IsPhi(r) {
				family = append(family, r)
				for end, arg := range d.Incoming(r) {
					visit(end, arg)
				}
			} else {
				if d.Def(r) != nil {
					from = d.Where(r)
				}
				// Where a constant is assigned cannot be seen, but a flag is set for the sake of the next attempt.
				v.isSet, changed = true, changed || w.visited[block{d.Func, from.Block}] || v.typ.Kind == ir.Bool
			}
		}
		for end, arg := range d.Incoming(phi.Dst) {
			if d.Within(end.Block, w.t.Loop) {
				visit(end, arg)
			}
		}
		for _, r := range w.withLaterPhis(d, family) {
			for _, p := range d.Users(r) {
				if !slices.Contains(family, d.Instr(p).Dst) || d.Instr(p).Dst < 0 {
					v.uses = append(v.uses, ir.Use{Func: d.Func, Point: p})
				}
			}
		}
		v.isRead = slices.ContainsFunc(family, func(r ir.Reg) bool {
			return slices.ContainsFunc(d.Users(r), func(p ir.Point) bool { return d.Within(p.Block, w.t.Loop) })
		})
		if changed {
			variables = append(variables, v)
		}
	}
	return variables
}

// leadsBack reports whether a register is a loop's phi, or is made from it by adding and by other phis.
func (w *Watcher) leadsBack(d *ir.DefUse, r, phi ir.Reg, seen map[ir.Reg]bool) bool {
	if r == phi || seen[r] {
		return r == phi
	}
	seen[r] = true
	for end, arg := range d.Incoming(r) {
		if d.Within(end.Block, w.t.Loop) && w.leadsBack(d, arg, phi, seen) {
			return true
		}
	}
	_, _, ok := grows(d, r, func(old ir.Reg) bool { return w.leadsBack(d, old, phi, seen) })
	return ok
}

// withLaterPhis adds the phis that take a variable's value on after the loop.
func (w *Watcher) withLaterPhis(d *ir.DefUse, family []ir.Reg) []ir.Reg {
	family = slices.Clone(family)
	for i, b := range d.Blocks {
		for _, phi := range b.Phis {
			takes := slices.ContainsFunc(phi.Args, func(r ir.Reg) bool { return slices.Contains(family, r) })
			if takes && !d.Within(i, w.t.Loop) {
				family = append(family, phi.Dst)
			}
		}
	}
	return family
}

// A location is a variable, by its declaration, or a field of any struct of its type.
type location struct {
	fn   *ir.Func
	cell ir.Reg
	slot ir.Slot
}

func (w *Watcher) locate(fn *ir.Func, addr ir.Reg) (location, bool) {
	d, r := w.code.Origin(fn, addr)
	if slot := d.SlotAt(r); slot.Name != "" {
		return location{slot: slot}, d.Def(r) != nil
	}
	return location{fn: d.Func, cell: r}, d.IsParam(r) || d.Def(r) != nil && d.Def(r).Op == ir.Alloc
}

// growthAt reports whether a store adds to what was there. It returns what is added.
func (w *Watcher) growthAt(at ir.Use) (added ir.Reg, ok bool) {
	d, in := w.code.Of(at.Func), at.Instr()
	_, added, ok = grows(d, in.Args[1], func(r ir.Reg) bool {
		load := d.Def(r)
		return load != nil && load.Op == ir.Load && sameAddress(d, load.Args[0], in.Args[0])
	})
	return added, ok
}

// sameAddress reports whether two operands are computed in the same way from one.
func sameAddress(d *ir.DefUse, a, b ir.Reg) bool {
	x, y := d.Def(a), d.Def(b)
	if a == b || x == nil || y == nil {
		return a == b
	}
	return x.Op == y.Op && x.Name == y.Name && (x.Op == ir.FieldAddr || x.Op == ir.Load) && sameAddress(d, x.Args[0], y.Args[0])
}

// storedVariables returns the variables and fields from outside the attempt that it stores to before a failure.
func (w *Watcher) storedVariables() (variables []*variable) {
	known := map[location]*variable{}
	for _, s := range w.stores {
		at := s.top()
		where, ok := w.locate(at.Func, at.Instr().Args[0])
		if !ok || s.failed {
			continue
		}
		v := known[where]
		if v == nil {
			v = &variable{typ: s.addr.Type.Elem(), isField: where.fn == nil, inRoot: s.inRoot, isRead: w.read[s.addr.ID]}
			known[where], variables = v, append(variables, v)
		}
		if added, ok := w.growthAt(at); ok && w.outlives(&w.t.Start.Path, s.addr) {
			v.growths = append(v.growths, growth{s.stack, added})
		} else {
			v.isSet = true
		}
	}
	if slices.ContainsFunc(variables, func(v *variable) bool { return len(v.growths) > 0 }) {
		for _, fn := range w.attemptCode() {
			w.findAccesses(fn, known)
		}
	}
	return variables
}

// findAccesses adds to the variables what a function does with them, on any path.
func (w *Watcher) findAccesses(fn *ir.Func, known map[location]*variable) {
	d := w.code.Of(fn)
	for p, in := range fn.Instrs() {
		at := ir.Use{Func: fn, Point: p}
		if in.Op == ir.Store && w.inAttempt(fn, p.Block) {
			w.noteOverwrite(d, in, known)
		}
		for i, arg := range in.Args {
			where, ok := w.locate(fn, arg)
			v := known[where]
			switch {
			case !ok || v == nil || in.Op == ir.Closure:
			case in.Op == ir.Load:
				v.uses = append(v.uses, w.usesBesideGrowth(d, in.Dst, arg)...)
			case w.inAttempt(fn, p.Block) && in.Op == ir.Store && i == 0:
				_, grown := w.growthAt(at)
				v.isSet = v.isSet || !grown
			case w.inAttempt(fn, p.Block) && !d.IsParam(arg):
				v.isSet = true // its address is passed on
			}
		}
	}
}

// noteOverwrite takes a store of a whole struct for one to each of its fields.
func (w *Watcher) noteOverwrite(d *ir.DefUse, store *ir.Instr, known map[location]*variable) {
	t := d.Type(d.Const(store.Args[1]).Type)
	if def := d.Def(store.Args[1]); def != nil {
		t = d.Type(def.Type)
	}
	for _, field := range t.Vars {
		if v := known[location{slot: ir.Slot{Pkg: t.Pkg, Name: t.Name + "." + field.Name}}]; v != nil {
			v.isSet = true
		}
	}
}

// usesBesideGrowth returns the uses of a value that is loaded from an address, unless it is loaded to be added to.
func (w *Watcher) usesBesideGrowth(d *ir.DefUse, loaded, addr ir.Reg) (uses []ir.Use) {
	for _, in := range d.Instrs() {
		if in.Op != ir.Store || !sameAddress(d, in.Args[0], addr) {
			continue
		}
		if _, _, ok := grows(d, in.Args[1], func(r ir.Reg) bool { return r == loaded }); ok {
			return nil
		}
	}
	for _, p := range d.Users(loaded) {
		uses = append(uses, ir.Use{Func: d.Func, Point: p})
	}
	return uses
}

// tracksProgress reports whether the next attempt reads, in a variable, how far this one has got:
// it is a flag, a page token or an offset.
func (w *Watcher) tracksProgress(v *variable) bool {
	if !v.inRoot || !v.isRead || v.typ.Error || v.typ.Pkg == "time" || calls.IsResponseType(v.typ) {
		return false
	}
	if v.isSet {
		return len(v.growths) == 0
	}
	countsAttempts := !slices.ContainsFunc(v.growths, func(g growth) bool { return w.followsWork(g) })
	return !countsAttempts && slices.ContainsFunc(v.uses, func(use ir.Use) bool {
		return w.inAttempt(use.Func, use.Block) && w.inspects(v, use)
	})
}

// followsWork reports whether a growth comes after an operation, or is one of several in an attempt.
func (w *Watcher) followsWork(g growth) bool {
	return w.repeatsWithin(g.stack) || slices.ContainsFunc(w.ops, func(op performed) bool {
		return w.follows(op.stack, g.stack)
	})
}

// inspects reports whether a use looks at what a variable holds so far.
func (w *Watcher) inspects(v *variable, use ir.Use) bool {
	in := use.Instr()
	callee := use.Func.Callee(in.Callee)
	switch {
	case w.onlyReports(use) || in.Op == ir.Return:
		return false
	case v.typ.Kind == ir.Int || v.typ.Kind == ir.Float:
		return true
	case callee != nil && callee.Builtin:
		return v.typ.Kind == ir.List
	case callee != nil:
		return len(callee.Signature().Returns) == 1 && use.Func.Type(in.Type).Kind == ir.Bool
	}
	return in.Op == ir.IndexAddr || in.Op == ir.Slice
}

// onlyReports reports whether a use leads to nothing but a log line or a metric.
func (w *Watcher) onlyReports(use ir.Use) bool {
	d, in := w.code.Of(use.Func), use.Instr()
	next := in.Dst
	switch callee := d.Callee(in.Callee); {
	case callee != nil && w.m.KnowCallee(callee).Logs:
		return true
	case in.Op == ir.Store:
		element := d.Def(in.Args[0])
		if element == nil || element.Op != ir.IndexAddr || d.Def(element.Args[0]) == nil || d.Def(element.Args[0]).Op != ir.Alloc {
			return false
		}
		next = element.Args[0] // the list of a variadic call
	case callee != nil && (callee.Builtin && callee.Name == "len" || w.m.KnowCallee(callee).Purpose == catalog.Logger):
	case in.Op != ir.Box && in.Op != ir.Convert && in.Op != ir.Slice:
		return false
	}
	onward := slices.DeleteFunc(slices.Clone(d.Users(next)), func(p ir.Point) bool {
		return in.Op == ir.Store && d.Instr(p).Op == ir.IndexAddr
	})
	return len(onward) > 0 && !slices.ContainsFunc(onward, func(p ir.Point) bool { return !w.onlyReports(ir.Use{Func: d.Func, Point: p}) })
}

// judge returns the leftover that a variable is, or nil.
func (w *Watcher) judge(v *variable, retried []*state.Operation, contended bool) *site.Leftover {
	if v.isSet || !holdsResults(v.typ) || v.isField && w.mayCall("Clone", "DeepCopy") {
		return nil
	}
	var sent, inspected, usedAfter bool
	for _, use := range v.uses {
		switch {
		case w.onlyReports(use):
		case !w.inAttempt(use.Func, use.Block) || use.Instr().Op == ir.Return:
			usedAfter = usedAfter || v.typ.Kind != ir.Int || use.Instr().Op == ir.Return || use.Instr().Op == ir.Store
		case w.inspects(v, use):
			inspected = true
		default:
			sent = true
		}
	}
	for _, g := range v.growths {
		op := w.failsAfter(g.stack, retried, func(op *state.Operation) bool {
			return op.Attempt.Reach != catalog.Pure && (op.Attempt.Reach != catalog.Local || w.repeatsWithin(g.stack))
		})
		if op == nil || inspected {
			continue
		}
		found := &site.Leftover{Kind: site.Appended, Before: op.Attempt.Chain}
		if at := g.top(); at.Func.Unit() == w.m.Code.Own {
			found.Pos = at.Instr().Pos()
		}
		found.Name = w.nameAt(g.top())
		gathers := v.inRoot && w.followsWork(g) && (usedAfter || sent || v.isField)
		switch {
		case v.typ.Kind == ir.Int:
			found.Kind, gathers = site.Added, gathers && !v.isField && (contended || op.SQL || w.repeatsWithin(g.stack))
		case v.typ.Kind == ir.String && v.isField:
			// Another package's struct is a part of a request, such as its URL.
			gathers = gathers || !w.isOwnField(g.top())
		default:
			gathers = gathers || sent && v.inRoot && w.isInvariant(g.top().Func, g.added)
		}
		if gathers {
			return found
		}
	}
	return nil
}

// holdsResults reports whether a type can gather results. Errors and times are a record of the attempts.
func holdsResults(t *ir.Type) bool {
	if t.Kind == ir.List {
		return !t.Elem().Error && t.Elem().Pkg != "time"
	}
	return t.Kind == ir.String || t.Kind == ir.Int && t.Pkg != "time"
}

func (w *Watcher) isOwnField(store ir.Use) bool {
	unit := w.m.Code.Unit(w.code.Of(store.Func).SlotAt(store.Instr().Args[0]).Pkg)
	return unit != nil && unit.Own
}

// nameAt returns the name of the field or the captured variable that an instruction stores to, if it has one.
func (w *Watcher) nameAt(at ir.Use) string {
	in := at.Instr()
	if in.Op != ir.Store {
		return ""
	}
	name := ""
	if vars := slices.Concat(at.Func.Params, at.Func.Free); in.Args[0] >= 0 && int(in.Args[0]) < len(vars) {
		name = vars[in.Args[0]].Name
	}
	return cmp.Or(name, w.code.Of(at.Func).SlotAt(in.Args[0]).Name)
}

// isInvariant reports whether an operand is the same in every attempt.
func (w *Watcher) isInvariant(fn *ir.Func, r ir.Reg) bool {
	d := w.code.Of(fn)
	switch in := d.Def(r); {
	case in == nil:
		return !d.IsPhi(r) && (r < 0 || fn == w.t.Frame.Func || !d.IsParam(r))
	case !w.inAttempt(fn, d.Where(r).Block):
		return true
	case in.Op == ir.Slice && len(elementsOf(d, r)) > 0 && elementsOf(d, r)[0] != r:
		return !slices.ContainsFunc(elementsOf(d, r), func(r ir.Reg) bool { return !w.isInvariant(fn, r) })
	case in.Op == ir.Load || in.Op == ir.FieldAddr || in.Op == ir.Field || in.Op == ir.Box || in.Op == ir.Convert:
		return w.isInvariant(fn, in.Args[0])
	}
	return false
}
