package retries

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/sim/inject"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// Facts flow from a package to its importers, and a service does not import its adapters. So a site is first studied
// knowing nothing of what is wired in, and its function notes the slots that this left open. Any package that can say
// what is in one of them studies the function again: the site's own, the one that calls its constructor, or main.

// noteNeeds records the slots that may give the calls of a function a retry, and the places that others may report.
func (f *finder) noteNeeds(fn *ir.Func) {
	for _, in := range fn.Instrs() {
		slots, _ := f.engine.ClientSlots(fn, in)
		slots = slices.DeleteFunc(slots, func(slot ir.Slot) bool { return !f.engine.Carriers().IsOwn(slot.Pkg) })
		fn.Sends = union(fn.Sends, slots)
		callee := fn.Callee(in.Callee)
		viaHelper := callee != nil && callee.Pkg == f.unit.Path && f.unit.Func(callee.Name) != nil && f.unit.Func(callee.Name).Sends != nil
		if len(slots) > 0 || viaHelper {
			f.result.Unsettled = append(f.result.Unsettled, in.Pos())
		}
	}
}

func union(a, b []ir.Slot) []ir.Slot {
	for _, slot := range b {
		if !slices.Contains(a, slot) {
			a = append(a, slot)
		}
	}
	return a
}

// passedOn returns the function that answers for a retry that a call is handed, if that is not the call's own: one on
// the way to it, which has the same client wired in and chooses the request. Otherwise it returns nil.
func (f *finder) passedOn(found *study.Observation) *ir.Func {
	for _, p := range f.wiring[found].Passages {
		if at := p.Func.Position(p.Func.Instr(p.Point)); at.File == "" || at.Generated {
			continue
		}
		if own := f.engine.StudyPassage(p); own != nil && own.Site != nil && !own.OpenOperation {
			return p.Func
		}
	}
	return nil
}

// The fuel that a package spends on studying again its own functions, and those of each import.
const (
	fuelToRewireOwn    = 3_000_000
	fuelToRewireImport = 1_000_000
)

// rewire studies again the functions, of this package and of those that it sees, whose dependencies it knows.
func (f *finder) rewire(program *ir.Program) {
	for _, unit := range f.engine.Carriers().Units() {
		if f.src.Focus != nil && unit != f.unit {
			continue
		}
		affected := map[string]bool{}
		for fn := range unit.Heads() {
			inFocus := unit != f.unit || f.inFocus(unit.Func(fn.Name))
			if inFocus && f.knowsNeeds(unit, fn) && f.claim(f.sourcesOf(unit, fn)) {
				affected[fn.Name] = true
			}
		}
		if len(affected) > 0 {
			f.rewireUnit(program, unit, affected)
		}
	}
}

// knowsNeeds reports whether this package can tell something of a function's dependencies that its imports cannot.
func (f *finder) knowsNeeds(unit *ir.Unit, fn *ir.Head) bool {
	carriers := f.engine.Carriers()
	knows := func(slot ir.Slot) bool {
		return slices.ContainsFunc(carriers.Sources(slot), func(s wiring.Source) bool {
			return s.Here || unit == f.unit || f.unit.Main && s.Func.Unit() != unit
		})
	}
	return slices.ContainsFunc(fn.Needs, knows) ||
		slices.ContainsFunc(fn.Sends, func(slot ir.Slot) bool { return knows(slot) && carriers.Slot(slot) })
}

