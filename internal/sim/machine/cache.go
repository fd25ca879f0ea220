package machine

import (
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Cache holds what all the machines of one package share. It is not safe for concurrent use.
type Cache struct {
	// Statics are the objects that package variables and constructors have made. Every path sees them.
	Statics map[value.ID]*state.Object

	// Entered, unless it is nil, collects the names of the package's own functions that are run.
	Entered map[string]bool

	own    *ir.Unit
	consts map[*ir.Func][]*value.Value
	live   map[*ir.Func][][]ir.Reg
}

// NewCache returns the cache of the package under analysis.
func NewCache(own *ir.Unit) *Cache {
	return &Cache{
		Statics: map[value.ID]*state.Object{},
		own:     own,
		consts:  map[*ir.Func][]*value.Value{},
		live:    map[*ir.Func][][]ir.Reg{},
	}
}

func (c *Cache) liveIn(fn *ir.Func) [][]ir.Reg {
	if c.live[fn] == nil {
		c.live[fn] = fn.LiveIn()
	}
	return c.live[fn]
}

func (c *Cache) constants(fn *ir.Func) []*value.Value {
	values, ok := c.consts[fn]
	if !ok {
		for _, operand := range fn.Consts {
			values = append(values, constant(fn, operand))
		}
		c.consts[fn] = values
	}
	return values
}

func constant(fn *ir.Func, c ir.Const) *value.Value {
	t := fn.Type(c.Type)
	switch c.Kind {
	case ir.Zero:
		return value.ZeroOf(t)
	case ir.Number:
		return value.NumberOf(c.Int)
	case ir.Real:
		return value.FloatOf(c.Float)
	case ir.Truth:
		return value.True
	case ir.Text:
		return value.TextOf(c.Str).Inheriting(value.Provenance{Origin: fn})
	case ir.Sentinel:
		return value.SentinelOf(c.Pkg, c.Str, t)
	case ir.Foreign:
		return value.UnknownOf(value.ID(c.Int).Named(c.Pkg), t, 0)
	case ir.Global:
		name := GlobalID(c.Pkg, c.Str)
		return &value.Value{
			Kind: value.Ref, ID: name, Obj: name, Type: t, Num: -1,
			Pkg: c.Pkg, Str: c.Str, Rest: value.UnknownOf(name, t, 0),
		}
	case ir.Function:
		callee := fn.Callee(c.Callee)
		return &value.Value{Kind: value.Closure, ID: value.ID(0).Named(callee.Symbol()), Type: t, Callee: callee}
	}
	return value.Absent
}
