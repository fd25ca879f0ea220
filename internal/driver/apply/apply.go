// Package apply applies suggested fixes until none is left.
//
// It works in rounds, in memory. A round makes at most one fix in a function,
// so that each fix is written for the code as the one before has left it. A fix
// is kept only if its package still type-checks and its finding is gone.
package apply

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/suite"
)

// A Plan is what fixing would do. Nothing is written until [Plan.Write].
type Plan struct {
	Changes []Change          // sorted by name
	Fixed   []finding.Finding // in the order of fixing, each as it was found in its round
	Refused []Refusal
	Left    *run.Result // the analysis of the changed code

	Found, Unfixed int // how many findings the filter keeps, before and after
}

// Add adds another plan to p, but for what is left.
func (p *Plan) Add(other *Plan) {
	p.Changes = append(p.Changes, other.Changes...)
	p.Fixed = append(p.Fixed, other.Fixed...)
	p.Refused = append(p.Refused, other.Refused...)
	p.Found += other.Found
	p.Unfixed += other.Unfixed
}

// A Change is the old and the new content of a file.
type Change struct {
	Name     string
	Old, New []byte
}

// A Refusal is a fix that was tried and dropped.
type Refusal struct {
	finding.Finding
	Why string
}

// A Filter returns those of a program's findings that the user cares about.
type Filter func([]finding.Finding) ([]finding.Finding, error)

// A fixer holds the state between rounds.
type fixer struct {
	suite   *suite.Suite
	program *load.Program
	result  *run.Result
	plan    Plan

	paths    paths
	editable func(run.Offer) bool
	skipped  map[identity]bool // unwanted or refused
	careful  map[string]bool   // packages whose fixes broke together, so that they take one a round
	made     map[place]int
	edited   map[string]bool
}

// Make plans the fixes of the findings that the filter keeps. The suite must have Settings.AllFixes set.
func Make(ctx context.Context, program *load.Program, s *suite.Suite, filter Filter) (*Plan, error) {
	run.Memoize(s)
	result, err := run.Run(program, s)
	if err != nil {
		return nil, err
	}
	f := &fixer{suite: s, program: program, result: result, careful: map[string]bool{}, made: map[place]int{}, edited: map[string]bool{}}
	wanted, err := filter(slices.Clone(result.Findings))
	if err != nil {
		return nil, err
	}
	f.paths = pathsIn(program)
	f.skipped = unwanted(result.Findings, wanted)
	if f.editable, err = editable(ctx); err != nil {
		return nil, err
	}
	if err := f.converge(ctx); err != nil {
		return nil, err
	}
	if err := f.prepare(ctx); err != nil {
		return nil, err
	}
	for i, pkg := range f.program.Roots {
		if pkg.IllTyped && !program.Roots[i].IllTyped {
			return nil, fmt.Errorf("nothing was fixed, because the fixes would break %s: %s", pkg.PkgPath, firstError(pkg))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(f.edited)) {
		change := Change{Name: name}
		if change.Old, err = program.ReadFile(name); err != nil {
			return nil, err
		}
		if change.New, err = f.program.ReadFile(name); err != nil {
			return nil, err
		}
		if !bytes.Equal(change.Old, change.New) {
			f.plan.Changes = append(f.plan.Changes, change)
		}
	}
	f.plan.Left, f.plan.Found = f.result, len(wanted)
	f.plan.Unfixed = max(0, len(f.result.Findings)-len(result.Findings)+len(wanted))
	return &f.plan, nil
}

// converge follows the edited packages until they have no fix left, and only
// then looks at the whole program again, where their importers may have changed.
func (f *fixer) converge(ctx context.Context) (err error) {
	for whole := true; ; {
		if offers := f.choose(); len(offers) > 0 {
			if err := f.round(ctx, offers); err != nil {
				return err
			}
			whole = false
			continue
		}
		if whole {
			return nil
		}
		f.program, whole = f.program.Whole(), true
		if f.result, err = run.Run(f.program, f.suite); err != nil {
			return err
		}
	}
}

// round tries some fixes. If any fails, none is kept, and the next round does without those that failed.
func (f *fixer) round(ctx context.Context, offers []run.Offer) error {
	files, ok := f.rewrite(offers)
	if !ok {
		return nil
	}
	program, err := f.program.Edit(ctx, files)
	if err != nil {
		return err
	}
	if !f.compiles(program, offers) {
		return nil
	}
	result, err := run.Run(program, f.suite)
	if err != nil {
		return err
	}
	if !f.cures(result, offers) {
		return nil
	}
	f.program, f.result = program, result
	f.markEdited(files)
	for _, offer := range offers {
		f.made[placeOf(offer.Finding)]++
		f.plan.Fixed = append(f.plan.Fixed, offer.Finding)
	}
	return nil
}

func (f *fixer) markEdited(files map[string][]byte) {
	for name := range files {
		f.edited[f.paths.of(name)[0]] = true
	}
}
