package pausefix

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// An idiom is how one library is told to grow, vary or cap its pause.
type idiom struct {
	module string   // a prefix of the import path
	names  []string // the functions and types whose use it changes
	when   func(*site.Site) bool
	change change
	// In code, "lib." names the library, FIRST and LIMIT are durations, and SELF is the use itself.
	// The first idiom whose names the library's version has is the one that counts.
	code string
}

type change int

const (
	replaceUse change = iota
	dropArgument
	addArgument
)

func flat(s *site.Site) bool {
	return s.Pause.Growth == catalog.Constant || s.Pause.Growth == catalog.NoPause
}
func lockstep(s *site.Site) bool { return s.Pause.NoJitter }
func uncapped(s *site.Site) bool { return s.Pause.Cap == 0 }
func always(*site.Site) bool     { return true }

// bounded holds where the time limit of cenkalti's exponential policy adds no new way to give up.
func bounded(s *site.Site) bool { return s.Bound.Limit == site.Count || s.Bound.Limit == site.Deadline }

var (
	flatPolicies = []string{"NewConstantBackOff", "ZeroBackOff"}
	idioms       = []idiom{
		{"github.com/cenkalti/backoff", flatPolicies, bounded, replaceUse, "lib.NewExponentialBackOff(lib.WithInitialInterval(FIRST))"},
		{"github.com/cenkalti/backoff", flatPolicies, always, replaceUse, "lib.NewExponentialBackOff(lib.WithInitialInterval(FIRST), lib.WithMaxElapsedTime(0))"},
		{"github.com/cenkalti/backoff", flatPolicies, bounded, replaceUse, "lib.NewExponentialBackOff()"},
		{"github.com/avast/retry-go", []string{"DelayType"}, lockstep, dropArgument, ""},
		{"github.com/avast/retry-go", []string{"Do", "DoWithData", "New", "NewWithData"}, uncapped, addArgument, "lib.MaxDelay(LIMIT)"},
		{"github.com/sethvargo/go-retry", []string{"NewConstant", "NewExponential"}, lockstep, replaceUse, "lib.WithCappedDuration(LIMIT, lib.WithJitterPercent(25, lib.NewExponential(FIRST)))"},
		{"github.com/sethvargo/go-retry", []string{"NewConstant", "NewExponential"}, always, replaceUse, "lib.WithCappedDuration(LIMIT, lib.NewExponential(FIRST))"},
		{"github.com/buildkite/roko", []string{"Constant"}, bounded, replaceUse, "lib.ExponentialSubsecond(FIRST)"},
		{"github.com/buildkite/roko", []string{"NewRetrier"}, lockstep, addArgument, "lib.WithJitter()"},
		{"github.com/failsafe-go/failsafe-go", []string{"NewBuilder"}, flat, replaceUse, "SELF.WithBackoff(FIRST, LIMIT).WithJitterFactor(0.25)"},
	}
	libraryName = regexp.MustCompile(`lib\.(\w+)`)
)

// configure gives a pause to a library or helper that its caller has left without one.
func (p *fixer) configure() bool {
	switch p.Site.Form {
	case site.Library, site.Client:
		return p.configureLibrary()
	case site.Helper:
		return p.configureHelper()
	}
	return false
}

// settings returns the calls and literals in this declaration that set up the site, the site's own call included.
func (p *fixer) settings() []ast.Expr {
	var found []ast.Expr
	var visit func(ast.Node)
	visit = func(root ast.Node) {
		for e := range edit.Within[ast.Expr](root) {
			switch e.(type) {
			case *ast.CallExpr, *ast.CompositeLit:
				if !slices.Contains(found, e) {
					found = append(found, e)
				}
			case *ast.Ident:
				if def, ok := p.Definition(e); ok && def.Value != nil && def.Value != ast.Expr(p.Op) {
					visit(def.Value)
				}
			}
		}
	}
	visit(p.Site.Stmt)
	return found
}

// subject returns the function that a call names, or the type of a literal.
func (p *fixer) subject(e ast.Expr) types.Object {
	if call, ok := e.(*ast.CallExpr); ok {
		if fn := p.callee(call); fn != nil && fn.Pkg() != nil {
			return fn
		}
	} else if named := edit.Named(p.Pass.TypesInfo.TypeOf(e)); named != nil {
		return named.Obj()
	}
	return nil
}

func (p *fixer) configureLibrary() (changed bool) {
	for _, use := range p.settings() {
		if obj := p.subject(use); obj != nil && p.Site.Library != nil && p.Site.Library.Covers(obj.Pkg().Path()) {
			changed = p.applyIdiom(use, obj) || p.lengthenSetting(use, obj) || changed
		}
	}
	return changed
}

