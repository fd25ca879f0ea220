package key

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/handler"
	"github.com/retrylint/retrylint/internal/site"
)

// In a handler, a key must be the same on every run, and so comes from the message and never from a random draw.

func derivedTitle(s *site.Site) string {
	return "Derive the idempotency key from " + s.Handler.Queue.ID.Name
}

// inHandler starts a fix of a handler's own function, or returns nil.
func inHandler(pass *analysis.Pass, pkg *site.Package, s *site.Site) *fixer {
	if s.Handler.Func == nil {
		return nil
	}
	k := newFixer(pass, pkg, s.Handler.Func.Pos(), nil)
	if k != nil {
		k.Site = s
	}
	return k
}

// Derive returns the fix for a key that a handler makes anew on each run.
func Derive(pass *analysis.Pass, pkg *site.Package, s *site.Site, w *site.Write) []edit.Proposal {
	advice := edit.Advise("%s, and pass it down to %s", derivedTitle(s), w.Name)
	k := inHandler(pass, pkg, s)
	if k == nil {
		return advice
	}
	k.write = w
	value, top := k.drawnKey(), k.deepest(k.Fix)
	if value == nil || top.call == nil || k.amongItems(top) {
		return advice
	}
	id := k.derived(s, value.Pos())
	if id == "" {
		return advice
	}
	if assign, ok := k.Parent(value).(*ast.AssignStmt); ok && len(k.References(k.Var(assign.Lhs[0]))) > 1 {
		k.Doubt("the key's other uses need no random value")
	}
	k.Replace(value, id)
	k.Retire(id, value)
	return append(k.set.Done(derivedTitle(s)+" (the server must honour it)"), advice...)
}

// drawnKey returns the string in the handler that is made of what changes from run to run, or nil.
func (k *fixer) drawnKey() ast.Expr {
	made := k.write.Key.Made
	if !edit.Holds(k.Site.Handler.Func, made) {
		if value := k.valueAt(k.Fix, k.write.Key.Set); value != nil && isString(k.TypeOf(value)) &&
			edit.Holds(k.Site.Handler.Func, value.Pos()) {
			return k.Origin(value)
		}
		return nil
	}
	for n := range k.Around(made) {
		e, ok := n.(ast.Expr)
		if !ok {
			break
		}
		if isString(k.TypeOf(e)) {
			return e
		}
	}
	return nil
}

// AddDerived returns the fix for writes that a handler repeats without a key.
func AddDerived(pass *analysis.Pass, pkg *site.Package, s *site.Site, writes []*site.Write) []edit.Proposal {
	advice := edit.Advise("Send a key that comes from %s, or record the work under that ID and check the record first",
		s.Handler.Queue.ID.Name)
	k := inHandler(pass, pkg, s)
	if k == nil {
		return advice
	}
	for _, k.write = range writes {
		top := k.deepest(k.Fix)
		if entry := k.write.Entry; top.call == nil || k.served[top.call] || entry != nil && (entry.Key.None || entry.Key.Manual) {
			return advice
		}
		key := &key{fix: k.Fix, value: k.derived(s, top.call.Pos()), setup: k.Statement(top.call)}
		if key.value == "" || !k.deliver([]step{top}, key, 0) {
			return advice
		}
	}
	return append(k.set.Done(derivedTitle(s)+" (the server must honour it)"), advice...)
}

// derived returns the key of the current write, made of the ID of a handler's message, or "".
// The writes of one run each get a key of their own.
func (k *fixer) derived(s *site.Site, pos token.Pos) string {
	id := handler.ID(k.Fix, s, pos)
	if id == "" || len(s.Writes) < 2 || k.write == nil {
		return id
	}
	suffix := strings.Join(catalog.Split(k.write.Name), "-")
	if namesakes := slices.DeleteFunc(slices.Clone(s.Writes),
		func(w site.Write) bool { return w.Name != k.write.Name }); len(namesakes) > 1 {
		return ""
	}
	return id + " + " + strconv.Quote("-"+suffix)
}

// handlerAbove returns the handler that holds or calls the code being fixed, or nil.
func (k *fixer) handlerAbove() *site.Site {
	leadsHere := func(w site.Write) bool {
		return slices.ContainsFunc(w.Chain, func(step site.Step) bool { return edit.Holds(k.Decl, step.Pos) })
	}
	for _, s := range k.pkg.Sites {
		if s.Handler != nil && slices.ContainsFunc(s.Writes, leadsHere) {
			return s
		}
	}
	return nil
}

// makerInHandler returns the key for a retry below a handler. It abandons the fix if the message is out of reach.
func (k *fixer) makerInHandler(s *site.Site) (key string) {
	if k.Site != nil && s.Handler.Func != nil && edit.Holds(s.Handler.Func, k.Site.Stmt.Pos()) {
		key = k.derived(s, k.Site.Stmt.Pos())
	}
	if key == "" {
		k.Abandon()
	}
	return key
}
