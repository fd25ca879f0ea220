package study

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// isChanged reports whether an operation is sent again with new content, by a changed receiver,
// or with the answer to a changed question, as when the next server is looked up by those that were tried.
func isChanged(r trial.Repeat) bool {
	for sent := r.Trace.Sent; sent != nil && r.Op.Inputs&value.FromResult != 0; sent = sent.Next {
		if sent.Op.Inputs&value.FromChange != 0 {
			return true
		}
	}
	return r.Op.Inputs&(trial.OfFailure|value.FromChange) != 0
}

// mends reports whether the code does something after the failure that may be there to cure it.
func (r *row) mends() bool { return r.trace.Reacted && r.invitesRepair() }

// settleChanges decides what it means that requests change between the passes, and reports whether they are still attempts at one thing.
//
// A change that follows only some failures repairs those. One that follows every failure is other work, if it
// is made of the failure or the cycle goes straight on with no count. Otherwise it is incidental, as when a
// client renews a signature or keeps statistics, or, with no pause, it picks another endpoint.
func (tab *table) settleChanges(q *study) bool {
	going := slices.DeleteFunc(slices.Clone(tab.rows), func(r *row) bool {
		return r.Verdict == site.Stopped || r.Failure.Status == http.StatusUnauthorized
	})
	all := func(test func(*row) bool) bool {
		return len(going) > 0 && !slices.ContainsFunc(going, func(r *row) bool { return !test(r) })
	}
	unpaused := func(r *row) bool { return r.trace.Pause == nil }
	always := all(func(r *row) bool { return r.changed })
	if always {
		searches := !q.Bounded || !q.Counted && trial.IsLocal(tab.main)
		if all(func(r *row) bool { return r.fedBack }) || searches && all(unpaused) {
			return false
		}
		q.changesAlways = all(unpaused)
	}
	for _, r := range going {
		untested := r.Test == "" && r.NamedBy == ""
		paced := !unpaused(r) && (untested || r.Failure.Class == catalog.Transient)
		if r.changed && !r.fedBack && paced {
			r.Repaired = r.mends()
		}
		if badRequest := r.Failure.Status == http.StatusBadRequest; badRequest && always && len(going) > 1 && !r.fedBack && !unpaused(r) {
			r.Repaired = false // what is done after every failure does not mend this one
		}
	}
	return true
}

// settleOptions leaves undecided the failures that a caller can have end the attempts, where it cannot have them all.
// Such a site tells failures apart, whether or not this caller asks it to.
// So are those after which a cursor is stepped whose item nothing uses: it may be the policy that has been told of them.
func (tab *table) settleOptions() {
	for _, r := range tab.retried() {
		if r.trace.TookItem && r.trace.Reported && r.trace.Pause == nil && !slices.ContainsFunc(r.repeats, movesOn) {
			r.Verdict = ""
		}
	}
	if slices.ContainsFunc(tab.retried(), func(r *row) bool { return !r.optional }) && !slices.ContainsFunc(tab.rows, stops) {
		for _, r := range tab.retried() {
			if r.optional {
				r.Verdict = ""
			}
		}
	}
}

// stops holds for a failure other than a context's end that is not simply retried.
func stops(r *row) bool { return r.Verdict != site.Retried && !r.Failure.Context }

// invitesRepair reports whether what the code does after the failure may be there to cure it.
func (r *row) invitesRepair() bool {
	switch f := r.Failure; {
	case f.Status == http.StatusBadRequest || f.Status == http.StatusUnprocessableEntity:
		return r.Test != "" || r.NamedBy != ""
	case f.Class == catalog.Permanent || f.Class == catalog.Absent:
		return true
	default:
		return r.Test != "" && (f.Status != 0 || f.Symbol != "" && !f.Ambiguous)
	}
}
