package retries

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/sim/study"
)

// To check a fix, the edited package is analyzed again, with a focus on the functions whose studies have run the
// edited code. This file records what each study runs, and gives the other functions what was found before.

// watch has an engine record which functions it runs for fn, from now on.
func (f *finder) watch(engine *study.Engine, fn *ir.Func) {
	if f.entered == nil {
		f.entered = map[string]map[string]bool{}
	}
	if f.entered[fn.Name] == nil {
		f.entered[fn.Name] = map[string]bool{}
	}
	engine.Cache.Entered = f.entered[fn.Name]
}

func (f *finder) enteredByPosition() map[token.Pos][]token.Pos {
	entered := map[token.Pos][]token.Pos{}
	for name, callees := range f.entered {
		at := f.origins[f.unit.Func(name)].Syntax.Pos()
		for callee := range callees {
			if origin, ok := f.origins[f.unit.Func(callee)]; ok {
				entered[at] = append(entered[at], origin.Syntax.Pos())
			}
		}
	}
	return entered
}

// uneditedUnit returns the code that the analysis of the unedited package has exported, or nil if there is no focus.
func uneditedUnit(pass *analysis.Pass, src *source.Package) *ir.Unit {
	if fact := new(ir.Fact); src.Focus != nil && pass.ImportPackageFact(pass.Pkg, fact) {
		return fact.Unit()
	}
	return nil
}

func (f *finder) inFocus(fn *ir.Func) bool {
	origin, ok := f.origins[fn]
	return f.src.Focus == nil || ok && f.src.Focus(origin.Syntax.Pos())
}

// recall gives a function that is out of focus the retries that it had before the edit. It reports whether it has.
func (f *finder) recall(fn *ir.Func) bool {
	if f.unedited == nil || f.inFocus(fn) {
		return false
	}
	// Literals are named by their order, which an edit of another declaration can change.
	old := f.unedited.Func(fn.Name)
	sameLength := func(a, b ir.Block) bool { return len(a.Instrs) == len(b.Instrs) }
	if old == nil || old.Regs != fn.Regs || !slices.EqualFunc(old.Blocks, fn.Blocks, sameLength) {
		return false
	}
	fn.Retries, fn.Needs, fn.Sends = old.Retries, slices.Clip(old.Needs), old.Sends
	return true
}

// wiringMatters reports whether functions are to be studied again with what is wired in. A fix is checked against
// the package's own sites, so under a focus that is only worth doing where it has added one of those.
func (f *finder) wiringMatters() bool {
	return f.unedited == nil || slices.ContainsFunc(f.unit.Funcs(), func(fn *ir.Func) bool {
		return f.inFocus(fn) && slices.Contains(f.unedited.Adopted, topLevelName(fn))
	})
}
