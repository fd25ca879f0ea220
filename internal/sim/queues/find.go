package queues

import (
	"iter"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
)

// A Handler is a function, or the body of one of its loops, that is run again with the same message.
type Handler struct {
	Func    *ir.Func
	Loop    int              // its number, or 0 for the whole function
	Library *catalog.Library // its Queue is not nil
	Returns bool             // what the function returns goes to the framework

	From *ir.Point // the instruction that brings the message, unless the function is given it
}

// A Finder finds handlers. It is not safe for concurrent use.
type Finder struct {
	*calls.Program

	relevant map[*ir.Unit]bool
	uses     map[*ir.Unit]map[*ir.Func][]use
	answered map[answerSearch]bool
	mentions map[*catalog.Library]*Setup
}

// NewFinder returns the finder of a program.
func NewFinder(p *calls.Program) *Finder {
	return &Finder{
		Program: p, relevant: map[*ir.Unit]bool{}, uses: map[*ir.Unit]map[*ir.Func][]use{},
		answered: map[answerSearch]bool{}, mentions: map[*catalog.Library]*Setup{},
	}
}

// usesQueues reports whether a package has a type or a function of any framework's.
func (f *Finder) usesQueues(unit *ir.Unit) bool {
	uses, known := f.relevant[unit]
	if !known {
		hasQueue := func(pkg string) bool {
			return slices.ContainsFunc(f.Catalog.Package(pkg, ""), func(l *catalog.Library) bool { return l.Queue != nil })
		}
		uses = slices.ContainsFunc(unit.Packages, hasQueue)
		f.relevant[unit] = uses
	}
	return uses
}

// In returns what may be handlers in a function: its loops, inner ones first, and then itself.
func (f *Finder) In(fn *ir.Func) (handlers []Handler) {
	if !f.usesQueues(fn.Unit()) {
		return nil
	}
	if library := f.returnsTo(fn); library != nil {
		return []Handler{{Func: fn, Library: library, Returns: true}}
	}
	add := func(h Handler) {
		known := slices.ContainsFunc(handlers, func(other Handler) bool { return other.Loop == h.Loop })
		if h.Library != nil && !known && f.answersIn(h) {
			handlers = append(handlers, h)
		}
	}
	for _, param := range fn.Params {
		add(Handler{Func: fn, Library: f.queueOfMessage(fn.Type(param.Type))})
	}
	if len(handlers) > 0 {
		return handlers
	}
	if strings.Contains(fn.Name, "$") && !fn.Yield {
		// A literal that captures its message is a handler when it runs as a goroutine of its own.
		for _, free := range fn.Free {
			if slices.ContainsFunc(f.usesOf(fn), use.spawns) {
				add(Handler{Func: fn, Library: f.queueOfMessage(fn.Type(free.Type).Elem())})
			}
		}
	}
	for b, block := range fn.Blocks {
		for i := range block.Instrs {
			if library := f.queueOfInstr(fn, &block.Instrs[i], block.Loop != 0); library != nil {
				add(Handler{Func: fn, Loop: block.Loop, Library: library, From: &ir.Point{Block: b, Index: i}})
			}
		}
	}
	slices.SortStableFunc(handlers, func(a, b Handler) int { return b.Loop - a.Loop })
	return handlers
}

// queueOf returns the library in whose queue one of the lists names a symbol, or nil.
func (f *Finder) queueOf(pkg, name string, list func(*catalog.Queue) []string) *catalog.Library {
	if pkg == "" {
		return nil
	}
	for _, library := range f.Catalog.Package(pkg, "") {
		if library.Queue != nil && catalog.Match(list(library.Queue), name) {
			return library
		}
	}
	return nil
}

func (f *Finder) queueOfMessage(t *ir.Type) *catalog.Library {
	return f.queueOf(t.Base().Pkg, t.Base().Name, func(q *catalog.Queue) []string { return q.Messages })
}

