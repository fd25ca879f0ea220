package probe

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// A span is what a function may call, at any depth.
type span struct{ remote, blunt, pauses, logs, writes bool }

func (s span) union(other span) span {
	return span{s.remote || other.remote, s.blunt || other.blunt, s.pauses || other.pauses, s.logs || other.logs, s.writes || other.writes}
}

// spanOf looks through a body that is too costly to run. Mutually recursive functions have one span.
func (e *Engine) spanOf(fn *ir.Func) span {
	if s, ok := e.spans[fn]; ok {
		return s
	}
	var s span
	members := []*ir.Func{fn}
	e.spans[fn] = s
	add := func(callee *ir.Callee) {
		if callee == nil || callee.Builtin {
			return
		}
		switch k := e.knowCallee(callee); {
		case k.body == nil || k.logs:
			s = s.union(e.spanOfUnseen(callee, k))
		case !k.body.Tangled(fn):
			s = s.union(e.spanOf(k.body))
		case !slices.Contains(members, k.body):
			members = append(members, k.body)
		}
	}
	for i := 0; i < len(members); i++ {
		member := members[i]
		for _, c := range member.Consts {
			add(member.Callee(c.Callee))
			s.writes = s.writes || c.Kind == ir.Text && (c.Str == http.MethodPost || c.Str == http.MethodPatch)
		}
		for _, block := range member.Blocks {
			for _, in := range block.Instrs {
				add(member.Callee(in.Callee))
				s.pauses = s.pauses || in.Op == ir.Recv || in.Op == ir.Select
			}
		}
	}
	for _, member := range members {
		e.spans[member] = s
	}
	return s
}

func (e *Engine) spanOfUnseen(callee *ir.Callee, k *knowledge) span {
	s := span{
		remote: k.reach == catalog.Remote, blunt: k.effect() == catalog.Blunt || callee.Pkg == "os/exec",
		pauses: k.pauses, logs: k.logs && callee.Pkg != "fmt",
	}
	if k.entry != nil {
		s.writes = k.entry.Effect == catalog.Write || k.entry.Method == http.MethodPost
	} else {
		s.writes = k.reach == "" && e.harmOf(k.short) != ""
	}
	return s
}
