package run

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/why"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/suite"
)

// An Explanation is all that retrylint has made of one file.
type Explanation struct {
	Subjects []Subject      // in source order
	Heads    []finding.Span // of the declared functions, from their comments to their bodies
}

// A Subject is a candidate, or the place of a finding that is about none.
type Subject struct {
	why.Subject
	Site *Site // nil if it is none
	Head int   // the index in Heads of its function, or -1

	// Unsettled is set if what the module wires in may change the verdicts. See [Subject.Settle].
	Unsettled bool
}

// Explain analyzes the package that holds a file. It returns nil if no package that compiles holds it.
func Explain(program *load.Program, s *suite.Suite, isFile func(name string) bool) (*Explanation, error) {
	for _, pkg := range program.Roots {
		i := slices.IndexFunc(pkg.Syntax, func(file *ast.File) bool { return isFile(pkg.Fset.PositionFor(file.Package, false).Filename) })
		if i < 0 || pkg.IllTyped {
			continue
		}
		graph, err := checker.Analyze([]*analysis.Analyzer{s.Model, s.Explainer()}, []*packages.Package{pkg}, nil)
		if err != nil {
			return nil, err
		}
		for action := range graph.All() {
			if action.Err != nil {
				return nil, action.Err
			}
		}
		x := &explainer{pkg: pkg, file: pkg.Syntax[i]}
		return x.explain(graph.Roots[0].Result.(*site.Package), graph.Roots[1].Result.([]suite.Verdict)), nil
	}
	return nil, nil
}

type explainer struct {
	pkg  *packages.Package
	file *ast.File
	Explanation
	funcs []*ast.FuncDecl
}

func (x *explainer) explain(described *site.Package, verdicts []suite.Verdict) *Explanation {
	for _, decl := range x.file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
			start := fn.Pos()
			if fn.Doc != nil {
				start = fn.Doc.Pos()
			}
			x.funcs, x.Heads = append(x.funcs, fn), append(x.Heads, x.span(start, fn.Body.Lbrace))
		}
	}
	bySite, seen := map[*site.Site]int{}, map[ast.Node]bool{}
	for _, c := range described.Candidates {
		if x.holds(c.Stmt.Pos()) {
			bySite[c.Site], seen[c.Stmt] = len(x.Subjects), true
			x.addCandidate(c)
			x.Subjects[len(x.Subjects)-1].Unsettled = slices.Contains(described.Unsettled, c.Stmt.Pos())
		}
	}
	for n := range ast.Preorder(x.file) {
		if isLoop(n) && !seen[n] {
			x.add(n.Pos(), n.End(), "loop").Rejection.Reason = x.unstudied(n)
		}
	}
	for _, v := range verdicts {
		verdict := why.Verdict{Rule: v.Rule, Level: v.Category, Message: v.Message, Silence: x.reason(v.Silence)}
		if i, ok := bySite[v.Site]; ok && v.Site != nil {
			x.Subjects[i].Verdicts = append(x.Subjects[i].Verdicts, verdict)
		} else if v.Code != nil && x.holds(v.Pos) {
			x.addAgentVerdict(v, verdict)
		} else if x.holds(v.Pos) {
			x.add(v.Pos, max(v.Pos, v.End), "code").Verdicts = []why.Verdict{verdict}
		}
	}
	slices.SortStableFunc(x.Subjects, func(a, b Subject) int { return finding.ComparePositions(a.Start, b.Start) })
	return &x.Explanation
}

func (x *explainer) addCandidate(c site.Candidate) {
	what := "loop"
	if call, ok := c.Stmt.(*ast.CallExpr); ok {
		what = "call of " + types.ExprString(call.Fun)
	}
	s := x.add(c.Stmt.Pos(), c.Stmt.End(), what)
	s.Func, s.Rejection = c.Func, x.reason(c.Rejection)
	for _, note := range c.Notes {
		s.Notes = append(s.Notes, x.reason(note))
	}
	if c.Site == nil {
		return
	}
	s.Site = &Site{Site: c.Site, Span: s.Span, Package: x.pkg.PkgPath}
	for _, step := range c.Site.Attempt.Chain {
		s.Followed = append(s.Followed, why.Step{Name: step.Name, At: x.position(step.Pos)})
	}
}

