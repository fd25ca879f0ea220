package retries

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/sim/queues"
	"github.com/retrylint/retrylint/internal/site"
)

// findHandlers studies the handlers in a function.
func (f *finder) findHandlers(fn *ir.Func, origin ir.Origin) {
	handlers := f.engine.Handlers(fn)
	if library := f.declaredQueue(origin.Syntax); library != nil && len(handlers) == 0 {
		handlers = append(handlers, queues.Declared(fn, library))
	}
	for _, h := range handlers {
		stmt := origin.Syntax
		if h.Loop != 0 && origin.Loops[h.Loop-1] != nil {
			stmt = unlabelled(origin.Loops[h.Loop-1])
		}
		found := f.engine.StudyHandler(h)
		c := site.Candidate{Stmt: stmt, Func: topLevelName(fn), Site: found.Site, Rejection: found.Rejection, Notes: found.Notes}
		// A loop that takes messages has been rejected as a retry of its own, which says less.
		f.result.Candidates = slices.DeleteFunc(f.result.Candidates,
			func(old site.Candidate) bool { return old.Stmt == stmt && old.Site == nil })
		f.result.Candidates = append(f.result.Candidates, c)
		if s := found.Site; s != nil {
			s.Func, s.Stmt, s.Attempt.Call, s.Handler.Func = c.Func, stmt, f.callAt(found.Call), origin.Syntax
			f.weighWrites(s)
			f.result.Sites = append(f.result.Sites, s)
			return // a loop around it only brings the next batch
		}
	}
}

// weighWrites says what is at stake in each of a site's writes.
func (f *finder) weighWrites(s *site.Site) {
	for i, w := range s.Writes {
		switch {
		case f.engine.Guess.CostsMoney(w.Harm).Fired():
			s.Writes[i].Stake = site.MoneyStake
		case f.engine.Guess.SendsMessage(w.Harm).Fired():
			s.Writes[i].Stake = site.MessageStake
		case s.Handler != nil && f.engine.Guess.PublishesEvent(w.Harm).Fired():
			s.Writes[i].Minor = true
		}
	}
}

// activityAt returns the declaration of the activity that a site starts, if it lies in the package.
func (f *finder) activityAt(s *site.Site) ast.Node {
	if len(s.Attempt.Chain) == 0 {
		return nil
	}
	name, _ := strings.CutPrefix(s.Attempt.Chain[0].Symbol, f.unit.Path+".")
	return f.origins[f.unit.Func(name)].Syntax
}

// A marked is an interface method whose implementations are handlers.
type marked struct {
	iface   *types.Interface
	library *catalog.Library
}

// declaredQueue returns the queue of a function that a directive or the configuration makes a handler, or nil.
func (f *finder) declaredQueue(syntax ast.Node) *catalog.Library {
	decl, ok := syntax.(*ast.FuncDecl)
	if !ok {
		return nil
	}
	fn, ok := f.pass.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok {
		return nil
	}
	if library := f.queueOfName(f.unit.Path, ssautil.FuncName(fn)); library != nil {
		return library
	}
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	if f.marked == nil {
		f.marked = f.markedMethods()
	}
	for _, m := range f.marked[fn.Name()] {
		if types.Implements(recv.Type(), m.iface) || types.Implements(types.NewPointer(recv.Type()), m.iface) {
			return m.library
		}
	}
	return nil
}

func (f *finder) queueOfName(pkg, name string) *catalog.Library {
	for _, library := range f.result.Catalog.Package(pkg, "") {
		if library.Queue != nil && catalog.Match(library.Queue.Handlers, name) {
			return library
		}
	}
	if unit := f.engine.Code.Unit(pkg); unit != nil && slices.Contains(unit.Handlers, name) {
		return catalog.OwnQueue
	}
	return nil
}

// markedMethods returns, by name, the marked interface methods of the package and of those that it imports.
func (f *finder) markedMethods() map[string][]marked {
	methods := map[string][]marked{}
	for _, pkg := range append(slices.Clone(f.pass.Pkg.Imports()), f.pass.Pkg) {
		var names []string
		if unit := f.engine.Code.Unit(pkg.Path()); unit != nil {
			names = slices.Clone(unit.Handlers)
		}
		for _, library := range f.result.Catalog.Package(pkg.Path(), "") {
			if library.Queue != nil {
				names = append(names, library.Queue.Handlers...)
			}
		}
		for _, name := range names {
			owner, method, _ := strings.Cut(name, ".")
			if named, ok := pkg.Scope().Lookup(owner).(*types.TypeName); ok && types.IsInterface(named.Type()) {
				iface := named.Type().Underlying().(*types.Interface)
				methods[method] = append(methods[method], marked{iface, f.queueOfName(pkg.Path(), name)})
			}
		}
	}
	return methods
}
