package trial

import (
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// unrolledRetry is how many attempts of a retry within the attempt are run one by one.
const unrolledRetry = 25

// OnLoop runs a retry within the attempt, and notes on each path how often it has repeated the failure.
func (t *Trial) OnLoop(f *machine.Frame, loop int, states []*state.State) ([]machine.Flow, bool) {
	if !slices.ContainsFunc(f.Func.Retries, func(r ir.Retry) bool { return r.Loop == loop && !r.Contention }) {
		return nil, false
	}
	repeated := map[value.ID]bool{} // the failures that this loop has retried
	failedBefore := slices.ContainsFunc(states, func(s *state.State) bool { return t.HasFailed(s.Trace) })
	return t.m.Unroll(f, loop, states, machine.Unrolling{
		Limit: unrolledRetry, Cause: value.FromInner,
		OnExit: func(s *state.State, widened bool) {
			if repeated[s.Trace.Failure()] {
				t.m.noteInner(f, s, !widened)
			}
		},
		OnAgain: func(states []*state.State) {
			for _, s := range states {
				if !failedBefore && t.HasFailed(s.Trace) && !s.Trace.Failed.Soft {
					repeated[s.Trace.Failure()] = true
				}
			}
		},
	}), true
}

// noteInner records that a path has been through a retry within the attempt.
func (m *Simulator) noteInner(f *machine.Frame, s *state.State, counted bool) {
	if s.Trace.Hits < 2 && counted {
		return
	}
	inner := &site.Inner{Chain: m.ChainTo(f)}
	if counted {
		inner.Attempts = s.Trace.Hits
	}
	s.Note().Inner = inner
}
