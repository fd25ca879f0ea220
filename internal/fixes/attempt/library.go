package attempt

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// member returns the name by which a library's entry knows what a call names, "Do" or "Retrier.Do", or "" if it is not the library's.
func (r *Retry) member(lib *catalog.Library, call *ast.CallExpr) string {
	fn := r.Callee(call)
	if fn == nil || lib == nil || lib.Retry == nil || fn.Pkg() == nil || !lib.Covers(fn.Pkg().Path()) {
		return ""
	}
	return ssautil.FuncName(fn)
}

func (r *Retry) runner() *catalog.Runner {
	if name := r.member(r.Site.Library, r.Call); name != "" {
		runners := r.Site.Library.Retry.Runners
		if i := slices.IndexFunc(runners, func(runner catalog.Runner) bool { return catalog.Match(runner.Names, name) }); i >= 0 {
			return &runners[i]
		}
	}
	return nil
}

// Protocol returns the way in which Op asks for another attempt.
func (r *Retry) Protocol() catalog.Protocol {
	if runner := r.runner(); runner != nil {
		return runner.Protocol
	}
	if r.Marker(catalog.MarkAgain) != nil {
		return catalog.OptIn
	}
	return catalog.AnyError
}

// Marker returns the library's marker of that kind, or nil.
func (r *Retry) Marker(mark catalog.Mark) *catalog.Marker {
	if lib := r.Site.Library; lib != nil && lib.Retry != nil {
		if i := slices.IndexFunc(lib.Retry.Markers, func(m catalog.Marker) bool { return m.Mark == mark }); i >= 0 {
			return &lib.Retry.Markers[i]
		}
	}
	return nil
}

func (r *Retry) markOf(call *ast.CallExpr) catalog.Mark {
	if name := r.member(r.Site.Library, call); name != "" {
		for _, marker := range r.Site.Library.Retry.Markers {
			if catalog.Match(marker.Names, name) {
				return marker.Mark
			}
		}
	}
	return ""
}

func (r *Retry) marks(call *ast.CallExpr) bool { return r.markOf(call) != "" }

// Function returns the function of that name in the library's packages, if one that the code uses has it.
func (r *Retry) Function(lib *catalog.Library, name string) *types.Func {
	packages := r.Pass.Pkg.Imports()
	if r.Call != nil {
		// The package may import two majors that share an entry.
		if callee := typeutil.Callee(r.Info, r.Call); callee != nil && callee.Pkg() != nil {
			packages = append([]*types.Package{callee.Pkg()}, packages...)
		}
	}
	for _, pkg := range packages {
		if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok && lib.Covers(pkg.Path()) {
			return fn
		}
	}
	return nil
}

// Mark returns err under one of the library's markers.
func (r *Retry) Mark(marker *catalog.Marker, err string) string {
	fn := r.Function(r.Site.Library, marker.Names[0])
	if fn == nil {
		r.Abandon()
		return ""
	}
	return r.Ref(fn) + "(" + err + ")"
}

// asksAgain reports whether a return statement of Op may lead to another attempt.
func (r *Retry) asksAgain(ret *ast.ReturnStmt) bool {
	if len(ret.Results) == 0 {
		return true
	}
	last := ret.Results[len(ret.Results)-1]
	switch r.Protocol() {
	case catalog.Condition:
		return r.Site.Kind == site.Dead && !r.isConst(ret.Results[0], true) || r.IsNil(last) && !r.isConst(ret.Results[0], true)
	case catalog.While:
		return !r.isConst(last, false) && !r.IsNil(ret.Results[0])
	}
	call, ok := last.(*ast.CallExpr)
	return !r.IsNil(last) && (!ok || r.markOf(call) != catalog.MarkStop)
}

func (r *Retry) isConst(e ast.Expr, want bool) bool {
	value := r.Info.Types[e].Value
	return value != nil && value.Kind() == constant.Bool && constant.BoolVal(value) == want
}

// Returned returns the error that Op is about to return at a point, without its marker, or else the fallback.
func (a *Attempt) Returned(p Point, fallback string) string {
	ret, ok := p.Next.(*ast.ReturnStmt)
	if !ok || len(ret.Results) == 0 {
		return fallback
	}
	call, ok := ret.Results[len(ret.Results)-1].(*ast.CallExpr)
	if ok && a.marks(call) && len(call.Args) == 1 {
		call, ok = call.Args[0].(*ast.CallExpr)
	}
	simple := ok && MakesError(a.Info, call) && !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return edit.IsError(a.TypeOf(arg)) && a.Var(arg) == nil
	})
	if simple && a.SameLine(call.Pos(), call.End()) {
		return a.Text(call)
	}
	return fallback
}

// Stop returns the statements by which Op ends the retry at a point, with the given error.
func (a *Attempt) Stop(p Point, err string) string {
	switch stop, halt := a.Marker(catalog.MarkStop), a.Marker(catalog.MarkBreak); {
	case halt != nil:
		typeName, method, _ := strings.Cut(halt.Names[0], ".")
		return a.Param(a.Op, "r", func(t types.Type) bool { return ssautil.Named(t) != nil && ssautil.Named(t).Obj().Name() == typeName }) + "." + method + "()"
	case stop != nil && a.ReturnsError(p.Pos):
		return a.Return(p.Pos, a.Mark(stop, err))
	case stop != nil:
		return "return " + a.Mark(stop, err)
	case a.Protocol() == catalog.While:
		return "return " + err + ", false"
	case a.Protocol() != catalog.AnyError:
		return a.Return(p.Pos, err)
	}
	if stop := a.ownStop(); stop != nil {
		return a.Return(p.Pos, a.Ref(stop)+"("+err+")")
	}
	a.Abandon()
	return ""
}

// ownStop returns the function by which the user's own helper lets an operation mark an error as final.
func (r *Retry) ownStop() *types.Func {
	helper := typeutil.Callee(r.Info, r.Call)
	if helper == nil || helper.Pkg() == nil {
		return nil
	}
	for _, name := range helper.Pkg().Scope().Names() {
		fn, ok := helper.Pkg().Scope().Lookup(name).(*types.Func)
		if ok && r.Guess.MarksFinal(name).Fired() && fn.Signature().Params().Len() == 1 && lastIsError(fn.Signature().Params()) && lastIsError(fn.Signature().Results()) {
			return fn
		}
	}
	return nil
}

// Param returns the name of a literal's parameter of some type, giving it one if it has none.
func (r *Retry) Param(literal *ast.FuncLit, name string, wanted func(types.Type) bool) string {
	fields := literal.Type.Params.List
	i := slices.IndexFunc(fields, func(field *ast.Field) bool { return wanted(r.TypeOf(field.Type)) })
	if i < 0 {
		r.Abandon()
		return ""
	}
	if names := fields[i].Names; len(names) > 0 && names[0].Name != "_" {
		return names[0].Name
	}
	for n := range ast.Preorder(literal) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			name = r.Name(name)
		}
	}
	if len(fields[i].Names) > 0 {
		r.Replace(fields[i].Names[0], name)
		return name
	}
	for j, field := range fields {
		if j == i {
			r.Insert(field.Pos(), name+" ")
		} else {
			r.Insert(field.Pos(), "_ ")
		}
	}
	return name
}

// Marks reports whether Op uses any of the library's markers.
func (r *Retry) Marks() bool {
	return slices.ContainsFunc(slices.Collect(edit.Within[*ast.CallExpr](r.Op)), r.marks)
}

// Constructs reports whether a call is that of one of a library's own functions.
func (r *Retry) Constructs(lib *catalog.Library, call *ast.CallExpr) bool {
	return r.member(lib, call) != ""
}
