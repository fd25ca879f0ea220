package agents

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/site"
)

// guesser needs no catalog, as no setting extends the words for agents.
var guesser = guess.New(catalog.Words{})

// because returns a reason that rests on types and data flow.
func because(id, claim string, pos token.Pos) site.Reason {
	return site.Reason{ID: id, Basis: site.ByFlow, Claim: claim, Pos: pos}
}

// A journal holds the reasons that have come up in a package, each once for its place.
type journal map[site.Reason]bool

// guessed records a hit, and reports whether there is one.
func (j journal) guessed(hit guess.Hit, pos token.Pos) bool {
	if hit.Fired() {
		j[hit.Reason(pos)] = true
	}
	return hit.Fired()
}

// explain adds to each verdict the reasons that lie within its code.
func (j journal) explain(verdicts []Verdict) {
	var reasons []site.Reason
	for reason := range j {
		reasons = append(reasons, reason)
	}
	slices.SortFunc(reasons, func(a, b site.Reason) int {
		return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Evidence, b.Evidence))
	})
	index := func(pos token.Pos) int {
		i, _ := slices.BinarySearchFunc(reasons, pos, func(r site.Reason, pos token.Pos) int { return cmp.Compare(r.Pos, pos) })
		return i
	}
	for i, v := range verdicts {
		verdicts[i].Notes = slices.Clip(reasons[index(v.Node.Pos()):index(v.Node.End())])
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return cmp.Compare(a.Node.Pos(), b.Node.Pos()) })
}

// decideLoop records what a loop, a recursion or a runner is taken for.
func (s *survey) decideLoop(fn *ssa.Function, node ast.Node, reasons ...site.Reason) {
	if node != nil {
		s.found.LoopVerdicts = append(s.found.LoopVerdicts, Verdict{Node: node, Func: ssautil.HolderName(fn), Reasons: reasons})
	}
}
