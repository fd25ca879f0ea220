package study

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/trial"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// describeWrites records the writes that are sent again, each with the failure that shows best why that does harm.
func (m *simulation) describeWrites(s *site.Site, tab *table) {
	index := map[value.ID]int{}
	for _, row := range tab.rows {
		for _, step := range row.steps {
			for _, r := range step.repeats {
				for sent := r.Trace.Sent; sent != nil; sent = sent.Next {
					w, ok := m.repeatedWrite(s, row, step, r, sent)
					switch i, seen := index[sent.Op.ID]; {
					case !ok:
					case !seen:
						index[sent.Op.ID], s.Writes = len(s.Writes), append(s.Writes, w)
					case weightOf(w) > weightOf(s.Writes[i]):
						s.Writes[i] = w
					}
				}
			}
		}
	}
}

// weightOf orders the accounts of one write: its own ambiguous failure is the plainest.
func weightOf(w site.Write) int {
	switch {
	case w.Repeated != "" && w.Later == "":
		return 3
	case w.Repeated != "":
		return 2
	case w.MayRepeat:
		return 1
	}
	return 0
}

// repeatedWrite describes the latest operation in sent, if it is a write that a path sends again
// after some step of the attempt has had the failure of a row.
func (m *simulation) repeatedWrite(s *site.Site, row, step *row, r trial.Repeat, sent *state.OpList) (site.Write, bool) {
	first, again := r.Trace.SentBefore.Find(sent.Op.ID), sent.Op
	if first == nil || again.Write == nil || first.Write == nil || again.Pending {
		return site.Write{}, false
	}
	w := site.Write{
		Name: again.Attempt.Name, What: again.Write.What, Harm: again.Write.Consequence, Chain: again.Attempt.Chain,
		Entry: again.Callee.Entry, HTTP: again.HTTP, Request: again.Write.Request,
		Uncertain: again.Write.Uncertain, Minor: again.Write.Minor, Key: compareKeys(first.Write, again.Write),
	}
	failure, succeeded := row.Failure, again.ID != r.Op.ID
	if asked := r.Trace.Lookup; asked != nil && !succeeded && isSameService(asked, again) {
		w.Minor = true // only a write that shows late is then repeated
	}
	if succeeded && w.Minor && m.getsCredentials(again) {
		return site.Write{}, false // they are kept for the next attempt
	}
	if w.MayRepeat = failure.Ambiguous; succeeded {
		w.MayRepeat = !m.isUsersError(failure, r.Op) && mayFailAfter(again, r.Op, row) && !m.looksFirst(r, sent)
	}
	if w.MayRepeat && step.Verdict == site.Retried {
		w.Repeated = failure.String()
		if s.Attempt.GRPC && failure.Code != "" && failure.Name != catalog.Timeout {
			w.Repeated = failure.Code
		}
		if succeeded {
			w.Later, w.Witness = nameBeside(r.Op, again), m.witnessOf(step, "")
		}
	}
	return w, !w.Uncertain || w.Key.State == site.FreshKey
}

// mayFailAfter reports whether a later step can really have the failure of a row. Every step is tried with every
// failure, but one that the write's own attempts are repeated for, such as a 429, is most likely the write's alone.
func mayFailAfter(write, later *state.Operation, decided *row) bool {
	switch f := decided.Failure; {
	case f.Ambiguous, f.Name == catalog.Malformed && later.Callee.Effect() == catalog.Decode:
		return true
	case trial.IsLocal(later), f.Context:
		return false
	case f.IsContention(), isSameService(write, later):
		return true
	}
	return !slices.ContainsFunc(decided.steps, func(step *row) bool { return step.op.ID == write.ID })
}

// isUsersError holds for a sentinel or a type of the user's own, where the operation is a library's and cannot return it.
func (m *simulation) isUsersError(f catalog.Failure, op *state.Operation) bool {
	pkg, _ := calls.SplitSymbol(f.Symbol)
	unit := m.Code.Unit(pkg)
	return unit != nil && unit.Own && op.Callee.Library != nil && f.Name[0] != '"' && !f.IsContention()
}

// looksFirst reports whether an attempt asks the service before it writes there, and so may find the earlier write.
func (m *simulation) looksFirst(r trial.Repeat, write *state.OpList) bool {
	asked := false
	for sent := write.Next; sent != nil; sent = sent.Next {
		asked = asked || sent.Op.Attempt.Effect == catalog.Read && isSameService(sent.Op, write.Op)
	}
	ignoresResult := func(name value.ID, _, _ state.Polarity) bool { return m.Atoms[name].Taint&value.FromResult == 0 }
	return asked && !r.Condition.Diff(nil, ignoresResult)
}

// isSameService holds for two requests, two statements, or two methods of one type.
func isSameService(a, b *state.Operation) bool {
	if a.HTTP || b.HTTP || a.SQL || b.SQL {
		return a.HTTP == b.HTTP && a.SQL == b.SQL
	}
	receiver, _, isMethod := strings.Cut(a.Callee.Name, ".")
	return isMethod && strings.HasPrefix(b.Callee.Name, receiver+".")
}

// nameBeside names an operation by the first call that leads to it and not to another.
func nameBeside(op, other *state.Operation) string {
	if op.Callee.Effect() == catalog.Commit {
		return "the commit"
	}
	if op.Attempt.Name != other.Attempt.Name {
		return op.Attempt.Name
	}
	for i, step := range op.Attempt.Chain {
		if i >= len(other.Attempt.Chain) || step != other.Attempt.Chain[i] {
			return step.Name
		}
	}
	return "a later step"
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
		case j < 0 || !differs(first.Keys[j].Value, now.Value) || isLoadedOrSaved(now.Value):
			if stable == nil || !now.Identity {
				stable = &again.Keys[i]
			}
		case !now.Identity:
			fresh = &again.Keys[i]
		}
	}
	switch {
	case stable != nil && (fresh == nil || !stable.Identity && stable.SetAt.Inner.IsValid()):
		passed := !stable.Identity && stable.Value.Kind == value.Unknown && stable.Value.DependsOn(value.FromParam)
		return site.Key{State: site.StableKey, Slot: stable.Name, Set: stable.SetAt.Inner, Passed: passed}
	case fresh != nil:
		key := site.Key{State: site.FreshKey, Slot: fresh.Name, Set: fresh.SetAt.Inner}
		if d := fresh.Value.Fresh; d != nil {
			key.Made, key.Via, key.Maker, key.Source = d.At.Inner, d.Via, d.Maker, d.Pos
		}
		return key
	case first.Hidden, again.Hidden:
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

// isLoadedOrSaved holds for a key that is what a store has returned on some paths,
// and on the others a fresh value that is then stored.
func isLoadedOrSaved(key *value.Value) bool {
	return key.Kind == value.Unknown && key.DependsOn(value.FromResult) && key.Fresh != nil && key.Fresh.Saved
}
