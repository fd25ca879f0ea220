package models

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/site"
)

// Chain returns the calls that lead from a frame to the current instruction.
func (m *Interpreter) Chain(from *machine.Frame) []site.Step {
	steps := make([]site.Step, 0, max(m.Top.Depth-from.Depth, 0)+1)
	var callee *machine.Frame
	for f := m.Top; f != nil && f != from.Parent; f, callee = f.Parent, f {
		step := site.Step{Name: f.Instr.Name, Pos: m.Pos(f), At: m.PosOf(f.Func, f.Instr)}
		if callee != nil {
			if strings.Contains(callee.Func.Name, "$") {
				continue
			}
			step.Name, step.Symbol = callee.Func.Name, callee.Func.Unit().Path+"."+callee.Func.Name
		} else if c := f.Func.Callee(f.Instr.Callee); c != nil {
			step.Symbol = c.Symbol()
		}
		steps = append(steps, step)
	}
	slices.Reverse(steps)
	return steps
}

// ChainTo returns the calls that lead from the site under study to a frame.
func (m *Interpreter) ChainTo(f *machine.Frame) []site.Step {
	if f == m.Scenario.Frame {
		return []site.Step{{Name: "the inner loop"}}
	}
	top := m.Top
	defer func() { m.Top = top }()
	m.Top = f.Parent
	return m.Chain(m.Scenario.Frame)
}
