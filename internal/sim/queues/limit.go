package queues

import (
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Limit is a choice of how often a handler is run.
type Limit struct {
	Option *catalog.Option
	Count  *value.Value // as the code gives it, or unknown
	Pos    token.Pos
}

// A Setup is what the code around a handler shows of its queue.
type Setup struct {
	// Limits are those of the consumers that the handler is seen to be given to, or of its own kind of job.
	Limits []Limit
	// Nearby are all that the package and its imports choose, for this handler or for another.
	Nearby []Limit
	// Filtered is set if they use something that can stop an error outside the handler.
	Filtered bool
	Marks    bool // they make the errors that end the runs
}

// SetupOf returns what the code in sight shows of a handler's queue.
func (f *Finder) SetupOf(h Handler) Setup {
	setup := *f.surroundings(h.Library)
	if len(h.Library.Queue.Limits) == 0 {
		return setup
	}
	if h.From != nil {
		setup.Limits = limitsBehind(h.Library, h.Func, h.Func.Instr(*h.From).Args)
		return setup
	}
	if own := f.optionsOfMessage(h); own != nil {
		for in := range instructions(own) {
			if in.Op == ir.Return {
				setup.Limits = append(setup.Limits, limitsBehind(h.Library, own, in.Args)...)
			}
		}
		return setup
	}
	for _, u := range f.usesOf(h.Func) {
		limits := limitsBehind(h.Library, u.fn, u.in.Args)
		if len(limits) == 0 {
			return *f.surroundings(h.Library)
		}
		setup.Limits = append(setup.Limits, limits...)
	}
	return setup
}

// optionsOfMessage returns the method by which the arguments of a job choose its options, or nil.
func (f *Finder) optionsOfMessage(h Handler) *ir.Func {
	for _, param := range h.Func.Params {
		message := h.Func.Type(param.Type).Base()
		if !h.Library.Covers(message.Pkg) {
			continue
		}
		for _, field := range message.Vars {
			args := message.Of(field.Type)
			for _, limit := range h.Library.Queue.Limits {
				options, _, _ := strings.Cut(limit.Names[0], ".")
				if body := f.Know(args.Pkg, args.Name+"."+options, "").Body; body != nil {
					return body
				}
			}
		}
	}
	return nil
}

// surroundings returns the part of a setup that all of a library's handlers share.
func (f *Finder) surroundings(library *catalog.Library) *Setup {
	if known := f.mentions[library]; known != nil {
		return known
	}
	found, filters := &Setup{}, library.Queue.Filters
	f.mentions[library] = found
	if len(filters)+len(library.Queue.Limits)+len(library.Queue.Stops) == 0 {
		return found
	}
	stops := func(pkg, name string) bool { return catalog.Match(library.Queue.Stops, name) && library.Covers(pkg) }
	for _, unit := range f.Code.Near() {
		if !unit.Own {
			continue
		}
		for _, callee := range unit.CalleesIn(library.Covers) {
			found.Filtered = found.Filtered || catalog.Match(filters, callee.Name)
			found.Marks = found.Marks || stops(callee.Pkg, callee.Name)
		}
		for _, fn := range unit.Funcs() {
			found.Marks = found.Marks ||
				slices.ContainsFunc(fn.Consts, func(c ir.Const) bool { return c.Kind == ir.Global && stops(c.Pkg, c.Str) })
			for in := range instructions(fn) {
				if limit, ok := limitAt(library, fn, in); ok {
					found.Nearby = append(found.Nearby, limit)
				}
				found.Filtered = found.Filtered || in.Op == ir.FieldAddr && catalog.Match(filters, fieldOf(library, fn, in))
			}
		}
	}
	return found
}

// fieldOf returns the library's field whose address an instruction takes, as "Type.Field", or "".
func fieldOf(library *catalog.Library, fn *ir.Func, in *ir.Instr) string {
	if owner := fn.Type(in.Owner); owner.Pkg != "" && library.Covers(owner.Pkg) {
		return owner.Name + "." + in.Name
	}
	return ""
}

func limitOption(library *catalog.Library, name string) *catalog.Option {
	return calls.Match(library.Queue.Limits, name, func(o *catalog.Option) []string { return o.Names })
}

// limitAt returns the limit that an instruction chooses, by a call or by the address of a field that is then set.
func limitAt(library *catalog.Library, fn *ir.Func, in *ir.Instr) (Limit, bool) {
	if callee := fn.Callee(in.Callee); callee != nil && len(in.Args) > 0 {
		option := limitOption(library, callee.Name)
		return Limit{option, constant(fn, in.Args[0]), in.Pos()}, option != nil && library.Covers(callee.Pkg)
	}
	if in.Op != ir.FieldAddr {
		return Limit{}, false
	}
	option := limitOption(library, fieldOf(library, fn, in))
	if option == nil {
		return Limit{}, false
	}
	store := firstUser(fn, in.Dst)
	if store == nil || store.Op != ir.Store {
		return Limit{}, false
	}
	return Limit{option, constant(fn, store.Args[1]), in.Pos()}, true
}

func constant(fn *ir.Func, r ir.Reg) *value.Value {
	if r < 0 && (fn.Consts[^r].Kind == ir.Number || fn.Consts[^r].Kind == ir.Zero) {
		return value.NumberOf(fn.Consts[^r].Int)
	}
	return value.UnknownSetting
}

// limitsBehind returns the limits that go into some operands of a function. A literal of
// the library's settings that leaves the limit out chooses zero.
func limitsBehind(library *catalog.Library, fn *ir.Func, operands []ir.Reg) (limits []Limit) {
	var unset []Limit
	behind := slice(fn, operands)
	for in := range instructions(fn) {
		if !behind[in.Dst] {
			continue
		}
		if limit, ok := limitAt(library, fn, in); ok {
			limits = append(limits, limit)
		}
		if t := fn.Type(in.Type).Elem(); in.Op == ir.Alloc && !isOverwritten(fn, in.Dst) && library.Covers(t.Pkg) {
			for _, field := range t.Vars {
				if option := limitOption(library, t.Name+"."+field.Name); option != nil {
					unset = append(unset, Limit{option, value.NumberOf(0), in.Pos()})
				}
			}
		}
	}
	if len(limits) == 0 {
		return unset
	}
	return limits
}

// isOverwritten reports whether a variable is given a whole value, or is handed to a call that may fill it.
func isOverwritten(fn *ir.Func, variable ir.Reg) bool {
	for in := range instructions(fn) {
		if i := slices.Index(in.Args, variable); i == 0 && in.Op == ir.Store ||
			i >= 0 && (in.Op == ir.Box || in.Op == ir.Closure) {
			return true
		}
	}
	return false
}

// slice returns the registers that some operands are computed from, with the parts of those and what is stored in them.
func slice(fn *ir.Func, operands []ir.Reg) map[ir.Reg]bool {
	needs := map[ir.Reg][]ir.Reg{}
	for _, block := range fn.Blocks {
		for _, phi := range block.Phis {
			needs[phi.Dst] = phi.Args
		}
	}
	for in := range instructions(fn) {
		switch in.Op {
		case ir.Store:
			needs[in.Args[0]] = append(needs[in.Args[0]], in.Args[1])
		case ir.FieldAddr, ir.IndexAddr:
			needs[in.Args[0]] = append(needs[in.Args[0]], in.Dst)
		}
		// What a handler captures is no part of its consumer.
		if in.Dst >= 0 && in.Op != ir.Closure {
			needs[in.Dst] = append(needs[in.Dst], in.Args...)
		}
	}
	behind := map[ir.Reg]bool{}
	for work := slices.Clone(operands); len(work) > 0; work = work[1:] {
		if r := work[0]; r >= 0 && !behind[r] {
			behind[r], work = true, append(work, needs[r]...)
		}
	}
	return behind
}
