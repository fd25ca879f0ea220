package apply

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// prepare tries, for each finding that is left, the edit of another package that may give it a fix.
func (f *fixer) prepare(ctx context.Context) error {
	tried := map[identity]bool{}
	for {
		i := slices.IndexFunc(f.result.Findings, func(found finding.Finding) bool {
			id := identify(found)
			return len(found.Fixes) == 0 && !tried[id] && !f.skipped[id] && !f.skipped[id.kind()]
		})
		if i < 0 {
			return nil
		}
		found := f.result.Findings[i]
		tried[identify(found)] = true
		if offer, ok := run.Upstream(f.program, f.suite, f.result, found); ok && f.wants(offer) {
			next, err := f.after(ctx, offer)
			if err != nil {
				return err
			}
			if next != nil {
				*f = *next
			}
		}
	}
}

// after returns the state once an edit upstream is made, with the fixes that it opens. It is nil unless they cure its finding.
func (f *fixer) after(ctx context.Context, offer run.Offer) (*fixer, error) {
	next := new(*f)
	next.skipped, next.careful = maps.Clone(f.skipped), maps.Clone(f.careful)
	next.made, next.edited = maps.Clone(f.made), maps.Clone(f.edited)
	files, ok := next.rewrite([]run.Offer{offer})
	if !ok {
		return nil, nil
	}
	program, err := f.program.Edit(ctx, files)
	if err != nil {
		return nil, err
	}
	next.program = program.Whole()
	if illTyped(next.program.Roots) > illTyped(f.program.Roots) {
		return nil, nil
	}
	if next.result, err = run.Run(next.program, f.suite); err != nil {
		return nil, err
	}
	if len(next.result.Findings) > len(f.result.Findings) {
		return nil, nil
	}
	next.markEdited(files)
	if err := next.converge(ctx); err != nil {
		return nil, err
	}
	cured := func(fixed finding.Finding) bool { return identify(fixed).kind() == identify(offer.Finding).kind() }
	if !slices.ContainsFunc(next.plan.Fixed[len(f.plan.Fixed):], cured) {
		return nil, nil
	}
	return next, nil
}

func illTyped(pkgs []*packages.Package) (n int) {
	for _, pkg := range pkgs {
		if pkg.IllTyped {
			n++
		}
	}
	return n
}
