package handler

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/stop"
	"github.com/retrylint/retrylint/internal/site"
)

// Stop returns the fixes that end a handler's runs after the failures that no run can cure.
// They cure a message that does not decode and, if hopeless is set, the errors of the handler's work.
func Stop(pass *analysis.Pass, pkg *site.Package, s *site.Site, hopeless bool) []edit.Proposal {
	proposals := stopRuns(pass, pkg, s, hopeless)
	if hopeless && s.Handler.Poison != nil {
		// The message alone is worth stopping on, where the rest is unsafe or out of reach.
		for _, p := range stopRuns(pass, pkg, s, false) {
			p.Aim.Partial = true
			proposals = append(proposals, p)
		}
	}
	return append(proposals, edit.Advise("After such a failure, %s", s.Handler.Queue.Remedy)...)
}

func stopRuns(pass *analysis.Pass, pkg *site.Package, s *site.Site, hopeless bool) []edit.Proposal {
	if s.Handler.Func == nil || s.Handler.Queue.Stop == "" {
		return nil
	}
	f := edit.New(pass, s.Handler.Func.Pos())
	if f == nil {
		return nil
	}
	r, index := &attempt.Retry{Fix: f, Site: s, Package: pkg}, classifier.New(pass, pkg)
	f.Aim = edit.Aim{Stops: stop.Hopeless(r, index)}
	if s.Handler.Queue.Broker {
		f.Doubt("a dead-letter route or a log keeps the messages that are dropped")
	}
	if poison := s.Handler.Poison; poison != nil {
		stopAfter(f, s, callIn(f, s, poison.Chain), nil)
	}
	if call := callIn(f, s, s.Attempt.Chain); hopeless && call != nil {
		var work ast.Node = call
		if !edit.Holds(s.Stmt, call.Pos()) {
			work = s.Stmt // it starts an activity
		}
		test := index.Test(r, index.Of(s, work))
		if test == nil {
			return nil
		}
		// A queue's runs are spread over hours, in which someone may mend a password or a route.
		if slices.ContainsFunc(s.Errors.Hopeless(), func(e site.Error) bool { return e.Failure.Status != 0 }) {
			f.Doubt("the work may be dropped after a status such as 401 or 404, which may be mended before the last run")
		}
		stopAfter(f, s, call, test)
	}
	return f.Done(stop.Title)
}

// callIn returns the call by which a chain leaves the handler's own function, or nil.
func callIn(f *edit.Fix, s *site.Site, chain []site.Step) *ast.CallExpr {
	for _, step := range chain {
		if edit.Holds(s.Handler.Func, step.Pos) && f.Func(step.Pos).Node == s.Handler.Func {
			return edit.Enclosing[*ast.CallExpr](f, step.Pos)
		}
	}
	return nil
}

// stopAfter ends the runs where the error of a call asks for another, if a test holds for it. A nil test always does.
// All that the handler does about the failure on the way there is still done.
func stopAfter(f *edit.Fix, s *site.Site, call *ast.CallExpr, test *classifier.Test) {
	if call == nil {
		f.Abandon()
		return
	}
	if ret, ok := f.Parent(call).(*ast.ReturnStmt); ok && test != nil && edit.IsError(f.TypeOf(call)) && f.Stands(ret) {
		err := "err"
		if f.Lookup(err, ret.Pos()) != nil {
			err = f.Name("runErr")
		}
		f.Before(ret, err+" := "+f.Text(call)+"\n"+edit.Block("if "+test.Stop(err, false),
			f.Return(ret.Pos(), final(f, s, err, ret.Pos()))))
		f.Replace(call, err)
		return
	}
	err, asking, failed := askingAfter(f, s, call)
	if asking == nil || test == nil && !failed {
		f.Abandon()
		return
	}
	ret, returns := asking.(*ast.ReturnStmt)
	switch {
	case returns && test == nil:
		last := ret.Results[len(ret.Results)-1]
		f.Replace(last, marked(f, s, last))
	case returns:
		last := ret.Results[len(ret.Results)-1]
		f.Before(ret, edit.Block("if "+test.Stop(err.Name(), failed), f.Return(ret.Pos(), marked(f, s, last))))
	case test == nil:
		f.Replace(asking, final(f, s, "", asking.Pos()))
	default:
		head := "if " + test.Stop(err.Name(), failed)
		f.Replace(asking, edit.Block(head, final(f, s, "", asking.Pos()))+" "+edit.Block("else", f.Text(asking)))
	}
}

