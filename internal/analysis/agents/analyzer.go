package agents

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the analyzer whose result is a *Package. It reads the code that src, made by source.New, provides.
//
// A server is put together above its handlers, and facts only travel up. So converted tells
// whether the settings say that a middleware there makes results of a package's Go errors.
func New(src *analysis.Analyzer, converted func(*analysis.Pass) bool) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "retryagents",
		Doc:        "find and describe agent loops and tool handlers",
		Requires:   []*analysis.Analyzer{src},
		ResultType: reflect.TypeFor[*Package](),
		FactTypes:  []analysis.Fact{(*summary)(nil), (*ownPackage)(nil)},
		Run: func(pass *analysis.Pass) (any, error) {
			code := pass.ResultOf[src].(*source.Package)
			if !code.Own {
				return &Package{}, nil
			}
			pass.ExportPackageFact(&ownPackage{})
			if code.SSA == nil || !relevant(pass, code.Files) {
				return &Package{Skipped: offTopic}, nil
			}
			return newSurvey(pass, code, converted(pass)).describe(), nil
		},
	}
}

var offTopic = site.Reason{
	ID: "agent.topic", Basis: site.ByName, Claim: "nothing that the package declares or uses is named for a model or a tool",
}

// An ownPackage is the fact that a package is the user's, so that a function of it without a summary has no traits.
type ownPackage struct{}

func (*ownPackage) AFact() {}

func (*ownPackage) String() string { return "own" }

// relevant reports whether some files name anything to do with agents, or call a function that does part of their work.
// Only the files that are read count, since some drivers add the tests to a package and others do not.
func relevant(pass *analysis.Pass, files []*ast.File) bool {
	seen := map[types.Object]bool{nil: true}
	for _, objects := range []map[*ast.Ident]types.Object{pass.TypesInfo.Defs, pass.TypesInfo.Uses} {
		for name, obj := range objects {
			if seen[obj] || len(files) < len(pass.Files) && fileAt(files, name.Pos()) == nil {
				continue
			}
			if seen[obj] = true; isTopical(pass, obj) {
				return true
			}
		}
	}
	return false
}

func isTopical(pass *analysis.Pass, obj types.Object) bool {
	if guesser.AgentTopic(obj.Name()).Fired() {
		return true
	}
	fn, ok := obj.(*types.Func)
	if !ok {
		return false
	}
	var sum summary
	return listed(fn, asking) || pass.ImportObjectFact(fn, &sum) && sum.Traits&(asks|answers|flags) != 0
}

// A survey is the work on one package.
type survey struct {
	pass      *analysis.Pass
	code      *source.Package
	converted bool // the settings say that a middleware makes results of the handlers' Go errors
	found     Package

	loopNotes, toolNotes journal

	shapes    shapes
	resolver  *ssautil.Resolver
	flow      *flow
	summaries map[*ssa.Function]*summary
	events    map[*ssa.Function][]event
	active    []*ssa.Function                     // the functions that are being summarized, callers first
	rings     map[*ssa.Function][][]*ssa.Function // the chains of calls by which each comes back to itself
}

func newSurvey(pass *analysis.Pass, code *source.Package, converted bool) *survey {
	return &survey{
		pass: pass, code: code, converted: converted, shapes: shapes{},
		loopNotes: journal{}, toolNotes: journal{},
		resolver:  ssautil.NewResolver(pass.Pkg),
		summaries: map[*ssa.Function]*summary{},
		events:    map[*ssa.Function][]event{},
		rings:     map[*ssa.Function][][]*ssa.Function{},
	}
}

func (s *survey) describe() *Package {
	s.traceCalls()
	s.summarizeAll()
	s.each(s.findRunners)
	s.findHandlers()
	s.each(func(fn *ssa.Function) {
		if obj := fn.Object(); obj != nil && obj.Exported() && *s.summarize(fn) != (summary{}) {
			s.pass.ExportObjectFact(obj, s.summarize(fn))
		}
	})
	slices.SortFunc(s.found.Loops, func(a, b *Loop) int { return cmp.Compare(a.Stmt.Pos(), b.Stmt.Pos()) })
	s.loopNotes.explain(s.found.LoopVerdicts)
	s.toolNotes.explain(s.found.HandlerVerdicts)
	return &s.found
}

// each does some work on every function.
func (s *survey) each(work func(*ssa.Function)) {
	for _, fn := range s.code.Funcs {
		s.guard(fn, func() { work(fn) })
	}
}

// guard confines a panic to the function that is being worked on.
func (s *survey) guard(fn *ssa.Function, work func()) {
	defer func() {
		cause := recover()
		if cause != nil && !slices.ContainsFunc(s.found.Faults, func(f site.Fault) bool { return f.Pos == fn.Pos() }) {
			fault := site.Fault{Pos: fn.Pos(), Func: ssautil.HolderName(fn), Cause: fmt.Sprint(cause)}
			s.found.Faults = append(s.found.Faults, fault)
		}
	}()
	work()
}

func fileAt(files []*ast.File, pos token.Pos) *ast.File {
	for _, file := range files {
		if file.FileStart <= pos && pos < file.FileEnd {
			return file
		}
	}
	return nil
}

// path returns the nodes that hold a span of the source, from the inside out.
func (s *survey) path(pos, end token.Pos) (nodes []ast.Node) {
	if file := fileAt(s.code.Files, pos); file != nil {
		nodes, _ = astutil.PathEnclosingInterval(file, pos, end)
	}
	return nodes
}

// callAt returns the call whose opening parenthesis is at pos, or nil.
func (s *survey) callAt(pos token.Pos) *ast.CallExpr {
	for _, n := range s.path(pos, pos+1) {
		if call, ok := n.(*ast.CallExpr); ok {
			return call
		}
	}
	return nil
}
