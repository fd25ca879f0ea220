package suite

import (
	"go/ast"
	"go/token"
	"testing"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// With its wiring, a helper can be too costly to study by itself, and its flaw then seems to be each caller's.
func TestAWiredCallDoesNotRepeatItsHelpersFinding(t *testing.T) {
	at := func(pos token.Pos, helper *site.Site) *site.Site {
		return &site.Site{Stmt: &ast.ForStmt{For: pos}, Helper: helper}
	}
	found := func(name string, s *site.Site) Finding { return Finding{Rule: name, Finding: rule.Finding{Site: s}} }
	inner := at(1, nil)
	outer := at(2, inner)
	sites, findings := []*site.Site{inner, outer, at(3, outer), at(4, nil)}, []Finding{found("hotretry", inner)}
	for _, test := range []struct {
		rule string
		pos  token.Pos
		want bool
	}{
		{"hotretry", 2, true},
		{"hotretry", 3, true},
		{"unkeyedwrite", 3, false},
		{"hotretry", 4, false},
		{"hotretry", 5, false},
	} {
		if got := liesInHelper(found(test.rule, at(test.pos, nil)), sites, findings); got != test.want {
			t.Errorf("%s at %d: got %t, want %t", test.rule, test.pos, got, test.want)
		}
	}
}
