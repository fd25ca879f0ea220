package state

import (
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/sim/value"
)

func TestForksAreIndependent(t *testing.T) {
	s := &State{Path: Path{Trace: &Trace{}}, Regs: []*value.Value{value.True}, Defers: make([]Deferred, 0, 1)}
	fork := s.Fork()
	fork.Regs[0] = value.False
	fork.Note().Reported = true
	fork.Defers = append(fork.Defers, Deferred{Args: fork.Regs})
	s.Defers = append(s.Defers, Deferred{})
	if s.Regs[0] != value.True || s.Trace.Reported || fork.Defers[0].Args == nil {
		t.Errorf("one fork sees the other's change: %+v, %+v", s, fork)
	}
}

func TestApart(t *testing.T) {
	first := &Trace{Failed: &Operation{ID: 1}, FailedPass: 1}
	for name, other := range map[string]*Trace{
		"no failure":        {},
		"another operation": {Failed: &Operation{ID: 2}, FailedPass: 1},
		"another pass":      {Failed: &Operation{ID: 1}, FailedPass: 2},
	} {
		if !first.Apart(other) {
			t.Errorf("a path may merge with one of %s", name)
		}
	}
	if first.Apart(&Trace{Failed: &Operation{ID: 1}, FailedPass: 1, Hits: 2}) {
		t.Error("paths with one failure may not merge")
	}
}

func TestMergeErrsOnTheSideOfSilence(t *testing.T) {
	careless := &Trace{Spent: []value.ID{1, 2}, SinceFailure: SinceFailure{ResponseOpen: true, Calls: &CallSet{Symbol: "b"}}}
	careful := &Trace{Spent: []value.ID{2}, SinceFailure: SinceFailure{
		Reported: true, Pause: value.NumberOf(5), Calls: &CallSet{Symbol: "a", Next: careless.Calls},
	}}
	for _, merged := range []*Trace{careless.Merge(careful), careful.Merge(careless)} {
		if merged.ResponseOpen || !merged.Reported || merged.Pause == nil {
			t.Errorf("what excuses one path is lost: %+v", merged)
		}
		if !slices.Equal(merged.Spent, []value.ID{2}) || !slices.Equal(merged.Calls.Symbols(), []string{"a", "b"}) {
			t.Errorf("spent: %v, calls: %v", merged.Spent, merged.Calls.Symbols())
		}
	}
}
