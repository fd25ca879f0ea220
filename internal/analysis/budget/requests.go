package budget

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/mod/module"
	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// isHandler reports whether a function serves one request of an HTTP or gRPC server.
func isHandler(fn *ssa.Function) bool {
	for param := range fn.Signature.Params().Variables() {
		if t := ssautil.Named(param.Type()); t != nil && t.Obj().Pkg() != nil {
			path, _, _ := module.SplitPathVersion(t.Obj().Pkg().Path())
			if slices.Contains(catalog.Budget().Requests, path+"."+t.Obj().Name()) {
				return true
			}
		}
	}
	return fn.Signature.Recv() != nil && isRPC(ssautil.Named(fn.Signature.Recv().Type()), fn.Name())
}

// isRPC reports whether a method overrides one of the UnimplementedXServer that generated gRPC code has its servers embed.
func isRPC(server *types.Named, method string) bool {
	if server == nil {
		return false
	}
	fields, ok := server.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(fields.Fields()), func(field *types.Var) bool {
		if !field.Embedded() || !guesser.RPCServer(field.Name()).Fired() {
			return false
		}
		overridden, _, _ := types.LookupFieldOrMethod(field.Type(), true, nil, method)
		return overridden != nil
	})
}

// leastSteps is what every agent loop allows: it asks again with the results of its tools.
const leastSteps = 2

// steps returns a number of steps that an agent loop is sure to allow.
func steps(info *types.Info, loop *agents.Loop) int {
	if !loop.Limited {
		return maxRetries
	}
	number := func(expr ast.Expr) (int, bool) {
		value := info.Types[expr].Value
		if value == nil || value.Kind() != constant.Int {
			return 0, false
		}
		n, _ := constant.Int64Val(value)
		return int(min(n, maxRetries)), true
	}
	switch stmt := loop.Stmt.(type) {
	case *ast.RangeStmt:
		if n, ok := number(stmt.X); ok {
			return n
		}
	case *ast.ForStmt:
		start, assigns := stmt.Init.(*ast.AssignStmt)
		test, compares := stmt.Cond.(*ast.BinaryExpr)
		if _, counts := stmt.Post.(*ast.IncDecStmt); !assigns || !compares || !counts {
			break
		}
		from, knownStart := number(start.Rhs[0])
		if to, knownEnd := number(test.Y); knownStart && knownEnd && test.Op == token.LSS {
			return to - from
		} else if knownStart && knownEnd && test.Op == token.LEQ {
			return to - from + 1
		}
	}
	return leastSteps
}
