package probe

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// A span is what a function may call, at any depth.
type span struct{ remote, blunt, pauses, logs bool }

// spanOf looks through a body that is too costly to run.
func (e *Engine) spanOf(fn *ir.Func) span {
	if s, ok := e.spans[fn]; ok {
		return s
	}
	e.spans[fn] = span{}
	var s span
	add := func(callee *ir.Callee) {
		if callee == nil || callee.Builtin {
			return
		}
		k := e.knowCallee(callee)
		below := span{remote: k.reach == catalog.Remote, blunt: k.effect() == catalog.Blunt || callee.Pkg == "os/exec"}
		below.pauses, below.logs = k.pauses, k.logs && callee.Pkg != "fmt"
		if k.body != nil && !k.logs {
			below = e.spanOf(k.body)
		}
		s = span{s.remote || below.remote, s.blunt || below.blunt, s.pauses || below.pauses, s.logs || below.logs}
	}
	for _, c := range fn.Consts {
		add(fn.Callee(c.Callee))
	}
	for _, block := range fn.Blocks {
		for i := range block.Instrs {
			add(fn.Callee(block.Instrs[i].Callee))
			s.pauses = s.pauses || block.Instrs[i].Op == ir.Recv || block.Instrs[i].Op == ir.Select
		}
	}
	e.spans[fn] = s
	return s
}
