package classifier

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Lists reports whether the retry's own code singles out a status or a gRPC code, and goes on after it.
// That an operation makes an error of it says nothing of whether it is meant to be retried.
func (x *Index) Lists(r *attempt.Retry, d site.Decision) bool {
	if d.NamedBy == "" || d.Verdict == site.Stopped {
		return false
	}
	return r.HoldsResponse() || len(Mentions(r, x.Deciders(r), d.Failure)) > 0
}

// DoubtListed makes a fix unsafe if it stops on a failure that the retry lists.
func (x *Index) DoubtListed(r *attempt.Retry, stops func(catalog.Failure) bool) {
	for _, d := range r.Site.Decisions {
		if stops(d.Failure) && x.Lists(r, d) {
			Overrule(r, d.Failure)
		}
	}
}

// Overrule makes a fix unsafe that goes against the author's choice to retry a failure.
func Overrule(r *attempt.Retry, f catalog.Failure) {
	r.Doubt(f.String() + ", which the code lists, need not be retried")
}

// Deciders returns the site's declaration, and the predicates and tables of its file that it consults.
func (x *Index) Deciders(r *attempt.Retry) []ast.Node {
	found := []ast.Node{r.Decl}
	for i := 0; i < len(found); i++ {
		for n := range ast.Preorder(found[i]) {
			id, _ := n.(*ast.Ident)
			var decl ast.Node
			switch obj := r.Info.Uses[id].(type) {
			case *types.Func:
				if results := obj.Signature().Results(); results.Len() == 1 && results.At(0).Type() == types.Typ[types.Bool] && edit.Declaration(x.pass, obj) != nil {
					decl = edit.Declaration(x.pass, obj)
				}
			case *types.Var:
				if obj.Kind() == types.PackageVar && !edit.IsError(obj.Type()) && edit.Holds(r.File, obj.Pos()) {
					decl = edit.Enclosing[*ast.ValueSpec](r.Fix, obj.Pos())
				}
			}
			if decl != nil && edit.Holds(r.File, decl.Pos()) && !slices.Contains(found, decl) {
				found = append(found, decl)
			}
		}
	}
	return found
}

// names reports whether an expression is the status, the gRPC code, the code string or the sentinel of a failure.
func names(info *types.Info, e ast.Expr, f catalog.Failure) bool {
	if value := info.Types[e].Value; value != nil {
		switch number, _ := strconv.Atoi(value.String()); {
		case value.Kind() == constant.String:
			return f.Status == 0 && f.Text != "" && constant.StringVal(value) == f.Text
		case edit.IsNamed(info.TypeOf(e), "google.golang.org/grpc/codes", "Code"):
			return number == slices.Index(catalog.Codes, f.Code)
		default:
			return f.Status != 0 && number == f.Status
		}
	}
	v, ok := info.Uses[edit.NameOf(e)].(*types.Var)
	return ok && v.Kind() == types.PackageVar && (v.Pkg().Path()+"."+v.Name() == f.Symbol || v.Name() == f.Symbol)
}

// Mentions returns the expressions in the deciders that name a failure.
func Mentions(r *attempt.Retry, roots []ast.Node, f catalog.Failure) (found []ast.Expr) {
	for _, root := range roots {
		ast.Inspect(root, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if ok = ok && names(r.Info, e, f); ok {
				found = append(found, e)
			}
			return !ok
		})
	}
	return found
}
