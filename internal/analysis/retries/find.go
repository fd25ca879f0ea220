package retries

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/site"
)

// A finder finds the sites of one package.
type finder struct {
	pass    *analysis.Pass
	src     *source.Package
	unit    *ir.Unit
	origins map[*ir.Func]ir.Origin
	engine  *trial.Engine
	found   map[retry]*trial.Observation // nil for a candidate that is no site
	result  *site.Package
}

type retry struct {
	fn *ir.Func
	ir.Point
}

// contain runs work, and turns a panic into a fault of one function.
func (f *finder) contain(pos token.Pos, name string, work func()) (ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			f.result.Faults = append(f.result.Faults, site.Fault{Pos: pos, Func: name, Cause: fmt.Sprint(cause)})
		}
	}()
	work()
	return true
}

func (f *finder) findAll() {
	for _, fn := range f.unit.CalleesFirst() {
		if origin, ok := f.origins[fn]; ok {
			f.contain(origin.Syntax.Pos(), topLevelName(fn), func() { f.findIn(fn, origin) })
		}
	}
	settleHelpers(f.result.Sites, f.found)
}

// topLevelName returns the name of the top-level declaration that holds a function.
func topLevelName(fn *ir.Func) string {
	name, _, _ := strings.Cut(fn.Name, "$")
	name, _, _ = strings.Cut(name, "#")
	return name
}

func (f *finder) findIn(fn *ir.Func, origin ir.Origin) {
	for _, candidate := range f.engine.Candidates(fn) {
		found := f.study(fn, candidate)
		if found == nil {
			continue
		}
		retry := candidate
		retry.Open, retry.Polls = openLevels(found), found.Site == nil
		if s := found.Site; s != nil {
			if !tellsMore(found, f.helperOf(found)) || !f.record(found, fn, origin, candidate) || s.Kind == site.Dead {
				continue
			}
			retry.Contention = s.Kind == site.Contention
		}
		fn.Retries = append(fn.Retries, retry)
	}
	if f.engine.GaveUp(fn) {
		f.result.Unfinished = append(f.result.Unfinished, site.Unfinished{Pos: origin.Syntax.Pos(), Func: topLevelName(fn)})
	}
	if f.src.Own {
		f.findDeadLoops(fn, origin)
		f.findSharedKeys(fn)
	}
}

// record ties a site to its syntax and adds it to the result. It reports false if it has no syntax.
func (f *finder) record(found *trial.Observation, fn *ir.Func, origin ir.Origin, candidate ir.Retry) bool {
	s := found.Site
	if s.Func, s.Stmt = topLevelName(fn), f.statement(fn, origin, candidate); s.Stmt == nil {
		return false
	}
	if _, labelled := s.Stmt.(*ast.LabeledStmt); labelled {
		s.Form = site.Goto
	}
	if s.Form == site.Helper && s.Exhaustion.Loss == site.NoCause && candidate.Loop == 0 && !fn.Uses(fn.Instr(candidate.Point).Dst) {
		s.Exhaustion.Loss = "" // nobody reads the error that lacks its cause
	}
	if found.Costly != "" {
		f.result.Unfinished = append(f.result.Unfinished, site.Unfinished{Pos: s.Stmt.Pos(), Func: s.Func, Callee: found.Costly})
	}
	s.Attempt.Call = f.callAt(found.Call)
	f.result.Sites = append(f.result.Sites, s)
	return true
}

func (f *finder) findSharedKeys(fn *ir.Func) {
	for _, key := range f.engine.SharedKeys(fn) {
		if key.Func = topLevelName(fn); key.In != nil && f.origins[key.In].Loops[key.Loop-1] != nil {
			key.SharedKey.Loop = f.origins[key.In].Loops[key.Loop-1].Pos()
		}
		if !slices.ContainsFunc(f.result.SharedKeys, func(known site.SharedKey) bool { return known.Set == key.Set }) {
			f.result.SharedKeys = append(f.result.SharedKeys, key.SharedKey)
		}
	}
}

func (f *finder) study(fn *ir.Func, candidate ir.Retry) *trial.Observation {
	key := retry{fn, candidate.Point}
	if _, done := f.found[key]; !done {
		f.found[key] = nil
		found := f.engine.Study(fn, candidate)
		if helper := f.helperOf(found); helper != nil && found.Site != nil {
			if found.Site.Helper = helper.Site; !helper.OpenOperation {
				// A caller that only gives settings has no say in what becomes of the cause.
				found.Site.Exhaustion.Loss = helper.Site.Exhaustion.Loss
			}
		}
		f.found[key] = found
	}
	return f.found[key]
}

// helperOf returns what the helper that a site calls says of the retry by itself, or nil.
func (f *finder) helperOf(found *trial.Observation) *trial.Observation {
	if found == nil || found.Helper == nil {
		return nil
	}
	return f.study(found.Helper, found.Via)
}

func (f *finder) statement(fn *ir.Func, origin ir.Origin, candidate ir.Retry) ast.Node {
	if candidate.Loop != 0 {
		if stmt := origin.Loops[candidate.Loop-1]; stmt != nil {
			return unlabelled(stmt)
		}
		return nil
	}
	in := fn.Instr(candidate.Point)
	if in.Callee == 0 {
		if body := f.engine.YieldOf(fn, in.Args[len(in.Args)-1]); body != nil {
			return f.origins[body].Syntax
		}
	}
	if call := f.callAt(in.Pos()); call != nil {
		return call
	}
	return nil
}

// unlabelled returns the loop under a label, which is then the better place for a finding.
func unlabelled(stmt ast.Stmt) ast.Stmt {
	if label, ok := stmt.(*ast.LabeledStmt); ok {
		if loop, ok := label.Stmt.(*ast.ForStmt); ok && loop.Init == nil && loop.Cond == nil {
			return loop
		}
	}
	return stmt
}

// callAt returns the call whose opening parenthesis is at pos, or nil.
func (f *finder) callAt(pos token.Pos) (found *ast.CallExpr) {
	for _, file := range f.src.Files {
		ast.Inspect(file, func(n ast.Node) bool {
			if call, ok := n.(*ast.CallExpr); ok && call.Lparen == pos {
				found = call
			}
			return found == nil && n != nil && n.Pos() <= pos && pos < n.End()
		})
	}
	return found
}
