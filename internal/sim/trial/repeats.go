package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// describeRepeats records what the paths that come back to the operation show:
// the writes that they repeat, the retries within, and what they leave spent or open.
func (m *simulation) describeRepeats(s *site.Site, tab *table) {
	written := map[value.ID]int{}
	for _, row := range tab.rows {
		s.ReadsText = s.ReadsText || row.trace.ReadsText
		if !s.TextTest.IsValid() {
			s.TextTest = row.trace.TextTest
		}
		for _, r := range row.others {
			for sent := r.Trace.Sent; sent != nil; sent = sent.Next {
				m.describeWrite(s, written, row.Decision, r.Trace.SentBefore.Find(sent.Op.ID), sent.Op)
				feedsAttempt := sent.Op.ID == r.op.ID || sent.Op.Attempt.Reach == catalog.Local
				if s.SpentBody == nil && row.Failure.Name != catalog.Refused && feedsAttempt {
					s.SpentBody = sent.Op.Spent
				}
			}
			if len(s.Inner) == 0 && row.Verdict == site.Retried && multiplies(row.Failure) && m.retriesWithin(tab, r) {
				s.Inner = append(s.Inner, *r.Trace.Inner)
			}
		}
		if row.Verdict != site.Stopped && row.trace.ResponseOpen && s.OpenBody == nil {
			s.OpenBody = &site.Resource{Made: row.op.At.Inner, Used: row.op.Call}
		}
	}
}

// retriesWithin reports whether a path has been through a retry of the attempt's real work, and not of a probe, a sign-in or a wait.
func (m *simulation) retriesWithin(tab *table, r repeat) bool {
	preparatory := r.op.Attempt.Effect == catalog.Probe && len(tab.ops) > 1
	if r.Trace.Inner == nil || preparatory || m.renews(r.op) {
		return false
	}
	return !slices.ContainsFunc(r.Trace.Inner.Chain, func(step site.Step) bool {
		return m.guessed(m.Guess.StepWaits(calls.LastName(step.Name)))
	})
}

// multiplies holds for a failure whose inner retries are further attempts, rather than a wait, a fresh read or a repair.
func multiplies(f catalog.Failure) bool {
	return f.Class != catalog.Contended && f.Class != catalog.Absent && f.Class != catalog.Permanent && !f.Context
}

// describeWrite records a write that is sent again after a failure.
func (m *simulation) describeWrite(s *site.Site, written map[value.ID]int, d site.Decision, first, again *state.Operation) {
	failure := d.Failure
	if first == nil || again.Write == nil || first.Write == nil || again.Pending {
		return
	}
	i, seen := written[again.ID]
	if seen && (s.Writes[i].Repeated != "" || !failure.Ambiguous) {
		return
	}
	w := site.Write{
		What: again.Write.What, Harm: again.Write.Consequence, Chain: again.Attempt.Chain, Entry: again.Callee.Entry, HTTP: again.HTTP,
		Request: again.Write.Request, Uncertain: again.Write.Uncertain, Key: compareKeys(first.Write, again.Write),
	}
	if w.MayRepeat = failure.Ambiguous; w.MayRepeat && d.Verdict == site.Retried {
		w.Repeated = failure.String()
		if s.Attempt.GRPC && failure.Code != "" && failure.Name != catalog.Timeout {
			w.Repeated = failure.Code
		}
	}
	switch {
	case w.Uncertain && w.Key.State != site.FreshKey:
	case seen:
		s.Writes[i] = w
	default:
		written[again.ID], s.Writes = len(s.Writes), append(s.Writes, w)
	}
}

// compareKeys judges a write's key by the values that it has in two attempts.
func compareKeys(first, again *state.Write) site.Key {
	var fresh, stable, empty *value.KeyPart
	for i, now := range again.Keys {
		if now.Value == nil {
			if empty == nil && !now.Identity {
				empty = &again.Keys[i]
			}
			continue
		}
		j := slices.IndexFunc(first.Keys, func(m value.KeyPart) bool { return m.Name == now.Name && m.Value != nil })
		switch {
		case j < 0 || !differs(first.Keys[j].Value, now.Value):
			if stable == nil || !now.Identity {
				stable = &again.Keys[i]
			}
		case !now.Identity:
			fresh = &again.Keys[i]
		}
	}
	switch {
	case stable != nil && (fresh == nil || !stable.Identity && stable.SetAt.Inner.IsValid()):
		return site.Key{State: site.StableKey, Slot: stable.Name, Set: stable.SetAt.Inner}
	case fresh != nil:
		key := site.Key{State: site.FreshKey, Slot: fresh.Name, Set: fresh.SetAt.Inner}
		if d := fresh.Value.Fresh; d != nil {
			key.Made, key.Maker = d.At.Inner, d.Maker
		}
		return key
	case again.Hidden:
		return site.Key{}
	case empty != nil:
		return site.Key{State: site.NoKey, Slot: empty.Name}
	}
	return site.Key{State: site.NoKey}
}

func differs(first, again *value.Value) bool {
	redrawn := again.Fresh != nil && (first.Fresh == nil || first.Fresh.ID != again.Fresh.ID)
	return redrawn || again.DependsOn(value.FromCounter) && first.ID != again.ID
}
