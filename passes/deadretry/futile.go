package deadretry

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// futilities holds, for each cause, the message with the operation, and the step of evidence.
var futilities = map[site.DeadCause]struct{ message, step string }{
	site.NeverFails: {
		"%s is never retried, because it returns no error but nil; return the failure from it",
		"every path returns nil, as this one does",
	},
	site.FreshTarget: {
		"%s is never retried, because errors.Is is given an error that is made on the spot, which no failure is; test for a sentinel, or use errors.As",
		"this target is a new value, and so equal to no other",
	},
	site.Flattened: {
		"%s is never retried, because its error is turned into text before it is tested; wrap it with %%w",
		"the error keeps only the text of the failure here",
	},
	site.Wrapped: {
		"%s is never retried, because its error is wrapped and the test does not unwrap it; use errors.Is or errors.As",
		"this test sees only the outermost error",
	},
	site.OtherForm: {
		"%s is never retried, because one of its error and the test's type is a pointer and the other is not; use the same form in both",
		"this test is for the other form of the error's type",
	},
	site.Cancelled: {
		"%s is retried under a context that the first attempt has cancelled, so the others fail at once; give each attempt a context of its own",
		"the context that the next attempt uses is cancelled here",
	},
	site.SharedDeadline: {
		"%s is retried after a timeout under the deadline that has just passed, so the other attempts fail at once; give each attempt its own timeout, or stop when the context ends",
		"",
	},
	site.SharedCount: {
		"%s stops being retried once all calls together have used up %s, which nothing resets; make a new backoff for each call",
		"the count goes up here, and never down",
	},
}

func futile(pass *analysis.Pass, pkg *site.Package, s *site.Site) rule.Finding {
	why, words := s.Futile, futilities[s.Futile.Cause]
	args := []any{s.Attempt.Name}
	if why.Cause == site.SharedCount {
		args = append(args, why.Name)
	}
	f := rule.At(s, s.Attempt.Chain, fmt.Sprintf(words.message, args...), func() []edit.Proposal { return mendTest(pass, pkg, s) })
	if why.Pos.IsValid() {
		f.Related = append(f.Related, analysis.RelatedInformation{Pos: why.Pos, Message: words.step})
	}
	return f
}

// mendTest lets the test of an error see the failure within it.
func mendTest(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	r, pos := attempt.New(pass, pkg, s), s.Futile.Pos
	if r == nil || mayWriteTwice(s) || pass.Fset.File(pos) != pass.Fset.File(s.Stmt.Pos()) {
		return nil
	}
	for node := range r.Around(pos) {
		switch node := node.(type) {
		case *ast.BinaryExpr:
			if s.Futile.Cause == site.Wrapped && node.OpPos == pos {
				unwrap(r, pass.TypesInfo, node)
				return r.Done("Compare with errors.Is")
			}
		case *ast.CallExpr:
			if s.Futile.Cause == site.Flattened && node.Lparen == pos {
				wrap(r, pass.TypesInfo, node)
				return r.Done("Wrap the error with %w")
			}
		}
	}
	return nil
}

func unwrap(r *attempt.Retry, info *types.Info, test *ast.BinaryExpr) {
	err, sentinel := test.X, test.Y
	if id, ok := err.(*ast.Ident); !ok || info.Uses[id].Parent() == info.Uses[id].Pkg().Scope() {
		err, sentinel = sentinel, err
	}
	not := ""
	if test.Op == token.NEQ {
		not = "!"
	}
	r.Replace(test, fmt.Sprintf("%s$errors.Is(%s, %s)", not, types.ExprString(err), types.ExprString(sentinel)))
}

// wrap changes the last verb of a format to %w, if that prints the call's last argument and this is an error.
func wrap(r *attempt.Retry, info *types.Info, call *ast.CallExpr) {
	format, ok := call.Args[0].(*ast.BasicLit)
	isError := types.Implements(info.TypeOf(call.Args[len(call.Args)-1]), types.Universe.Lookup("error").Type().Underlying().(*types.Interface))
	if !ok || !isError || strings.Count(format.Value, "%") != len(call.Args)-1 {
		return
	}
	verb := strings.LastIndex(format.Value, "%") + 1
	if format.Value[verb] == 'v' || format.Value[verb] == 's' {
		r.Splice(format.Pos()+token.Pos(verb), format.Pos()+token.Pos(verb+1), "w")
	}
}