// final returns the error, or the statement, that ends the runs.
func final(f *edit.Fix, s *site.Site, err string, pos token.Pos) string {
	code := expand(f, s, s.Handler.Queue.Stop, pos)
	if code == "" || strings.Count(code, "%w") > 1 && !f.GoAtLeast("go1.20") {
		f.Abandon()
	}
	return strings.ReplaceAll(code, "@err", err)
}

// marked is final for a returned error. One that is made on the spot takes a sentinel that stops into its own format.
func marked(f *edit.Fix, s *site.Site, err ast.Expr) string {
	sentinel, wraps := strings.CutPrefix(s.Handler.Queue.Stop, `$fmt.Errorf("%w: %w", @err, `)
	if call, ok := err.(*ast.CallExpr); ok && wraps && f.GoAtLeast("go1.20") && f.Calls(call, "fmt.Errorf") && f.SameLine(call.Pos(), call.End()) {
		if format, ok := call.Args[0].(*ast.BasicLit); ok && !strings.Contains(format.Value, "%[") && !call.Ellipsis.IsValid() {
			return f.Between(call.Pos(), format.End()-1) + ": %w" + f.Between(format.End()-1, call.Rparen) + ", " + f.Sprintf(sentinel)
		}
	}
	return final(f, s, f.Text(err), err.Pos())
}

// askingAfter returns the variable that gets a call's error, and the statement by which that asks for another run.
// It also reports whether the error is known not to be nil there.
func askingAfter(f *edit.Fix, s *site.Site, call *ast.CallExpr) (err *types.Var, asking ast.Stmt, failed bool) {
	assign, ok := f.Parent(call).(*ast.AssignStmt)
	if !ok {
		return nil, nil, false
	}
	if err = f.Var(assign.Lhs[len(assign.Lhs)-1]); err == nil || !edit.IsError(err.Type()) {
		return nil, nil, false
	}
	branch, inInit := f.Parent(assign).(*ast.IfStmt)
	_, after := f.Siblings(assign)
	if !inInit && len(after) > 0 {
		if asks(f, s, after[0], err) {
			return err, after[0], false
		}
		branch, _ = after[0].(*ast.IfStmt)
	}
	if branch == nil || f.NotNil(branch.Cond) != err {
		return nil, nil, false
	}
	for _, stmt := range branch.Body.List {
		if slices.ContainsFunc(f.Stores(err), func(store edit.Store) bool { return edit.Holds(stmt, store.Node.Pos()) }) {
			break
		}
		if asks(f, s, stmt, err) {
			return err, stmt, true
		}
	}
	return nil, nil, false
}

// asks reports whether a statement returns an error to a queue that goes by it, or does nothing but give the answer
// that asks again.
func asks(f *edit.Fix, s *site.Site, stmt ast.Stmt, err *types.Var) bool {
	var e ast.Expr
	switch stmt := stmt.(type) {
	case *ast.ReturnStmt:
		n := len(stmt.Results)
		return strings.Contains(s.Handler.Queue.Stop, "@err") && n > 0 && f.Uses(stmt.Results[n-1], err)
	case *ast.ExprStmt:
		e = stmt.X
	case *ast.AssignStmt:
		if f.Var(stmt.Lhs[0]) == nil {
			e = stmt.Rhs[0]
		}
	}
	call, ok := e.(*ast.CallExpr)
	return ok && !strings.Contains(s.Handler.Queue.Stop, "@err") && isAnswer(f, s, call)
}

func isAnswer(f *edit.Fix, s *site.Site, call *ast.CallExpr) bool {
	fn := f.Callee(call)
	return fn != nil && fn.Pkg() != nil && s.Library.Covers(fn.Pkg().Path()) &&
		slices.ContainsFunc(s.Handler.Queue.Answers, func(a catalog.Answer) bool {
			return a.Reply == catalog.Again &&
				slices.ContainsFunc(a.Names, func(name string) bool { return strings.HasSuffix(name, "."+fn.Name()) })
		})
}
