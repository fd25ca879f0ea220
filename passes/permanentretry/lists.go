package permanentretry

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// deciders returns the site's declaration, and the predicates and tables of its file that it consults.
func deciders(r *attempt.Retry, index *classifier.Index) []ast.Node {
	found := []ast.Node{r.Decl}
	for i := 0; i < len(found); i++ {
		for n := range ast.Preorder(found[i]) {
			id, _ := n.(*ast.Ident)
			var decl ast.Node
			switch obj := r.Info.Uses[id].(type) {
			case *types.Func:
				if results := obj.Signature().Results(); results.Len() == 1 && results.At(0).Type() == types.Typ[types.Bool] && index.Declaration(obj) != nil {
					decl = index.Declaration(obj)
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

// mentions returns the expressions in the deciders that name a failure.
func mentions(r *attempt.Retry, roots []ast.Node, f catalog.Failure) (found []ast.Expr) {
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

// unlist takes each hopeless failure out of the one list that names it. Since
// that list is why the failure is retried, it then stops like any other.
func unlist(r *attempt.Retry, index *classifier.Index) {
	if r.Site.Decision(catalog.Unlisted).Verdict != site.Stopped && r.Site.Decision(catalog.Opaque).Verdict != site.Stopped {
		return
	}
	roots := deciders(r, index)
	lists, gone := [][]ast.Expr{}, []ast.Expr{}
	for _, f := range hopeless(r.Site) {
		// A status may reach the test as the sentinel that the operation makes of it.
		if test := r.Site.Decision(f.Name).Test; test != "" && f.Symbol == "" && len(mentions(r, roots, f)) == 0 {
			f = catalog.Failure{Symbol: test}
		}
		named := mentions(r, roots, f)
		if len(named) != 1 {
			r.Abandon()
			return
		}
		if pair, ok := r.Parent(named[0]).(*ast.KeyValueExpr); ok && pair.Key == named[0] && turnOff(r, pair.Value) {
			continue
		}
		list, item := listOf(r, named[0])
		if gone = append(gone, item); !slices.ContainsFunc(lists, func(other []ast.Expr) bool { return slices.Equal(other, list) }) {
			lists = append(lists, list)
		}
	}
	for _, list := range lists {
		remove(r, list, gone)
	}
}

// turnOff makes a row of a table say not to retry.
func turnOff(r *attempt.Retry, row ast.Expr) bool {
	for pair := range edit.Within[*ast.KeyValueExpr](row) {
		transient, known := classifier.Polarity(types.ExprString(pair.Key))
		if known && transient && types.ExprString(pair.Value) == "true" {
			r.Replace(pair.Value, "false")
			return true
		}
	}
	return false
}

// listOf returns the alternatives of which a name is one, and the one that it is or lies in.
func listOf(r *attempt.Retry, name ast.Expr) (list []ast.Expr, item ast.Expr) {
	joiner := token.LOR
	switch parent := r.Parent(name).(type) {
	case *ast.CaseClause:
		return parent.List, name
	case *ast.CompositeLit:
		return parent.Elts, name
	case *ast.KeyValueExpr:
		if types.ExprString(parent.Value) == "true" {
			return r.Parent(parent).(*ast.CompositeLit).Elts, parent
		}
	case *ast.CallExpr:
		if sig, ok := r.TypeOf(parent.Fun).(*types.Signature); ok && sig.Variadic() && len(parent.Args) >= sig.Params().Len() {
			return parent.Args[sig.Params().Len()-1:], name
		}
		// Part of a message says too little of what the author has met.
		if _, text := r.StringOf(name); !text {
			item = parent
		}
	case *ast.BinaryExpr:
		if item = parent; parent.Op == token.NEQ {
			joiner = token.LAND
		} else if parent.Op != token.EQL {
			return nil, nil
		}
	}
	if item == nil {
		return nil, nil
	}
	if not, ok := r.Parent(item).(*ast.UnaryExpr); ok && not.Op == token.NOT {
		item, joiner = not, token.LAND
	}
	if clause, ok := r.Parent(item).(*ast.CaseClause); ok && joiner == token.LOR {
		return clause.List, item
	}
	chain := item
	for parent, ok := r.Parent(chain).(*ast.BinaryExpr); ok && parent.Op == joiner; parent, ok = r.Parent(chain).(*ast.BinaryExpr) {
		chain = parent
	}
	return attempt.Operands(chain, joiner), item
}

// remove takes items out of a list, with their separators. Something must be left.
func remove(r *attempt.Retry, list, gone []ast.Expr) {
	kept := slices.IndexFunc(list, func(item ast.Expr) bool { return !slices.Contains(gone, item) })
	if kept < 0 {
		r.Abandon()
		return
	}
	for i, item := range list {
		switch {
		case !slices.Contains(gone, item):
		case i < kept:
			r.Splice(item.Pos(), list[i+1].Pos(), "")
		default:
			r.Splice(list[i-1].End(), item.End(), "")
		}
	}
}

// extendStopList adds the statuses of a bad request to the list of those that end the retry.
func extendStopList(r *attempt.Retry, index *classifier.Index) {
	failures := hopeless(r.Site)
	if slices.ContainsFunc(failures, func(f catalog.Failure) bool { return !isBadRequest(f) }) {
		return
	}
	roots := deciders(r, index)
	for _, d := range r.Site.Decisions {
		named := mentions(r, roots, d.Failure)
		if d.Verdict != site.Stopped || d.Failure.Status == 0 || len(named) != 1 {
			continue
		}
		// A branch for one status is about that status, and may say so in its error.
		if list, item := listOf(r, named[0]); len(list) > 1 && countStops(r, roots, list) > 1 {
			for _, f := range failures {
				insertLike(r, list, item, named[0], f)
			}
			return
		}
	}
}

func countStops(r *attempt.Retry, roots []ast.Node, list []ast.Expr) (n int) {
	for _, d := range r.Site.Decisions {
		if d.Verdict == site.Stopped && slices.ContainsFunc(mentions(r, roots, d.Failure), func(e ast.Expr) bool {
			return list[0].Pos() <= e.Pos() && e.End() <= list[len(list)-1].End()
		}) {
			n++
		}
	}
	return n
}

// insertLike adds a failure to a list, spelled as the name in one of its items is.
func insertLike(r *attempt.Retry, list []ast.Expr, item, name ast.Expr, f catalog.Failure) {
	spelled := strconv.Itoa(f.Status)
	if _, literal := name.(*ast.BasicLit); edit.IsNamed(r.TypeOf(name), "google.golang.org/grpc/codes", "Code") {
		spelled = r.Import("google.golang.org/grpc/codes") + f.Code
	} else if !literal && f.Status == http.StatusBadRequest {
		spelled = r.Import("net/http") + "StatusBadRequest"
	} else if !literal {
		spelled = r.Import("net/http") + "StatusUnprocessableEntity"
	}
	text := r.Between(item.Pos(), name.Pos()) + spelled + r.Between(name.End(), item.End())
	separator := r.Between(list[0].End(), list[1].Pos())
	if !r.SameLine(list[0].End(), list[1].Pos()) {
		separator = strings.Fields(separator)[0] + "\n"
	}
	if f.Status == http.StatusBadRequest {
		r.Insert(item.Pos(), text+separator)
	} else {
		r.Insert(list[len(list)-1].End(), separator+text)
	}
}
