package guess

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/site"
)

// A Log holds the reasons of one study: the guesses that fired, and the limits that were reached. Each is held once.
type Log struct {
	hits    map[Hit]bool
	reasons []site.Reason
}

// Add records a hit, and reports whether there is one.
func (l *Log) Add(hit Hit, pos token.Pos) bool {
	if hit.Fired() && !l.hits[hit] {
		if l.hits == nil {
			l.hits = map[Hit]bool{}
		}
		l.hits[hit], l.reasons = true, append(l.reasons, hit.Reason(pos))
	}
	return hit.Fired()
}

// Note records a reason that is no guess.
func (l *Log) Note(reason site.Reason) {
	if !slices.ContainsFunc(l.reasons, func(r site.Reason) bool { return r.ID == reason.ID && r.Evidence == reason.Evidence }) {
		l.reasons = append(l.reasons, reason)
	}
}

// Reasons returns what has been recorded, in order.
func (l *Log) Reasons() []site.Reason { return slices.Clip(l.reasons) }
