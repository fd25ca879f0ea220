package apply

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/fixes/conflict"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// maxPerFunction ends the rounds if two fixes keep undoing each other.
const maxPerFunction = 200

// A place is a top-level declaration.
type place struct{ file, decl string }

func placeOf(f finding.Finding) place { return place{f.Start.Filename, f.Func} }

// An identity tells a finding from others while the lines around it move.
// With an empty digest, it stands for all that differ in the digest alone.
type identity struct {
	place
	rule, operation, digest string
}

func identify(f finding.Finding) identity {
	return identity{placeOf(f), f.Rule, f.Operation, f.Digest}
}

func (id identity) kind() identity {
	id.digest = ""
	return id
}

// unwanted returns the findings that the filter drops. Fixing one finding changes
// the digest of the others at its site, so the digest is used only to tell twins apart.
func unwanted(findings, kept []finding.Finding) map[identity]bool {
	wanted, dropped := map[identity]bool{}, map[identity]bool{}
	for _, f := range kept {
		wanted[identify(f)], wanted[identify(f).kind()] = true, true
	}
	for _, f := range findings {
		dropped[identify(f)] = !wanted[identify(f)]
		dropped[identify(f).kind()] = !wanted[identify(f).kind()]
	}
	return dropped
}

// editable returns the test for code that is the user's to change: not vendored, and not in the module cache.
func editable(ctx context.Context) (func(run.Offer) bool, error) {
	out, err := exec.CommandContext(ctx, "go", "env", "GOMODCACHE").Output()
	if err != nil {
		return nil, fmt.Errorf("go env GOMODCACHE: %w", err)
	}
	cache := repo.Resolve(strings.TrimSpace(string(out))) + string(filepath.Separator)
	return func(offer run.Offer) bool {
		return !strings.Contains("/"+offer.Package, "/vendor/") && !slices.ContainsFunc(offer.Fixes[0].Edits, func(e finding.Edit) bool {
			return strings.HasPrefix(repo.Resolve(e.Start.Filename), cache)
		})
	}, nil
}

// wants reports whether a fix is still to be tried.
func (f *fixer) wants(offer run.Offer) bool {
	id := identify(offer.Finding)
	underOtherName := func(e finding.Edit) bool { return f.paths.of(e.Start.Filename)[0] != e.Start.Filename }
	if f.skipped[id] || f.skipped[id.kind()] || f.made[id.place] >= maxPerFunction {
		return false
	}
	return f.editable(offer) && !slices.ContainsFunc(offer.Fixes[0].Edits, underOtherName)
}

// choose returns the fixes of the next round: the foremost of each function, if it goes with the others of its package.
func (f *fixer) choose() (chosen []run.Offer) {
	together := map[*packages.Package]*conflict.Set{}
	taken := map[place]bool{}
	for _, offer := range f.result.Offers { // by package, then by the priority of the rule
		if len(offer.Raw.SuggestedFixes) == 0 {
			continue // its fix is unsafe, and those are not asked for
		}
		offer.Fixes = offer.Fixes[offer.Raw.Chosen:]
		id := identify(offer.Finding)
		if taken[id.place] || !f.wants(offer) {
			continue
		}
		if together[offer.In] == nil {
			together[offer.In] = conflict.NewSet(offer.In.Syntax)
		} else if f.careful[offer.In.ID] {
			continue
		}
		taken[id.place] = true
		if together[offer.In].Add(offer.Raw.SuggestedFixes[0]) {
			chosen = append(chosen, offer)
		}
	}
	return chosen
}
