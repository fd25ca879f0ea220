package agents

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the analyzer whose result is a *Package. It reads the code that
// src, made by source.New, provides.
func New(src *analysis.Analyzer) *analysis.Analyzer {
	importers := &importers{}
	return &analysis.Analyzer{
		Name:       "retryagents",
		Doc:        "find and describe agent loops and tool handlers",
		Requires:   []*analysis.Analyzer{src},
		ResultType: reflect.TypeFor[*Package](),
		FactTypes:  []analysis.Fact{(*summary)(nil)},
		Run: func(pass *analysis.Pass) (any, error) {
			code := pass.ResultOf[src].(*source.Package)
			if !code.Own || code.SSA == nil || !relevant(pass) {
				return &Package{}, nil
			}
			return newSurvey(pass, code, importers).describe(), nil
		},
	}
}

var topical = regexp.MustCompile(`Tool|TOOL|^tool|[fF]unctionCall|LLM|^llm|Agent$|Repeat|Repetit|LoopDetect|LoopGuard`)

// relevant reports whether a package names anything to do with agents, or calls a function that does part of their work.
func relevant(pass *analysis.Pass) bool {
	seen := map[types.Object]bool{nil: true}
	for _, objects := range []map[*ast.Ident]types.Object{pass.TypesInfo.Defs, pass.TypesInfo.Uses} {
		for _, obj := range objects {
			if seen[obj] {
				continue
			}
			seen[obj] = true
			fn, _ := obj.(*types.Func)
			var sum summary
			if topical.MatchString(obj.Name()) || listed(fn, asking) || fn != nil && pass.ImportObjectFact(fn, &sum) && sum.Traits&(asks|answers|flags) != 0 {
				return true
			}
		}
	}
	return false
}

// A survey is the work on one package.
type survey struct {
	pass      *analysis.Pass
	code      *source.Package
	importers *importers
	found     Package

	shapes    shapes
	methods   map[string][]*ssa.Function // by name
	flow      *flow
	summaries map[*ssa.Function]*summary
	events    map[*ssa.Function][]event
	active    []*ssa.Function                     // the functions that are being summarized, callers first
	rings     map[*ssa.Function][][]*ssa.Function // the chains of calls by which each comes back to itself
}

func newSurvey(pass *analysis.Pass, code *source.Package, importers *importers) *survey {
	s := &survey{
		pass: pass, code: code, importers: importers, shapes: shapes{},
		methods:   map[string][]*ssa.Function{},
		summaries: map[*ssa.Function]*summary{},
		events:    map[*ssa.Function][]event{},
		rings:     map[*ssa.Function][][]*ssa.Function{},
	}
	for _, fn := range code.Funcs {
		if fn.Signature.Recv() != nil {
			s.methods[fn.Name()] = append(s.methods[fn.Name()], fn)
		}
	}
	return s
}

func (s *survey) describe() *Package {
	s.traceCalls()
	s.each(func(fn *ssa.Function) { s.summarize(fn) })
	s.each(s.findRunners)
	s.findHandlers()
	s.each(func(fn *ssa.Function) {
		if obj := fn.Object(); obj != nil && obj.Exported() && *s.summarize(fn) != (summary{}) {
			s.pass.ExportObjectFact(obj, s.summarize(fn))
		}
	})
	slices.SortFunc(s.found.Loops, func(a, b *Loop) int { return cmp.Compare(a.Stmt.Pos(), b.Stmt.Pos()) })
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
			s.found.Faults = append(s.found.Faults, site.Fault{Pos: fn.Pos(), Func: symbol.Holder(fn), Cause: fmt.Sprint(cause)})
		}
	}()
	work()
}

// path returns the nodes that hold a span of the source, from the inside out.
func (s *survey) path(pos, end token.Pos) []ast.Node {
	for _, file := range s.code.Files {
		if file.FileStart <= pos && pos < file.FileEnd {
			nodes, _ := astutil.PathEnclosingInterval(file, pos, end)
			return nodes
		}
	}
	return nil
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
