package permanentretry

import (
	"go/ast"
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

// unlist takes each hopeless failure out of the one list that names it. Since
// that list is why the failure is retried, it then stops like any other.
func unlist(r *attempt.Retry, index *classifier.Index) {
	if r.Site.Decision(catalog.Unlisted).Verdict != site.Stopped && r.Site.Decision(catalog.Opaque).Verdict != site.Stopped {
		return
	}
	roots := index.Deciders(r)
	lists, gone := [][]ast.Expr{}, []ast.Expr{}
	for _, f := range hopeless(r.Site) {
		classifier.Overrule(r, f)
		// A status may reach the test as the sentinel that the operation makes of it.
		if test := r.Site.Decision(f.Name).Test; test != "" && f.Symbol == "" && len(classifier.Mentions(r, roots, f)) == 0 {
			f = catalog.Failure{Symbol: test}
		}
		named := classifier.Mentions(r, roots, f)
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
		if r.Guess.PicksRetries(types.ExprString(pair.Key)).Fired() && types.ExprString(pair.Value) == "true" {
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
	if r.HandWritten() && !r.ReturnsError(r.Site.Stmt.Pos()) {
		r.Doubt("the work may be dropped after those statuses too, as " + r.Site.Func + " returns no error")
	}
	roots := index.Deciders(r)
	for _, d := range r.Site.Decisions {
		named := classifier.Mentions(r, roots, d.Failure)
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
		if d.Verdict == site.Stopped && slices.ContainsFunc(classifier.Mentions(r, roots, d.Failure), func(e ast.Expr) bool {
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
