// Package key holds the fixes that give each operation one idempotency key.
//
// The key is made before the attempts, and the request is often several calls
// below them. A fix goes down those calls, and stops at the first that has a
// place for a key. Until then it gives each function a parameter for it.
package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// A fixer builds one fix.
type fixer struct {
	*attempt.Retry // the retry before which the key is made
	pkg            *site.Package
	set            *edit.Set
	guess          *guess.Guesser
	write          *site.Write

	threaded map[*ast.FuncDecl]keyed
	served   map[*ast.CallExpr]bool // the calls that have their key
	stored   map[*types.Var]bool    // the variables that get their key before the attempts
	inHelper bool                   // the retry is a helper's, which serves other requests too
}

func newFixer(pass *analysis.Pass, pkg *site.Package, pos token.Pos, s *site.Site) *fixer {
	f := edit.New(pass, pos)
	if f == nil {
		return nil
	}
	return &fixer{
		Retry: attempt.Of(f, s), pkg: pkg, set: f.Set(), guess: guess.New(pkg.Catalog.Words()),
		threaded: map[*ast.FuncDecl]keyed{}, served: map[*ast.CallExpr]bool{}, stored: map[*types.Var]bool{},
	}
}

// Add returns the fix for writes that are repeated without a key.
func Add(pass *analysis.Pass, pkg *site.Package, s *site.Site, writes []*site.Write) []edit.Proposal {
	k := newFixer(pass, pkg, s.Stmt.Pos(), s)
	if k == nil {
		return nil
	}
	for _, k.write = range writes {
		if entry := k.write.Entry; entry != nil && (entry.Key.None || entry.Key.Manual) || !k.send() {
			return nil
		}
	}
	return k.set.Done("Send one idempotency key with every attempt (the server must honour it)")
}

// send gets a new key to the current write.
func (k *fixer) send() bool {
	top := k.top()
	switch {
	case top.node() == nil || k.retriedFromAbove(top):
		return false
	case k.served[top.call]:
		// One call that makes two writes would need two keys.
		return top.call != nil && !k.leadsToOtherWrite(top.call)
	case top.call == k.Site.Stmt && k.Site.Form != site.Recursion:
		if k.place(top, &key{fix: k.Fix, value: k.maker(), setup: k.Statement(top.call), inline: true}) {
			return true
		}
		if k.enterHelper() {
			return k.send()
		}
		return false
	}
	calls := k.withTwins(top)
	key := k.newKey(calls)
	if key != nil && key.setup != nil && len(k.served) == 0 {
		key.name = k.unsentKey(key.setup, top)
	}
	return key != nil && k.deliver(calls, key, 0)
}

// maxDepth is the number of functions that one fix may give a parameter.
const maxDepth = 3

// deliver puts a key into calls that are all alike, or else passes it on to the function that they call.
func (k *fixer) deliver(calls []step, key *key, depth int) bool {
	if len(calls) == 0 || k.amongItems(calls[0]) {
		return false
	}
	placed := true
	for _, call := range calls {
		k.served[call.call] = true
		placed = placed && call.call != nil && k.place(call, key)
	}
	if placed || depth == maxDepth {
		return placed
	}
	below, ok := k.below(calls[0])
	if !ok {
		return false
	}
	param := k.thread(calls, below.Fix, key, types.Typ[types.String], `""`, "")
	return k.served[below.call] || k.deliver([]step{below}, param, depth+1)
}

// enterHelper moves the fix into the helper that makes the attempts, if this package has it.
func (k *fixer) enterHelper() bool {
	helper := k.Site.Helper
	if helper == nil || helper.Stmt == nil || k.set.At(helper.Stmt.Pos()) == nil {
		return false
	}
	k.Retry, k.inHelper = attempt.Of(k.set.At(helper.Stmt.Pos()), helper), true
	return true
}

func (k *fixer) leadsToOtherWrite(call *ast.CallExpr) bool {
	return slices.ContainsFunc(k.Site.Writes, func(w site.Write) bool { return passes(&w, call) && !slices.Equal(w.Chain, k.write.Chain) })
}

// isKey reports whether a name is that of an idempotency key.
func (k *fixer) isKey(name string) bool { return k.guess.KeyInText(name).Fired() }

// namesKey reports whether e is a constant that names a key's header or field.
func (k *fixer) namesKey(e ast.Expr) bool {
	name, _ := k.StringOf(e)
	return k.isKey(name)
}

func isString(t types.Type) bool {
	return t != nil && types.Identical(types.Default(t), types.Typ[types.String])
}
