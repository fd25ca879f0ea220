package probe

import (
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

func (m *machine) newDraw(c *call, l *lineage) {
	m.serial++
	l.draw = &draw{id: c.name, serial: m.serial, maker: c.text, at: m.here(), atStart: strings.HasPrefix(c.frame.rootFrame().fn.Name, "init$")}
}

// drawFresh returns the results of a source of fresh values.
func (m *machine) drawFresh(c *call, l lineage) []*value {
	m.newDraw(c, &l)
	if c.callee != nil && c.callee.Pkg == "time" {
		l.taint |= fromClock
	} else {
		l.taint |= fromRandom
	}
	results := c.results(l, nilVal)
	params := c.params()
	switch t := c.resultType(); {
	case len(params) == 1 && params[0].typ.Kind == ir.List:
		m.overwrite(&c.world, params[0], c.name, l)
	case l.taint&fromClock != 0 || c.callee == nil || !strings.HasPrefix(c.callee.Pkg, "math/rand"):
	case len(params) == 1 && params[0].kind == number:
		// A draw below n stands for n, the longest pause that it can make.
		results[0] = params[0].inheriting(l).clone()
		results[0].rough, results[0].id = true, c.name
	case t.Kind == ir.Float:
		results[0] = floatOf(1).inheriting(l)
		results[0].rough, results[0].id = true, c.name
	}
	if len(results) > 0 && results[0].kind == unknown {
		results[0].solid = true
	}
	return results
}

// wasFilledIn holds for a value that an earlier pass has drawn, unless there was one already.
func (m *machine) wasFilledIn(v *value) bool {
	t := m.trial
	return t != nil && v.kind != null && v.from(fromRandom) && v.draw != nil && !v.draw.atStart && v.draw.serial > t.firstSerial && v.draw.serial <= t.serial
}
