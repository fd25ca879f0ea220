package retries

import (
	"testing"

	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

func TestWhichHelpersACallerCanMakeEndless(t *testing.T) {
	retry := func(form site.Form, limit site.Limit, helper *site.Site) *site.Site {
		return &site.Site{Form: form, Bound: site.Bound{Limit: limit}, Helper: helper}
	}
	recursion := retry(site.Recursion, site.Caller, nil)
	for name, test := range map[string]struct {
		helper study.Observation
		want   bool
	}{
		"a fixed count":                  {study.Observation{Site: retry(site.Loop, site.Count, nil)}, false},
		"a count that the caller gives":  {study.Observation{Site: retry(site.Loop, site.Count, nil), OpenSettings: true}, true},
		"a loop that the caller stops":   {study.Observation{Site: retry(site.Loop, site.Caller, nil)}, true},
		"a recursion's own arguments":    {study.Observation{Site: recursion, OpenSettings: true}, false},
		"the same, by way of a function": {study.Observation{Site: retry(site.Helper, site.Caller, recursion), OpenSettings: true}, false},
	} {
		if got := mayLiftLimit(&test.helper); got != test.want {
			t.Errorf("%s: got %t, want %t", name, got, test.want)
		}
	}
}