// queueOfInstr returns the library whose next message an instruction brings, or nil.
func (f *Finder) queueOfInstr(fn *ir.Func, in *ir.Instr, inLoop bool) *catalog.Library {
	if callee := fn.Callee(in.Callee); callee != nil {
		if library := f.queueOf(callee.Pkg, callee.Name, func(q *catalog.Queue) []string { return q.Takes }); library != nil {
			return library
		}
	}
	switch in.Op {
	case ir.Recv, ir.Extract, ir.Call:
	case ir.IndexAddr, ir.Index:
		if !inLoop {
			return nil
		}
		if in.Op == ir.IndexAddr {
			return f.queueOfMessage(fn.Type(in.Type).Elem())
		}
	default:
		return nil
	}
	return f.queueOfMessage(fn.Type(in.Type))
}

// Declared returns the handler that a directive or the configuration makes of a function.
func Declared(fn *ir.Func, library *catalog.Library) Handler {
	return Handler{Func: fn, Library: library, Returns: true}
}

// answerDepth is how many calls away from a handler its answer is looked for.
const answerDepth = 4

type answerSearch struct {
	fn      *ir.Func
	library *catalog.Library
	depth   int
}

// answersIn reports whether a handler leads to a call that asks for another run, or whose lack would.
func (f *Finder) answersIn(h Handler) bool { return f.answers(h.Func, h.Loop, h.Library, answerDepth) }

func (f *Finder) answers(fn *ir.Func, loop int, library *catalog.Library, depth int) bool {
	for b, block := range fn.Blocks {
		if !fn.Within(b, loop) {
			continue
		}
		for i := range block.Instrs {
			for callee := range calleesOf(fn, &block.Instrs[i]) {
				if f.leadsToAnswer(callee, library, depth) {
					return true
				}
			}
		}
	}
	return false
}

func (f *Finder) leadsToAnswer(callee *ir.Callee, library *catalog.Library, depth int) bool {
	if a := AnswerOf(library, callee); a != nil {
		return a.Reply == catalog.Again || library.Queue.Unanswered
	}
	body := f.KnowCallee(callee).Body
	if body == nil || depth == 0 {
		return false
	}
	key := answerSearch{body, library, depth}
	if _, known := f.answered[key]; !known {
		f.answered[key] = f.answers(body, 0, library, depth-1)
	}
	return f.answered[key]
}

// AnswerOf returns the answer that a call gives to a library's queue, or nil.
func AnswerOf(library *catalog.Library, callee *ir.Callee) *catalog.Answer {
	answer := calls.Match(library.Queue.Answers, callee.Name, func(a *catalog.Answer) []string { return a.Names })
	if answer != nil && library.Covers(callee.Pkg) {
		return answer
	}
	// A client is often held as an interface of the user's own, whose methods keep the library's types.
	if !callee.Dynamic || !takesTypeOf(library, callee.Signature()) {
		return nil
	}
	return calls.Match(library.Queue.Answers, calls.LastName(callee.Name), func(a *catalog.Answer) (methods []string) {
		for _, name := range a.Names {
			methods = append(methods, calls.LastName(name))
		}
		return methods
	})
}

func takesTypeOf(library *catalog.Library, sig *ir.Type) bool {
	return slices.ContainsFunc(sig.Vars, func(v ir.Var) bool { return library.Covers(sig.Of(v.Type).Base().Pkg) })
}

// calleesOf yields the function that an instruction calls, and those that it takes as values.
func calleesOf(fn *ir.Func, in *ir.Instr) iter.Seq[*ir.Callee] {
	return func(yield func(*ir.Callee) bool) {
		if callee := fn.Callee(in.Callee); callee != nil && !callee.Builtin && !yield(callee) {
			return
		}
		for _, arg := range in.Args {
			if arg < 0 && fn.Consts[^arg].Kind == ir.Function && !yield(fn.Callee(fn.Consts[^arg].Callee)) {
				return
			}
		}
	}
}