func (f *finder) rewireUnit(program *ir.Program, unit *ir.Unit, affected map[string]bool) {
	r := site.Rewiring{Package: unit.Path}
	var place func(ir.Offset) token.Pos
	if unit != f.unit {
		dir := f.folderOf(unit)
		if dir == "" {
			return
		}
		place = unit.Layout().Place(f.pass.Fset, dir)
		describeImport(&r, unit, dir, place)
		unit = unit.Copy(place)
	}
	news := map[token.Pos]bool{} // the sites of which no other package has said the same
	fuel := fuelToRewireOwn
	if place != nil {
		fuel = fuelToRewireImport
	}
	for variant, variants := 0, 1; variant < variants && fuel > 0; variant++ {
		again := f.restudy(program, unit, place, affected, variant, fuel)
		if fuel -= again.engine.Spent; place == nil && variant == 0 {
			f.noteDeeperNeeds(again.unit)
		}
		// What a helper's fields hold is judged at its calls, which choose the operation too.
		sites := slices.DeleteFunc(again.result.Sites, func(s *site.Site) bool { return len(s.Wiring) == 0 || s.Attempt.Passed })
		for _, s := range sites {
			if place != nil {
				s.Imported = unit.Path
			}
			news[s.Stmt.Pos()] = f.claim(f.bindingsOf(unit, s)) || news[s.Stmt.Pos()]
		}
		affected = map[string]bool{} // from now on, those that have another variant
		for at, found := range again.found {
			if found != nil && found.Site != nil && again.wiring[found].Variants > variant+1 {
				affected[at.fn.Name], variants = true, variant+2
			}
		}
		r.After = append(r.After, sites)
	}
	for i, sites := range r.After {
		r.After[i] = slices.DeleteFunc(sites, func(s *site.Site) bool { return !news[s.Stmt.Pos()] })
	}
	after := slices.Concat(r.After...)
	if len(after) == 0 {
		return
	}
	if place == nil {
		r.Before = slices.Clone(f.result.Sites)
		f.adoptHandedRetries(r.After[0])
	} else {
		for _, fn := range unit.Funcs() {
			affected[fn.Name] = slices.ContainsFunc(after, func(s *site.Site) bool { return s.Func == topLevelName(fn) })
		}
		r.Before = f.restudy(program, unit, place, affected, inject.Off, math.MaxInt).result.Sites
	}
	f.result.Rewirings = append(f.result.Rewirings, r)
}

// noteDeeperNeeds records the slots that the package's own wiring has led to, for an importer to fill.
func (f *finder) noteDeeperNeeds(wired *ir.Unit) {
	for i, fn := range f.unit.Funcs() {
		if deeper := union(fn.Needs, wired.Funcs()[i].Needs); len(deeper) > len(fn.Needs) {
			fn.Needs = deeper
			f.claim(f.sourcesOf(f.unit, &fn.Head))
		}
	}
}

// adoptHandedRetries makes sites of the package of the calls that only its own wiring shows to be retries.
func (f *finder) adoptHandedRetries(sites []*site.Site) {
	for _, s := range sites {
		_, isCall := s.Stmt.(*ast.CallExpr)
		if !isCall || slices.ContainsFunc(f.result.Sites, func(known *site.Site) bool { return known.Stmt == s.Stmt }) {
			continue
		}
		f.result.Candidates = slices.DeleteFunc(f.result.Candidates, func(c site.Candidate) bool { return c.Stmt == s.Stmt })
		f.result.Candidates = append(f.result.Candidates, site.Candidate{Stmt: s.Stmt, Func: s.Func, Site: s})
		f.result.Sites = append(f.result.Sites, s)
		f.unit.Adopted = append(f.unit.Adopted, s.Func)
	}
}

// claim records that this package does a piece of work. It reports false if an import has done so.
func (f *finder) claim(work string) bool {
	for _, other := range f.engine.Carriers().Units() {
		if other != f.unit && slices.Contains(other.Rewired, work) {
			return false
		}
	}
	f.unit.Rewired = append(f.unit.Rewired, work)
	return true
}

// bindingsOf names a site with what is wired into it.
func (f *finder) bindingsOf(unit *ir.Unit, s *site.Site) string {
	at := f.pass.Fset.PositionFor(s.Stmt.Pos(), false)
	return fmt.Sprint(unit.Path, " ", s.Func, " ", at.Offset, " ", s.Wiring)
}