// addAgentVerdict adds a verdict to the subject that is its code, or else to a new one.
// That a retry is no agent loop goes without saying.
func (x *explainer) addAgentVerdict(v suite.Verdict, verdict why.Verdict) {
	span := x.span(v.Code.Pos(), v.Code.End())
	i := slices.IndexFunc(x.Subjects, func(s Subject) bool { return s.Span == span })
	if i < 0 {
		i = len(x.Subjects)
		x.add(v.Code.Pos(), v.Code.End(), map[string]string{"agentloop": "agent code", "toolerror": "tool handler"}[v.Rule])
	}
	s := &x.Subjects[i]
	if s.Site != nil && (v.Silence.ID == "agent.topic" || v.Silence.ID == "agent.no-question") {
		return
	}
	s.Verdicts = append(s.Verdicts, verdict)
	for _, guess := range v.Guesses {
		s.Notes = append(s.Notes, x.reason(guess))
	}
}

// unstudied returns why a loop is no candidate.
func (x *explainer) unstudied(loop ast.Node) site.Reason {
	if over, ok := loop.(*ast.RangeStmt); ok {
		if _, isFunc := x.pkg.TypesInfo.TypeOf(over.X).Underlying().(*types.Signature); isFunc {
			return site.Reason{ID: site.Infallible, Basis: site.ByFlow, Claim: "no call in it can fail"}
		}
	}
	return site.Reason{ID: "loop.no-cycle", Basis: site.ByFlow, Claim: "no path through its body comes back to its start"}
}

func isLoop(n ast.Node) bool {
	switch n.(type) {
	case *ast.ForStmt, *ast.RangeStmt:
		return true
	}
	return false
}

func (x *explainer) add(pos, end token.Pos, what string) *Subject {
	s := Subject{Subject: why.Subject{Span: x.span(pos, end), What: what, Func: "package " + x.pkg.Name}}
	if s.Head = slices.IndexFunc(x.funcs, func(fn *ast.FuncDecl) bool { return fn.Pos() <= pos && pos < fn.End() }); s.Head >= 0 {
		s.Func = x.funcs[s.Head].Name.Name
	}
	x.Subjects = append(x.Subjects, s)
	return &x.Subjects[len(x.Subjects)-1]
}

func (x *explainer) holds(pos token.Pos) bool {
	return x.file.FileStart <= pos && pos <= x.file.FileEnd
}

// position takes no notice of //line directives, as the user names a line of the file itself.
func (x *explainer) position(pos token.Pos) token.Position { return x.pkg.Fset.PositionFor(pos, false) }

func (x *explainer) span(pos, end token.Pos) finding.Span {
	return finding.Span{Start: x.position(pos), End: x.position(end)}
}

func (x *explainer) reason(r site.Reason) why.Reason {
	return why.Reason{Reason: r, At: x.position(r.Pos)}
}

// At returns the subjects that a line stands for: those that start on it, else those of the function
// whose head it is, else the innermost one around it.
func (e *Explanation) At(line int) []Subject {
	within := func(s finding.Span) bool { return s.Start.Line <= line && line <= s.End.Line }
	only := func(test func(Subject) bool) []Subject {
		return slices.DeleteFunc(slices.Clone(e.Subjects), func(s Subject) bool { return !test(s) })
	}
	if starting := only(func(s Subject) bool { return s.Start.Line == line }); len(starting) > 0 {
		return starting
	}
	if head := slices.IndexFunc(e.Heads, within); head >= 0 {
		return only(func(s Subject) bool { return s.Head == head })
	}
	// A loop in which nothing can fail says less of a line than a retry around it does.
	around := only(func(s Subject) bool { return within(s.Span) })
	for _, s := range slices.Backward(around) {
		if s.Rejection.ID != site.Infallible {
			return []Subject{s}
		}
	}
	return around[max(len(around)-1, 0):]
}

// Nearest returns up to n candidates in which something can fail, the nearest to a line first.
func (e *Explanation) Nearest(line, n int) (nearest []why.Subject) {
	for _, s := range e.Subjects {
		if s.Rejection.ID != site.Infallible {
			nearest = append(nearest, s.Subject)
		}
	}
	distance := func(s why.Subject) int { return max(s.Start.Line-line, line-s.End.Line) }
	slices.SortStableFunc(nearest, func(a, b why.Subject) int { return distance(a) - distance(b) })
	return nearest[:min(n, len(nearest))]
}
