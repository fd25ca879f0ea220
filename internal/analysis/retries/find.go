package retries

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/sim/sharedkey"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// A finder finds the sites of one package.
type finder struct {
	pass    *analysis.Pass
	src     *source.Package
	unit    *ir.Unit
	origins map[*ir.Func]ir.Origin
	engine  *study.Engine
	found   map[retry]*study.Observation
	result  *site.Package
	marked  map[string][]marked // by the name of the method; nil until it is needed

	unedited *ir.Unit                   // under a focus: the package as it was
	entered  map[string]map[string]bool // the functions that were run for each, by name

	wiring map[*study.Observation]study.Wiring
	place  func(ir.Offset) token.Pos // nil unless the unit is that of an import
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
		if origin, ok := f.origins[fn]; ok && !f.recall(fn) {
			f.watch(f.engine, fn)
			f.contain(origin.Syntax.Pos(), topLevelName(fn), func() { f.findIn(fn, origin) })
		}
	}
	settleHelpers(f.result.Sites, f.found)
	if f.src.Own {
		if f.wiringMatters() {
			f.contain(f.src.Files[0].Package, "package "+f.pass.Pkg.Name(), func() { f.rewire(f.engine.Code) })
		}
		f.result.Entered = f.enteredByPosition()
	}
}

func (f *finder) findIn(fn *ir.Func, origin ir.Origin) {
	f.findRetries(fn, origin)
	if f.engine.GaveUp(fn) {
		f.result.Unfinished = append(f.result.Unfinished, site.Unfinished{Pos: origin.Syntax.Pos(), Func: topLevelName(fn)})
	}
	if f.src.Own {
		f.findHandlers(fn, origin)
		f.findDeadLoops(fn, origin)
		f.findSharedKeys(fn)
		f.noteNeeds(fn)
	}
}

func (f *finder) findRetries(fn *ir.Func, origin ir.Origin) {
	for _, candidate := range f.engine.Candidates(fn) {
		found := candidate.Screened
		if found == nil {
			found = f.study(fn, candidate.Retry)
		}
		outcome := f.conclude(found, fn, origin, candidate.Retry)
		if candidate.Handed && found.Site == nil {
			fn.Needs = union(fn.Needs, f.wiring[found].Needs)
			continue // most calls that may be handed a retry are not
		}
		if outcome.Stmt != nil && f.src.Own {
			if fn.Needs = union(fn.Needs, f.wiring[found].Needs); len(f.wiring[found].Needs) > 0 {
				f.result.Unsettled = append(f.result.Unsettled, outcome.Stmt.Pos())
			}
			f.result.Candidates = append(f.result.Candidates, outcome)
		}
		if s := outcome.Site; found.Polls || s != nil && s.Kind != site.Dead {
			retry := candidate.Retry
			retry.Open, retry.Polls, retry.Contention = openLevels(found), found.Polls, s != nil && s.Kind == site.Contention
			retry.Repeats, retry.Attempts = repeatsOf(found)
			fn.Retries = append(fn.Retries, retry)
		}
	}
	f.findSpawnedRetry(fn)
}

// conclude ties an observation to its syntax and, if it is a site, adds that to the result.
func (f *finder) conclude(found *study.Observation, fn *ir.Func, origin ir.Origin, at ir.Retry) site.Candidate {
	c := site.Candidate{Stmt: f.statement(fn, origin, at), Func: topLevelName(fn), Rejection: found.Rejection, Notes: found.Notes}
	s := found.Site
	if s == nil || c.Stmt == nil {
		return c
	}
	if !tellsMore(found, f.helperOf(found)) {
		c.Rejection = when(true, "helper.unchanged", "the retry lies in a helper, and this call changes nothing about it")
		c.Rejection.Evidence = found.Helper.Name
		return c
	}
	if other := f.passedOn(found); other != nil {
		c.Rejection = when(true, "client.passed-on", "the request is chosen by a function that has the retrying client itself")
		c.Rejection.Evidence = other.Name
		return c
	}
	c.Site, s.Func, s.Stmt, s.Attempt.Call = s, c.Func, c.Stmt, f.callAt(found.Call)
	if _, labelled := s.Stmt.(*ast.LabeledStmt); labelled {
		s.Form = site.Goto
	}
	if s.Form == site.Helper && s.Exhaustion.Loss == site.NoCause && at.Loop == 0 && !fn.Uses(fn.Instr(at.Point).Dst) {
		s.Exhaustion.Loss = "" // nobody reads the error that lacks its cause
	}
	f.findStaleError(found)
	if found.Costly != "" {
		f.result.Unfinished = append(f.result.Unfinished, site.Unfinished{Pos: s.Stmt.Pos(), Func: s.Func, Callee: found.Costly})
	}
	f.result.Sites = append(f.result.Sites, s)
	return c
}

func (f *finder) findSharedKeys(fn *ir.Func) {
	for _, key := range sharedkey.Find(f.engine.Program, fn) {
		if key.Func = topLevelName(fn); key.In != nil && f.origins[key.In].Loops[key.Loop-1] != nil {
			key.SharedKey.Loop = f.origins[key.In].Loops[key.Loop-1].Pos()
		}
		if !slices.ContainsFunc(f.result.SharedKeys, func(known site.SharedKey) bool { return known.Set == key.Set }) {
			f.result.SharedKeys = append(f.result.SharedKeys, key.SharedKey)
		}
	}
}

func (f *finder) study(fn *ir.Func, candidate ir.Retry) *study.Observation {
	key := retry{fn, candidate.Point}
	if _, done := f.found[key]; !done {
		f.found[key] = nil
		found, wiring := f.engine.StudyWiring(fn, candidate)
		if f.wiring == nil {
			f.wiring = map[*study.Observation]study.Wiring{}
		}
		f.wiring[found] = wiring
		if s := found.Site; s != nil && s.Handler != nil {
			s.Form, s.Handler.Func = site.Redelivery, f.activityAt(s)
			f.weighWrites(s)
		} else if s != nil && s.Kind != site.Dead {
			f.weighWrites(s)
			f.classify(found, fn)
		}
		if helper := f.helperOf(found); helper != nil && found.Site != nil {
			if found.Site.Helper = helper.Site; !helper.OpenOperation {
				// A caller that only gives settings has no say in what becomes of the cause.
				found.Site.Exhaustion.Loss = helper.Site.Exhaustion.Loss
			}
			if found.Site.Bound.Limit == site.None && !mayLiftLimit(helper) {
				found.Site.Bound.Limit = ""
			}
		}
		f.found[key] = found
	}
	return f.found[key]
}

// classify gives an observed retry its kind, or rejects it.
func (f *finder) classify(found *study.Observation, fn *ir.Func) {
	s := found.Site
	c := &cycle{Conduct: &found.Conduct, site: s, main: found.Conduct.Operations[0], fn: fn, notes: found.Notes, guess: f.engine.Guess, strict: f.result.Strict}
	if s.Kind, s.Because = c.kind(); s.Kind == "" {
		found.Site, found.Rejection = nil, s.Because
		return
	}
	s.Lasting = c.meantToLast()
	s.Bound.Meant = s.Lasting.Holds()
}

// helperOf returns what the helper that a site calls says of the retry by itself, or nil if it sees none.
func (f *finder) helperOf(found *study.Observation) *study.Observation {
	if found.Helper == nil || found.Site == nil {
		return nil
	}
	if helper := f.study(found.Helper, found.Via); helper != nil && (helper.Site != nil || helper.Polls) {
		return helper
	}
	return nil
}