// sourcesOf names a function with what this package sees of its dependencies: their types, and whether they retry.
func (f *finder) sourcesOf(unit *ir.Unit, fn *ir.Head) string {
	carriers := f.engine.Carriers()
	var seen []string
	for _, slot := range slices.Concat(fn.Needs, fn.Sends) {
		for _, s := range carriers.Sources(slot) {
			retries := carriers.Source(s)
			seen = append(seen, fmt.Sprint(slot, s.Symbol(), retries, retries && s.Here && s.Passed && carriers.IsMain()))
		}
	}
	slices.Sort(seen)
	return fmt.Sprintf("%s %s %x", unit.Path, fn.Name, sha256.Sum256(fmt.Append(nil, slices.Compact(seen))))
}

// restudy finds the sites of some functions of a unit, and of the callers to which that makes a difference.
func (f *finder) restudy(
	program *ir.Program, unit *ir.Unit, place func(ir.Offset) token.Pos, affected map[string]bool, variant, fuel int,
) *finder {
	copied := unit.Copy(nil)
	again := &finder{
		pass: f.pass, src: f.src, unit: copied, place: place, engine: f.engine.Wire(program.From(copied), variant),
		origins: map[*ir.Func]ir.Origin{}, found: map[retry]*study.Observation{}, result: &site.Package{},
	}
	again.engine.PosOf = func(fn *ir.Func, in *ir.Instr) token.Pos {
		if fn.Unit() == copied {
			return in.Pos()
		}
		return f.engine.PosOf(fn, in)
	}
	for i, fn := range unit.Funcs() {
		again.origins[copied.Funcs()[i]] = f.origins[fn]
	}
	changed := map[*ir.Func]bool{}
	for _, fn := range copied.CalleesFirst() {
		gains := affected[fn.Name] && (variant != 0 || again.engine.Fills(fn))
		if !gains && !fn.Mentions(func(callee *ir.Func) bool { return changed[callee] }) {
			continue
		}
		if again.engine.Spent > fuel {
			f.result.Unfinished = append(f.result.Unfinished, site.Unfinished{
				Pos: f.src.Files[0].Package, Func: "the wiring of " + unit.Path + " from " + topLevelName(fn) + " on",
			})
			break
		}
		if _, own := f.origins[unit.Func(fn.Name)]; own {
			f.watch(again.engine, fn)
		}
		before := fn.Retries
		fn.Retries, fn.Needs = nil, nil
		f.contain(token.NoPos, unit.Path+"."+topLevelName(fn), func() { again.findRetries(fn, again.origins[fn]) })
		changed[fn] = slices.ContainsFunc(fn.Retries, func(r ir.Retry) bool { return r.Open > 0 && !slices.Contains(before, r) })
	}
	settleHelpers(again.result.Sites, again.found)
	return again
}

// importedStatement stands for the syntax of a candidate in another package.
func (f *finder) importedStatement(fn *ir.Func, at ir.Retry) ast.Node {
	var span ir.Span
	if at.Loop != 0 {
		span = fn.Loops[at.Loop-1].Head
	} else {
		call := fn.Instr(at.Point)
		span = ir.Span{From: cmp.Or(call.From, call.At), To: call.At}
	}
	if span.From == 0 {
		return nil
	}
	return &ast.BadStmt{From: f.place(span.From), To: f.place(span.To)}
}

func describeImport(r *site.Rewiring, unit *ir.Unit, dir string, place func(ir.Offset) token.Pos) {
	for _, ignore := range unit.Layout().Ignores {
		r.Ignores = append(r.Ignores, site.Ignore{Rule: ignore.Rule, From: place(ignore.From), To: place(ignore.To)})
	}
	for _, file := range unit.Layout().Files {
		if file.Generated {
			r.Generated = append(r.Generated, filepath.Join(dir, file.Name))
		}
	}
}

// folderOf returns the folder of another package of the same module, or "" for any other. No fact holds a path.
func (f *finder) folderOf(unit *ir.Unit) string {
	external := strings.HasSuffix(f.unit.Path, "_test") // its path names no folder
	if len(f.unit.Layout().Files) == 0 || unit.Module == "" || unit.Module != f.unit.Module || external {
		return ""
	}
	rel, err := filepath.Rel(f.unit.Path, unit.Path)
	if err != nil {
		return ""
	}
	return filepath.Join(filepath.Dir(f.pass.Fset.Position(f.src.Files[0].Package).Filename), rel)
}
