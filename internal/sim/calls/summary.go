package calls

import (
	"net/http"
	"slices"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/state"
)

// A Summary is what a function may call, at any depth.
type Summary struct{ Remote, Blunt, Pauses, Logs, Writes bool }

func (s Summary) union(other Summary) Summary {
	return Summary{
		Remote: s.Remote || other.Remote, Blunt: s.Blunt || other.Blunt, Pauses: s.Pauses || other.Pauses,
		Logs: s.Logs || other.Logs, Writes: s.Writes || other.Writes,
	}
}

// SummaryOf looks through a body that is too costly to run. Mutually recursive functions share one summary.
func (e *Program) SummaryOf(fn *ir.Func) Summary {
	if s, ok := e.summaries[fn]; ok {
		return s
	}
	var s Summary
	members := []*ir.Func{fn}
	e.summaries[fn] = s
	add := func(callee *ir.Callee) {
		if callee == nil || callee.Builtin {
			return
		}
		switch k := e.KnowCallee(callee); {
		case k.Body == nil || k.Logs:
			s = s.union(e.summaryOfUnseen(callee, k))
		case !k.Body.MutuallyRecursive(fn):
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

func (e *Program) summaryOfUnseen(callee *ir.Callee, k *state.Callee) Summary {
	s := Summary{
		Remote: k.Reach == catalog.Remote, Blunt: k.Effect() == catalog.Blunt || callee.Pkg == "os/exec",
		Pauses: k.Pauses, Logs: k.Logs && callee.Pkg != "fmt",
	}
	if k.Entry != nil {
		s.Writes = k.Entry.Effect == catalog.Write || k.Entry.Method == http.MethodPost
	} else if k.Reach == "" {
		harm, _ := e.Guess.Harm(k.Short)
		s.Writes = harm != ""
	}
	return s
}
