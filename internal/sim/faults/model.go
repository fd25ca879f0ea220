package faults

import (
	"github.com/retrylint/retrylint/internal/sim/scenario"
)

// An Observer decides what code learns from a failure, and notes what it does with it.
type Observer struct {
	*scenario.Run
	// Message returns the text of a sentinel, or value.Hole.
	Message func(pkg, name string) string
}

// inTrial reports whether a retry is being tried: its attempts, or what follows them.
func (m Observer) inTrial() bool { return m.Scenario.InTrial() }

func (m Observer) inAftermath() bool { return m.Scenario.Phase == scenario.Aftermath }
