package guess

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

func TestEveryListIsInTheCatalogAndUsed(t *testing.T) {
	declared, stored := slices.Sorted(slices.Values(listNames)), slices.Sorted(maps.Keys(catalog.Customs()))
	if !slices.Equal(declared, stored) {
		t.Errorf("the package declares\n%v\nand the catalog holds\n%v", declared, stored)
	}
}

func TestEveryGuessExplainsItself(t *testing.T) {
	form, seen := regexp.MustCompile(`^[a-z]+\.[a-z0-9-]+$`), map[string]bool{}
	for _, g := range All() {
		if !form.MatchString(g.ID) || seen[g.ID] || !g.Basis.IsGuess() || g.Claim == "" || g.Overrule == "" {
			t.Errorf("%+v needs an ID of its own, the basis of a guess, a claim and a way to overrule it", *g)
		}
		seen[g.ID] = true
	}
}
