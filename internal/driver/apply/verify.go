package apply

import (
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// blame deals with a package that its fixes have broken: it refuses a lone fix, and has several tried one by one.
func (f *fixer) blame(offers []run.Offer, id, why string) {
	suspects := slices.DeleteFunc(slices.Clone(offers), func(offer run.Offer) bool { return offer.In.ID != id })
	if len(suspects) == 1 {
		f.refuse(suspects[0], why)
	} else {
		f.careful[id] = true
	}
}

func (f *fixer) refuse(offer run.Offer, why string) {
	f.skipped[identify(offer.Finding)] = true
	f.plan.Refused = append(f.plan.Refused, Refusal{offer.Finding, why})
}

// compiles reports whether every edited package type-checks, and blames those that do not.
func (f *fixer) compiles(program *load.Program, offers []run.Offer) bool {
	// Dependencies come first, and the importers of a package that is blamed get another chance.
	blamed := map[*packages.Package]bool{}
	for pkg := range packages.Postorder(program.Roots) {
		for _, imported := range pkg.Imports {
			if blamed[imported] {
				blamed[pkg] = true
			}
		}
		i := slices.IndexFunc(offers, func(offer run.Offer) bool { return offer.In.ID == pkg.ID })
		if i < 0 && pkg.IllTyped && slices.Contains(program.Roots, pkg) {
			i = slices.IndexFunc(offers, func(offer run.Offer) bool { return f.paths.shares(pkg, offer.In) })
		}
		if i >= 0 && !blamed[pkg] && pkg.IllTyped {
			f.blame(offers, offers[i].In.ID, "the result would not compile: "+firstError(pkg))
			blamed[pkg] = true
		}
	}
	return len(blamed) == 0
}

func firstError(pkg *packages.Package) string {
	for below := range packages.Postorder([]*packages.Package{pkg}) {
		if len(below.Errors) > 0 {
			return below.Errors[0].Msg
		}
	}
	return ""
}

// cures reports whether every fix has removed its finding, and refuses those that have not.
func (f *fixer) cures(after *run.Result, offers []run.Offer) bool {
	type symptom struct {
		identity
		message string
	}
	symptomOf := func(found finding.Finding) symptom { return symptom{identify(found).kind(), found.Message} }
	gone := map[symptom]int{}
	for _, found := range f.result.Findings {
		gone[symptomOf(found)]++
	}
	for _, found := range after.Findings {
		gone[symptomOf(found)]--
	}
	ok := true
	for _, offer := range offers {
		if gone[symptomOf(offer.Finding)] <= 0 {
			f.refuse(offer, "the finding would remain")
			ok = false
		}
	}
	return ok
}
