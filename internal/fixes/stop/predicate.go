package stop

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A predicate is what a library or a helper is given to tell it which failures to retry.
type predicate struct {
	*attempt.Retry
	value ast.Expr
}

func predicateOf(r *attempt.Retry) *predicate {
	if r.Call == nil {
		return nil
	}
	for _, c := range r.Choices(r.Call, r.Site.Library) {
		if c.Value != nil && (slices.Contains(c.Sets, catalog.RetryIf) || isOwnSlot(r, c.Name, slotType(r, c))) {
			return &predicate{r, c.Value}
		}
	}
	return nil
}

func slotType(r *attempt.Retry, c attempt.Choice) types.Type {
	if c.Call != nil && r.IsNil(c.Value) {
		if sig, ok := r.TypeOf(c.Call.Fun).(*types.Signature); ok && !sig.Variadic() {
			return sig.Params().At(slices.Index(c.Call.Args, c.Value)).Type()
		}
	}
	return r.TypeOf(c.Value)
}

// isOwnSlot reports whether a parameter or a field of the user's own helper takes the errors to retry.
func isOwnSlot(r *attempt.Retry, name string, t types.Type) bool {
	return r.Site.Form == site.Helper && r.Guess.PicksRetries(name).Fired() && classifier.IsPredicate(t)
}

// byPredicate gives the test to a library or a helper as its predicate, where that is the way to stop it.
func byPredicate(r *attempt.Retry, a *attempt.Attempt, test *classifier.Test) bool {
	if p := predicateOf(r); p != nil {
		p.refuse(test)
		return true
	}
	for _, n := range r.Origins(r.Call) {
		if literal, ok := n.(*ast.CompositeLit); ok {
			for _, field := range r.Fields(literal) {
				if isOwnSlot(r, field.Name(), field.Type()) {
					r.AddElement(literal, field.Name()+": "+function(test))
					return true
				}
			}
		}
	}
	if overridden(r) && r.Call.Ellipsis.IsValid() && !r.SeesOptions() {
		r.Abandon() // a predicate among the options would hide the marker
	}
	// An option would also hide the markers that the operation returns.
	if option := r.Option(catalog.RetryIf); option != nil && (a == nil || test.Transient && !r.Marks()) {
		for _, n := range r.Origins(r.Call) {
			if call, ok := n.(*ast.CallExpr); ok && r.Accepts(call, option) {
				r.AddArg(call, r.Ref(option)+"("+function(test)+")")
				return true
			}
		}
	}
	return false
}

// function returns a func(error) bool that holds for the errors to retry.
func function(test *classifier.Test) string {
	if test.Transient && test.Func != "" {
		return test.Func
	}
	return "func(err error) bool { return " + test.Again("err", true) + " }"
}

// refuse makes the predicate false for the errors that a test stops on.
func (p *predicate) refuse(test *classifier.Test) {
	literal, ok := p.value.(*ast.FuncLit)
	switch {
	case ok && p.alwaysTrue(literal) && classifier.IsPredicate(p.TypeOf(literal)), p.IsNil(p.value):
		p.Replace(p.value, function(test))
	case ok:
		err := p.Param(literal, "err", edit.IsError)
		p.guard(literal, test.Stop(err, classifier.IsPredicate(p.TypeOf(literal))))
	case classifier.IsPredicate(p.TypeOf(p.value)) && !strings.Contains(p.Text(p.value), "("):
		p.Replace(p.value, "func(err error) bool { return "+p.Text(p.value)+"(err) && "+test.Again("err", true)+" }")
	default:
		p.Abandon()
	}
}

func (p *predicate) alwaysTrue(literal *ast.FuncLit) bool {
	if len(literal.Body.List) != 1 {
		return false
	}
	ret, ok := literal.Body.List[0].(*ast.ReturnStmt)
	if !ok || len(ret.Results) != 1 {
		return false
	}
	test, ok := ret.Results[0].(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && p.IsNil(test.Y) || p.IsConst(ret.Results[0])
}

// response returns the type of the response that a literal predicate is shown, or nil.
func (p *predicate) response() types.Type {
	if literal, ok := p.value.(*ast.FuncLit); ok {
		for _, field := range literal.Type.Params.List {
			if t := p.TypeOf(field.Type); attempt.StatusOf(t) != "" {
				return t
			}
		}
	}
	return nil
}

func (p *predicate) refuseStatus() {
	literal, t := p.value.(*ast.FuncLit), p.response()
	resp := p.Param(literal, "resp", func(other types.Type) bool { return other == t })
	p.guard(literal, resp+" != nil && "+classifier.Refused(p.Retry, resp+attempt.StatusOf(t)))
}

func (p *predicate) guard(literal *ast.FuncLit, cond string) {
	zeros := p.Zeros(p.Func(literal.Body.Pos()))
	p.Prepend(literal.Body, edit.Block("if "+cond, "return "+strings.Join(zeros, ", ")))
}

// wrapOperation puts a literal that marks errors around an operation that is declared elsewhere.
func wrapOperation(r *attempt.Retry, test *classifier.Test) bool {
	op, marker := r.Operation(), r.Marker(catalog.MarkStop)
	if op == nil || marker == nil || r.Protocol() != catalog.AnyError || strings.Contains(r.Text(op), "(") {
		return false
	}
	sig, ok := r.TypeOf(op).Underlying().(*types.Signature)
	if !ok || sig.Params().Len() > 0 || sig.Results().Len() > 2 || strings.HasPrefix(r.Text(op)+".", "err.") {
		return false
	}
	results, value := "error", ""
	if sig.Results().Len() == 2 {
		results, value = "("+r.Type(sig.Results().At(0).Type())+", error)", r.Name("result")+", "
	}
	r.Replace(op, edit.Block("func() "+results,
		value+"err := "+r.Text(op)+"()",
		edit.Block("if "+test.Stop("err", false), "return "+value+r.Mark(marker, "err")),
		"return "+value+"err"))
	return true
}