func (p *fixer) applyIdiom(use ast.Expr, obj types.Object) bool {
	i := slices.IndexFunc(idioms, func(way idiom) bool {
		return strings.HasPrefix(obj.Pkg().Path(), way.module) && slices.Contains(way.names, obj.Name()) && obj.Parent() != nil && way.when(p.Site) &&
			!slices.ContainsFunc(libraryName.FindAllStringSubmatch(way.code, -1), func(name []string) bool { return obj.Pkg().Scope().Lookup(name[1]) == nil })
	})
	if i < 0 {
		return false
	}
	code := strings.NewReplacer("lib.", p.Qualifier(obj.Pkg()), "FIRST", p.firstOf(use), "LIMIT", p.Duration(p.limit(p.first()))).Replace(idioms[i].code)
	switch idioms[i].change {
	case addArgument:
		p.AddArg(use.(*ast.CallExpr), code)
	case dropArgument:
		p.dropArgument(use)
	case replaceUse:
		if address, ok := p.Parent(use).(*ast.UnaryExpr); ok {
			use = address
		}
		if rest, chained := strings.CutPrefix(code, "SELF"); chained {
			p.Insert(use.End(), rest)
		} else {
			p.replacePolicy(use, code)
		}
	}
	return true
}

// firstOf returns the duration that a use is given, unless that is no pause.
func (p *fixer) firstOf(use ast.Expr) string {
	if call, ok := use.(*ast.CallExpr); ok && len(call.Args) == 1 && p.isDuration(call.Args[0]) && !p.tiny(call.Args[0]) {
		return p.Text(call.Args[0])
	}
	return p.Duration(p.first())
}

// replacePolicy changes the type of a value, which is safe only if it is passed on and nothing else.
func (p *fixer) replacePolicy(use ast.Expr, code string) {
	uses := []ast.Expr{use}
	if assign, ok := p.Parent(use).(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
		uses = nil
		for _, id := range p.References(p.Var(assign.Lhs[0])) {
			uses = append(uses, id)
		}
	}
	for _, e := range uses {
		if _, passed := p.Parent(e).(*ast.CallExpr); !passed {
			p.Abandon()
		}
	}
	p.Replace(use, code)
	p.Retire(code, use)
}

func (p *fixer) dropArgument(arg ast.Expr) {
	call, ok := p.Parent(arg).(*ast.CallExpr)
	if !ok || slices.Index(call.Args, arg) < 1 {
		p.Abandon()
		return
	}
	p.Splice(call.Args[slices.Index(call.Args, arg)-1].End(), arg.End(), "")
}

// lengthenSetting mends an argument or a field that the catalog knows as the delay, if it is no pause.
func (p *fixer) lengthenSetting(use ast.Expr, obj types.Object) bool {
	retry := p.Site.Library.Retry
	if literal, ok := use.(*ast.CompositeLit); ok {
		return p.lengthenField(literal, func(field string) bool {
			return slices.ContainsFunc(retry.Fields, func(o catalog.Option) bool {
				return o.Sets[catalog.Delay] == "$1" && o.Zero == "" && catalog.Match(o.Names, obj.Name()+"."+field)
			})
		})
	}
	options := slices.Clone(retry.Options)
	for _, runner := range retry.Runners {
		options = append(options, runner.Option)
	}
	for _, o := range options {
		n, ok := strings.CutPrefix(o.Sets[catalog.Delay], "$")
		if args := use.(*ast.CallExpr).Args; ok && catalog.Match(o.Names, memberName(obj.(*types.Func))) && int(n[0]-'1') < len(args) {
			return p.lengthen(args[n[0]-'1'])
		}
	}
	return false
}

func memberName(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil && edit.Named(recv.Type()) != nil {
		return edit.Named(recv.Type()).Obj().Name() + "." + fn.Name()
	}
	return fn.Name()
}

func (p *fixer) lengthen(delay ast.Expr) bool {
	if !p.tiny(delay) {
		return false
	}
	p.Replace(delay, p.Duration(p.pkg.Pace.First))
	p.Retire("", delay)
	return true
}

// lengthenField sets the first duration field that isDelay accepts, if the literal leaves it out or makes it no pause.
func (p *fixer) lengthenField(literal *ast.CompositeLit, isDelay func(field string) bool) bool {
	fields, ok := p.Pass.TypesInfo.TypeOf(literal).Underlying().(*types.Struct)
	if !ok {
		return false
	}
	for field := range fields.Fields() {
		if !edit.IsNamed(field.Type(), "time", "Duration") || !isDelay(field.Name()) || !field.Exported() && field.Pkg() != p.Pass.Pkg {
			continue
		}
		value, keyed := edit.Element(literal, field.Name())
		if value != nil {
			return p.lengthen(value)
		}
		if keyed {
			p.AddElement(literal, field.Name()+": "+p.Duration(p.pkg.Pace.First))
		}
		return keyed
	}
	return false
}

// configureHelper knows the delay of the user's own helper by its name.
func (p *fixer) configureHelper() bool {
	isDelay := func(name string) bool {
		return (p.pkg.Catalog.Words().Pauses.In(name) || catalog.List{"interval", "base", "initial"}.In(name)) && !catalog.List{"max*", "cap", "limit"}.In(name)
	}
	for _, use := range p.settings() {
		if literal, ok := use.(*ast.CompositeLit); ok && p.lengthenField(literal, isDelay) {
			return true
		}
		if call, ok := use.(*ast.CallExpr); ok && p.callee(call) != nil {
			params := p.callee(call).Signature().Params()
			for i, arg := range call.Args[:min(len(call.Args), params.Len())] {
				if (isDelay(params.At(i).Name()) || isDelay(p.callee(call).Name())) && p.lengthen(arg) {
					return true
				}
			}
		}
	}
	return false
}
