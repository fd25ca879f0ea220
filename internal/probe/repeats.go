package probe

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// describeRepeats records what the paths that come back to the operation show:
// the writes that they repeat, the retries within, and what they leave spent or open.
func (m *machine) describeRepeats(s *site.Site, tab *table) {
	written := map[id]int{}
	for _, row := range tab.rows {
		s.ReadsText = s.ReadsText || row.trace.readsText
		if !s.TextTest.IsValid() {
			s.TextTest = row.trace.textTest
		}
		for _, r := range row.others {
			for sent := r.trace.sent; sent != nil; sent = sent.next {
				m.describeWrite(s, written, row.Failure, r.trace.sentBefore.find(sent.op.id), sent.op)
				if s.SpentBody == nil && row.Failure.Name != catalog.Refused && (sent.op.id == r.op.id || sent.op.attempt.Reach == catalog.Local) {
					s.SpentBody = sent.op.spent
				}
			}
			if inner := r.trace.inner; inner != nil && len(s.Inner) == 0 && (r.op.attempt.Effect != catalog.Probe || len(tab.ops) == 1) && multiplies(row.Failure) && !r.op.renews() && !isWait(inner) {
				s.Inner = append(s.Inner, *inner)
			}
		}
		if row.Verdict == site.Retried && row.trace.openAnswer && s.OpenBody == nil {
			s.OpenBody = &site.Resource{Made: row.op.at.inner, Used: row.op.call}
		}
	}
}

// isWait holds for an inner retry that the attempt reaches through a function that is named for waiting.
func isWait(inner *site.Inner) bool {
	return slices.ContainsFunc(inner.Chain, func(step site.Step) bool { return waiters.Starts(lastName(step.Name)) })
}

// multiplies holds for a failure whose inner retries are further attempts, rather than a wait, a fresh read or a repair.
func multiplies(f catalog.Failure) bool {
	return f.Class != catalog.Contended && f.Class != catalog.Absent && f.Class != catalog.Permanent && !f.Context
}

// describeWrite records a write that is sent again after a failure.
func (m *machine) describeWrite(s *site.Site, written map[id]int, failure catalog.Failure, first, again *operation) {
	if first == nil || again.write == nil || first.write == nil || again.pending {
		return
	}
	i, seen := written[again.id]
	if seen && (s.Writes[i].Repeated != "" || !failure.Ambiguous) {
		return
	}
	w := site.Write{
		What: again.write.what, Harm: again.write.harm, Chain: again.attempt.Chain, Entry: again.known.entry, HTTP: again.http,
		Request: again.write.request, Uncertain: again.write.uncertain, Key: compareKeys(first.write, again.write),
	}
	if failure.Ambiguous {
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
		written[again.id], s.Writes = len(s.Writes), append(s.Writes, w)
	}
}

// compareKeys judges a write's key by the values that it has in two attempts.
func compareKeys(first, again *write) site.Key {
	var fresh, stable, empty *mark
	for i, now := range again.marks {
		if now.val == nil {
			if empty == nil && !now.identity {
				empty = &again.marks[i]
			}
			continue
		}
		j := slices.IndexFunc(first.marks, func(m mark) bool { return m.name == now.name && m.val != nil })
		switch {
		case j < 0 || !differs(first.marks[j].val, now.val):
			if stable == nil || !now.identity {
				stable = &again.marks[i]
			}
		case !now.identity:
			fresh = &again.marks[i]
		}
	}
	switch {
	case stable != nil && (fresh == nil || !stable.identity && stable.set.inner.IsValid()):
		return site.Key{State: site.StableKey, Slot: stable.name, Set: stable.set.inner}
	case fresh != nil:
		key := site.Key{State: site.FreshKey, Slot: fresh.name, Set: fresh.set.inner}
		if d := fresh.val.draw; d != nil {
			key.Made, key.Maker = d.at.inner, d.maker
		}
		return key
	case again.hidden:
		return site.Key{}
	case empty != nil:
		return site.Key{State: site.NoKey, Slot: empty.name}
	}
	return site.Key{State: site.NoKey}
}

func differs(first, again *value) bool {
	redrawn := again.draw != nil && (first.draw == nil || first.draw.id != again.draw.id)
	return redrawn || again.from(fromCounter) && first.id != again.id
}
