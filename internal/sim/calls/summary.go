package calls

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// A summary is what a function may call, at any depth.
type summary struct{ Remote, Blunt, Pauses, Logs, Writes bool }

func (s summary) union(other summary) summary {
	return summary{s.Remote || other.Remote, s.Blunt || other.Blunt, s.Pauses || other.Pauses, s.Logs || other.Logs, s.Writes || other.Writes}
}

// SummaryOf looks through a body that is too costly to run. Mutually recursive functions have one span.
func (e *Program) SummaryOf(fn *ir.Func) summary {
	if s, ok := e.summaries[fn]; ok {
		return s
	}
	var s summary
	members := []*ir.Func{fn}
	e.summaries[fn] = s
	add := func(callee *ir.Callee) {
		if callee == nil || callee.Builtin {
			return
		}
		switch k := e.KnowCallee(callee); {
		case k.Body == nil || k.Logs:
			s = s.union(e.summaryOfUnseen(callee, k))
		case !k.Body.Tangled(fn):
			s = s.union(e.SummaryOf(k.Body))
		case !slices.Contains(members, k.Body):
			members = append(members, k.Body)
		}
	}
	for i := 0; i < len(members); i++ {
		member := members[i]
		for _, c := range member.Consts {
			add(member.Callee(c.Callee))
			s.Writes = s.Writes || c.Kind == ir.Text && (c.Str == http.MethodPost || c.Str == http.MethodPatch)
		}
		for _, block := range member.Blocks {
			for _, in := range block.Instrs {
				add(member.Callee(in.Callee))
				s.Pauses = s.Pauses || in.Op == ir.Recv || in.Op == ir.Select
			}
		}
	}
	for _, member := range members {
		e.summaries[member] = s
	}
	return s
}

func (e *Program) summaryOfUnseen(callee *ir.Callee, k *state.Callee) summary {
	s := summary{
		Remote: k.Reach == catalog.Remote, Blunt: k.Effect() == catalog.Blunt || callee.Pkg == "os/exec",
		Pauses: k.Pauses, Logs: k.Logs && callee.Pkg != "fmt",
	}
	if k.Entry != nil {
		s.Writes = k.Entry.Effect == catalog.Write || k.Entry.Method == http.MethodPost
	} else {
		s.Writes = k.Reach == "" && e.ConsequenceOf(k.Short) != ""
	}
	return s
}
