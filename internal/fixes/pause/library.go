package pause

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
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
		{"github.com/avast/retry-go", []string{"Do", "DoWithData", "New", "NewWithData"}, always, addArgument, "lib.MaxDelay(LIMIT)"},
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

// subject returns the function that a call names, or the type of a literal.
func (p *fixer) subject(n ast.Node) types.Object {
	switch n := n.(type) {
	case *ast.CallExpr:
		if fn := p.Callee(n); fn != nil && fn.Pkg() != nil {
			return fn
		}
	case *ast.CompositeLit:
		if named := ssautil.Named(p.TypeOf(n)); named != nil {
			return named.Obj()
		}
	}
	return nil
}

func (p *fixer) configureLibrary() bool {
	lib := p.Site.Library
	var replaced []ast.Node
	for _, use := range p.Origins(p.Call) {
		if obj := p.subject(use); obj != nil && lib != nil && lib.Covers(obj.Pkg().Path()) && p.applyIdiom(use.(ast.Expr), obj) {
			replaced = append(replaced, use)
		}
	}
	return p.lengthenSetting(replaced, func(c attempt.Choice) bool { return slices.Contains(c.Sets, catalog.Delay) }) || len(replaced) > 0
}

// configureHelper knows the delay of the user's own helper by its name, or as a duration argument that is no limit.
func (p *fixer) configureHelper() bool {
	return p.lengthenSetting(nil, func(c attempt.Choice) bool {
		named := c.Call == p.Call || p.Guess.PauseSetting(c.Name).Fired()
		return slices.Contains(c.Sets, catalog.Delay) || named && !p.Guess.OtherDuration(c.Name).Fired()
	})
}

// lengthenSetting gives the policy's first pause to the delay that is set to no time, or that a literal leaves out.
func (p *fixer) lengthenSetting(done []ast.Node, isDelay func(attempt.Choice) bool) bool {
	for _, c := range p.Choices(p.Call, p.Site.Library) {
		if c.Value == nil || !p.isDuration(c.Value) || !isDelay(c) {
			continue
		}
		if !p.tiny(c.Value) || slices.Contains(done, ast.Node(c.Call)) {
			return false
		}
		first := p.Duration(p.Package.Pace.First)
		if call, ok := p.Parent(c.Value).(*ast.CallExpr); ok && len(call.Args) > 1 {
			first = edit.AmongArguments(first)
		}
		p.Replace(c.Value, first)
		p.Retire("", c.Value)
		return true
	}
	for _, n := range p.Origins(p.Call) {
		literal, ok := n.(*ast.CompositeLit)
		if !ok || p.Site.Pause.Growth != catalog.NoPause {
			continue
		}
		for _, field := range p.Fields(literal) {
			c := attempt.Choice{Name: field.Name(), Sets: attempt.FieldSets(p.Site.Library, p.TypeOf(literal), field.Name())}
			if edit.IsNamed(field.Type(), "time", "Duration") && isDelay(c) {
				p.AddElement(literal, field.Name()+": "+p.Duration(p.Package.Pace.First))
				return true
			}
		}
	}
	return false
}

func (p *fixer) applyIdiom(use ast.Expr, obj types.Object) bool {
	i := slices.IndexFunc(idioms, func(way idiom) bool {
		return strings.HasPrefix(obj.Pkg().Path(), way.module) && slices.Contains(way.names, obj.Name()) && obj.Parent() != nil && way.when(p.Site) &&
			!slices.ContainsFunc(libraryName.FindAllStringSubmatch(way.code, -1), func(name []string) bool { return obj.Pkg().Scope().Lookup(name[1]) == nil })
	})
	if i < 0 || p.hasOwnDelay() || idioms[i].change == addArgument && strings.Contains(idioms[i].code, "LIMIT") && p.chooses(catalog.MaxDelay) {
		return false
	}
	// It panics on less than a millisecond, which Constant takes.
	if strings.Contains(idioms[i].code, "Subsecond") && !p.atLeastAMillisecond(use) {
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
			p.Insert(p.endOfChain(use).End(), rest)
		} else {
			p.replacePolicy(use, code)
		}
	}
	return true
}

// atLeastAMillisecond reports whether the first pause that firstOf gives for a use is known to be that long.
func (p *fixer) atLeastAMillisecond(use ast.Expr) bool {
	arg := use.(*ast.CallExpr).Args[0]
	length, known := p.constant(arg)
	return known && (p.tiny(arg) || time.Duration(length) >= time.Millisecond)
}

// endOfChain returns the last of the calls that go on setting up a builder, as each overrides those before it.
func (p *fixer) endOfChain(builder ast.Expr) ast.Expr {
	if method, ok := p.Parent(builder).(*ast.SelectorExpr); ok {
		if next, ok := p.Parent(method).(*ast.CallExpr); ok && types.Identical(p.TypeOf(next), p.TypeOf(builder)) {
			return p.endOfChain(next)
		}
	}
	return builder
}

func (p *fixer) chooses(setting catalog.Setting) bool {
	return slices.ContainsFunc(p.Choices(p.Call, p.Site.Library), func(c attempt.Choice) bool { return slices.Contains(c.Sets, setting) })
}

// hasOwnDelay reports whether a function of the user's computes the pause, which no option of the library may replace.
func (p *fixer) hasOwnDelay() bool {
	return slices.ContainsFunc(p.Choices(p.Call, p.Site.Library), func(c attempt.Choice) bool {
		name, _ := c.Value.(*ast.SelectorExpr)
		return slices.Contains(c.Sets, catalog.DelayFunc) && (name == nil || !p.Site.Library.Covers(p.Info.Uses[name.Sel].Pkg().Path()))
	})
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
