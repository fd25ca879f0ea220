package key

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A key is the operation's idempotency key, as one function sees it.
type key struct {
	fix  *edit.Fix
	name string // of its variable, once it has one

	// These are set where the key is made, and not for a parameter.
	value  string
	names  []string // what to call it
	setup  ast.Stmt // the key is made before this
	inline bool     // the attempts are made below the call that takes it, so it needs no variable

	optional bool // some callers pass none
}

const keyComment = "// Every attempt carries the same key, so that the server can drop a repeat.\n"

// variable returns the name of the key, which it declares on first use.
func (k *key) variable() string {
	if k.name == "" {
		k.name = k.fix.Name(append(k.names, "key", "operationKey")...)
		k.fix.Before(k.setup, keyComment+k.name+" := "+k.value)
	}
	return k.name
}

func (k *key) expr() string {
	if k.inline {
		return k.value
	}
	return k.variable()
}

// newKey is operationKey for a new random string.
func (k *fixer) newKey(calls []step) *key {
	return k.operationKey(calls, k.maker(), types.Typ[types.String], "")
}

// operationKey returns a key that is made once for the calls, or nil if there is no place for that.
func (k *fixer) operationKey(calls []step, value string, t types.Type, name string) *key {
	if k.Site.Form == site.Recursion {
		return k.threadRecursion(value, t, name)
	}
	var users []token.Pos
	for _, call := range calls {
		users = append(users, call.node().Pos())
	}
	setup := k.Setup(users...)
	if setup == nil || len(calls) == 0 {
		return nil
	}
	made := &key{fix: k.Fix, value: value, setup: setup}
	if edit.IsNamed(t, "time", "Time") {
		made.names = []string{"started"}
	} else if fn := calls[len(calls)-1].target(); fn != nil && fn.Name() != "Do" {
		made.names = []string{"key", catalog.Split(fn.Name())[0] + "Key"}
	}
	return made
}

// unsentKey returns the name of a key that is made just for this operation and only ever logged, or "".
func (k *fixer) unsentKey(setup ast.Stmt, top step) string {
	for _, v := range k.Locals(setup.Pos()) {
		stores := k.Stores(v)
		if !k.isKey(v.Name()) || !isString(v.Type()) || v.Kind() != types.LocalVar || len(stores) != 1 || k.Parent(stores[0].Node) != k.Parent(setup) {
			continue
		}
		if _, drawn := stores[0].Value.(*ast.CallExpr); drawn && k.Visible(v, top.node().Pos()) &&
			!slices.ContainsFunc(k.References(v), func(id *ast.Ident) bool { return !k.logs(edit.Enclosing[*ast.CallExpr](k.Fix, id.Pos())) }) {
			return v.Name()
		}
	}
	return ""
}

func (k *fixer) logs(call *ast.CallExpr) bool {
	return call != nil && k.Logs(call)
}

const randomKeySource = `
// newIdempotencyKey returns a random key for one operation.
func newIdempotencyKey() string {
	var b [16]byte
	if _, err := ${crypto/rand}.Read(b[:]); err != nil {
		panic(err) // the system has no source of randomness
	}
	return ${encoding/hex}.EncodeToString(b[:])
}`

// maker returns an expression that makes a new key, in the package's own way if it has one.
func (k *fixer) maker() string {
	if above := k.handlerAbove(); above != nil {
		return k.makerInHandler(above)
	}
	const googleUUID = "github.com/google/uuid"
	own := lookup(k.Pass.Pkg, func(fn *types.Func) bool {
		return k.guess.KeyMaker(fn.Name()).Fired() && hasSignature(fn, nil, types.Typ[types.String])
	})
	switch uuid := k.Dependency(googleUUID); {
	case own != nil && k.set.At(own.Pos()) != nil && !edit.Holds(k.Decl, own.Pos()):
		return k.Ref(own) + "()"
	case uuid != nil && uuid.Scope().Lookup("NewString") != nil:
		return k.Qualifier(uuid) + "NewString()"
	case k.GoAtLeast("go1.24"):
		return k.Import("crypto/rand") + "Text()"
	}
	return k.Helper("newIdempotencyKey", randomKeySource) + "()"
}

// lookup returns the first of a package's functions that matches, or nil.
func lookup(pkg *types.Package, matches func(*types.Func) bool) *types.Func {
	for _, name := range pkg.Scope().Names() {
		if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok && matches(fn) {
			return fn
		}
	}
	return nil
}

func hasSignature(fn *types.Func, params []types.Type, result types.Type) bool {
	sig := fn.Signature()
	return slices.EqualFunc(typesOf(sig.Params()), params, types.Identical) && sig.Results().Len() == 1 && types.AssignableTo(sig.Results().At(0).Type(), result)
}

func typesOf(tuple *types.Tuple) []types.Type {
	var all []types.Type
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}
