package scenario

import (
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

func TestARunStandsForTheFailuresThatAnswerAlike(t *testing.T) {
	for name, test := range map[string]struct {
		ask   func(*Scenario)
		alike []int // the statuses that run like 503
	}{
		"nothing":                     {func(*Scenario) {}, []int{400, 429, 500, 503}},
		"its class":                   {func(s *Scenario) { s.IsOfClass(catalog.Transient) }, []int{429, 500, 503}},
		"two questions":               {func(s *Scenario) { s.IsOfClass(catalog.Transient); s.IsAmong([]string{"429"}) }, []int{500, 503}},
		"its status":                  {func(s *Scenario) { s.Status() }, []int{503}},
		"the whole of it":             {func(s *Scenario) { s.Current() }, []int{503}},
		"a run that keeps no answers": {func(s *Scenario) { s.Compared = false }, nil},
	} {
		s := &Scenario{Subject: &Subject{}, Compared: true}
		s.Assume(catalog.StatusFailure(503))
		test.ask(s)
		alike := slices.DeleteFunc([]int{400, 429, 500, 503}, func(status int) bool { return !s.RunsAlike(catalog.StatusFailure(status)) })
		if !slices.Equal(alike, test.alike) {
			t.Errorf("%s: got %v, want %v", name, alike, test.alike)
		}
	}
}
