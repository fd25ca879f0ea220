package guess

import (
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

var namesFailure = define("loss.names-failure", site.ByMessage, "the final error names the failure that was retried", "wrap the last error")

// fewFailures is how many failures one word such as "timeout" can stand for.
const fewFailures = 3

// NamesFailure judges the text of the error that a site returns when its attempts run out, against one of
// the failures that it retries. The site retries that many, and picks this one by a test, which may be empty.
func (g *Guesser) NamesFailure(said string, f catalog.Failure, test string, retried int) Hit {
	class, contended := g.words.Classify(said), f.Class == catalog.Contended
	turnedAway := f.Status == http.StatusTooManyRequests || f.Status == http.StatusServiceUnavailable || f.Status == 0 && rateLimits.In(f.Name)
	repeatsTest := slices.ContainsFunc(catalog.Split(test), func(word string) bool {
		return len(word) > 3 && word != "error" && slices.Contains(catalog.Split(said), word)
	})
	sameClass := class.Class != "" && class.Class == f.Class && class.Ambiguous == f.Ambiguous
	named := false
	switch {
	case sameClass && (!f.Ambiguous || retried <= fewFailures),
		f.Status != 0 && strings.Contains(said, f.Name),
		f.IsAbsence() && class.Class == catalog.Absent,
		retried == 1 && (class.Class == catalog.Contended || contended && locks.In(said)),
		(f.IsAbsence() || contended) && g.words.Waits.In(said),
		turnedAway && rateLimits.In(said),
		repeatsTest && (f.Class == "" || f.Symbol != ""):
		named = true
	}
	return g.fire(namesFailure, strings.TrimSpace(said), named)
}
