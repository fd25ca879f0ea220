package suite

import (
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

func TestOnlyAnErrorThatCanBeToldApartRefutesABlindRetry(t *testing.T) {
	for _, test := range []struct {
		failure string
		library *catalog.Library
		refutes bool
	}{
		{"400", nil, true},
		{catalog.Nameless, nil, false},
		{catalog.Nameless, &catalog.Library{}, true},
	} {
		s := &site.Site{
			Library: test.library, Attempt: site.Attempt{Reach: catalog.Remote},
			Decisions: []site.Decision{{Failure: catalog.Failure{Name: test.failure}, Verdict: site.Stopped}},
		}
		if got := refutations["blindretry"](s); got != test.refutes {
			t.Errorf("a stop on %q, with library %v: refutes is %v", test.failure, test.library != nil, got)
		}
	}
}
