package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// CarriesError reports whether a result is a struct, or points to one, that holds an error.
func CarriesError(t *ir.Type) bool {
	base := t.Base()
	return base.Kind == ir.Struct && !t.Error && slices.ContainsFunc(base.Vars, func(v ir.Var) bool { return IsErrorType(base.Of(v.Type)) })
}

// FailsByResult reports whether a call reports its failure through its first result: the catalog says so,
// or it cannot be seen, and returns no error but a struct that holds one.
func (c *Call) FailsByResult() bool {
	if c.Entry != nil && c.Entry.Deferred {
		return true
	}
	unseen := c.Reach == "" || c.Entry != nil && c.Library == nil
	return unseen && len(c.Sig.Returns) == 1 && CarriesError(c.ResultType()) && !c.buildsOnReceiver()
}

// buildsOnReceiver holds for a step of a fluent chain, which returns a value like its receiver.
func (c *Call) buildsOnReceiver() bool {
	return c.IsMethod() && c.Args[0].Type.Symbol() == c.ResultType().Symbol()
}

// CarriesStatus reports whether a result is a struct, or points to one, that holds an HTTP response or has its StatusCode field.
func CarriesStatus(t *ir.Type) bool {
	base := t.Base()
	return base.Kind == ir.Struct && !t.Error && base.Pkg+"."+base.Name != "net/http.Request" && slices.ContainsFunc(base.Vars, func(v ir.Var) bool {
		member := base.Of(v.Type)
		return member.Is("net/http", "Response") || v.Name == "StatusCode" && member.Kind == ir.Int
	})
}

// IsErrorIterator holds for a type such as iter.Seq2[T, error].
func IsErrorIterator(t *ir.Type) bool {
	if t.Kind != ir.Signature || len(t.Vars) != 1 || len(t.Returns) > 0 {
		return false
	}
	yield := t.Of(t.Vars[0].Type)
	return yield.Kind == ir.Signature && len(yield.Vars) > 0 && IsErrorType(yield.Of(yield.Vars[len(yield.Vars)-1].Type))
}
