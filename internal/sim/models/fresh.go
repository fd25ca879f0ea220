package models

import (
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// drawsFresh holds for a source of fresh values.
func (m *Interpreter) drawsFresh(c *calls.Call) bool {
	unseen := c.Body == nil && c.Reach == ""
	return c.Effect() == catalog.Fresh || unseen && len(c.Params()) == 0 && m.Guessed(m.Guess.Generator(c.Short))
}

func (m *Interpreter) newSource(c *calls.Call, l *value.Provenance) {
	m.Serial++
	atStart := strings.HasPrefix(c.Frame.RootFrame().Func.Name, "init$")
	l.Fresh = &value.Source{ID: c.ID, Serial: m.Serial, Maker: c.Text, At: m.Here(), Pos: m.PosOf(c.Frame.Func, c.Frame.Instr),
		AtStart: atStart}
	for f := c.Frame; f != nil && m.inAttempts(); f = f.Parent {
		if pos := m.Pos(f); pos.IsValid() {
			l.Fresh.Via = append(l.Fresh.Via, pos)
		}
	}
}

// freshResults returns the results of a source of fresh values.
func (m *Interpreter) freshResults(c *calls.Call, l value.Provenance) []*value.Value {
	m.newSource(c, &l)
	if c.Target != nil && c.Target.Pkg == "time" {
		l.Taint |= value.FromClock
	} else {
		l.Taint |= value.FromRandom
	}
	results := c.Results(l, value.Nil)
	params := c.Params()
	switch t := c.ResultType(); {
	case len(params) == 1 && params[0].Type.Kind == ir.List:
		m.Overwrite(&c.Path, params[0], c.ID, l)
	case l.Taint&value.FromClock != 0 || c.Target == nil || !strings.HasPrefix(c.Target.Pkg, "math/rand"):
	case len(params) == 1 && params[0].Kind == value.Number:
		// A draw below n stands for n, the longest pause that it can make.
		results[0] = params[0].Inheriting(l).Clone()
		results[0].Approximate, results[0].ID = true, c.ID
	case t.Kind == ir.Float:
		results[0] = value.FloatOf(1).Inheriting(l)
		results[0].Approximate, results[0].ID = true, c.ID
	}
	if len(results) > 0 && results[0].Kind == value.Unknown {
		results[0].NonNil = true
	}
	return results
}

// isRemembered holds for a value that an earlier pass has drawn, unless there was one already.
func (m *Interpreter) isRemembered(v *value.Value) bool {
	if !m.inTrial() || v.Kind == value.Null || v.Fresh == nil || !v.DependsOn(value.FromRandom) {
		return false
	}
	return !v.Fresh.AtStart && m.Scenario.FirstSerial < v.Fresh.Serial && v.Fresh.Serial <= m.Scenario.Serial
}
