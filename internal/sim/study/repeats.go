package study

import (
	"strconv"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/site"
)

// describeRepeats records what the paths that come back to the operation show:
// the writes that they repeat, the retries within, and what they leave spent or open.
func (m *simulation) describeRepeats(s *site.Site, tab *table) {
	m.describeWrites(s, tab)
	for _, row := range tab.rows {
		s.ReadsText = s.ReadsText || row.trace.ReadsText
		if !s.TextTest.IsValid() {
			s.TextTest = row.trace.TextTest
		}
		for _, step := range row.steps {
			if step.trace.ResponseOpen && s.OpenBody == nil {
				s.OpenBody = &site.Resource{Made: step.op.At.Inner, Used: step.op.Call, After: step.Decision}
				s.OpenBody.After.Witness = m.witnessOf(step, "")
			}
			for _, r := range step.repeats {
				if s.SpentBody == nil && row.Failure.Name != catalog.Refused {
					s.SpentBody = spentOn(r)
				}
				if len(s.Inner) == 0 && row.Verdict == site.Retried && multiplies(row.Failure) && m.retriesWithin(tab, r) {
					s.Inner = append(s.Inner, *r.Trace.Inner)
				}
			}
		}
	}
}

// spentOn returns a reader that a path finds consumed on its way back to an operation, or nil.
func spentOn(r trial.Repeat) *site.Resource {
	for sent := r.Trace.Sent; sent != nil; sent = sent.Next {
		// Unseen code that has worked may have rewound what it was given.
		if op := sent.Op; op.Spent != nil && (op.ID == r.Op.ID || op.Attempt.Reach != "") {
			return op.Spent
		}
	}
	return nil
}

// retriesWithin reports whether a path has been through a retry that multiplies the attempts, which a sign-in or a wait does not.
func (m *simulation) retriesWithin(tab *table, r trial.Repeat) bool {
	if r.Trace.Inner == nil || m.renews(r.Op) {
		return false
	}
	if r.Op.Within != nil && r.Op.Callee.Body != nil && m.Scenario.TestsOwnType {
		return false // the body that was not run may give its last error a type that ends this retry
	}
	waitsForWork := r.Op.Attempt.Effect == catalog.Probe && len(tab.ops) > 1 && r.Trace.Inner.Attempts == 0
	return !waitsForWork
}

// multiplies holds for a failure whose inner retries are further attempts, rather than a wait, a fresh read or a repair.
func multiplies(f catalog.Failure) bool {
	if f.Name == strconv.Quote(f.Text) && f.Class != catalog.Transient {
		return false // it is known by its text alone, which does not say what the inner retry takes it for
	}
	return f.Class != catalog.Contended && f.Class != catalog.Absent && f.Class != catalog.Permanent && !f.Context
}
