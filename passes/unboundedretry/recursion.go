package unboundedretry

import (
	"go/ast"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
)

// loopInstead turns a function that returns a call of itself into a counted loop. Its signature has no room for a count.
func loopInstead(r *attempt.Retry) {
	a := r.Attempt()
	if a == nil {
		return
	}
	points := a.Rounds()
	if len(points) != 1 || points[0].Next == nil || points[0].Pos <= a.Stmt.Pos() {
		return
	}
	most, declaration := r.LimitName(catalog.Attempts)
	count := r.Name("attempt", "try")
	a.Put(points[0], edit.Block("if "+count+" >= "+most, a.GiveUp(points[0], most)))
	r.Iterate(r.Site.Stmt.(*ast.CallExpr), declaration, "for "+count+" := 1; ; "+count+"++")
}
