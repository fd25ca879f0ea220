package pause

import (
	"fmt"
	"go/ast"
	"slices"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

const backoffSource = `
// backoffDelay returns the pause after that many failed attempts. It %s, and gains up to
// half at random, so that clients which fail together do not retry together. It never exceeds the limit.
func backoffDelay(failures int, first, limit $time.Duration) $time.Duration {
	delay := $math.Min(%s, float64(limit)/1.5)
	return $time.Duration(delay * (1 + ${%s}.Float64()/2))
}`

// backoff returns a call that computes the pause, by the policy's growth.
func (p *fixer) backoff(failures, first, limit string) string {
	how, formula := "doubles", "float64(first)*$math.Pow(2, float64(failures-1))"
	switch p.Package.Pace.Growth {
	case catalog.Linear:
		how, formula = "grows in equal steps", "float64(first)*float64(failures)"
	case catalog.Constant:
		how, formula = "does not grow", "float64(first)"
	}
	random := "math/rand"
	if p.GoAtLeast("go1.22") && p.Dependency(random) == nil {
		random += "/v2"
	}
	return fmt.Sprintf("%s(%s, %s, %s)", p.Helper("backoffDelay", fmt.Sprintf(backoffSource, how, formula, random)), failures, edit.AmongArguments(first), edit.AmongArguments(limit))
}

// paced returns a call that computes the pause from a first one.
func (p *fixer) paced(failures string, first time.Duration) string {
	return p.backoff(failures, p.Duration(first), p.Duration(p.limit(first)))
}

// roomToGrow is how many times its first value a pause may reach, if the policy's cap is below that value.
const roomToGrow = 4

func (p *fixer) limit(first time.Duration) time.Duration {
	switch {
	case p.Site.Pause.Cap > first && !p.Site.Pause.RetryAfter:
		return p.Site.Pause.Cap
	case p.Package.Pace.Cap > first:
		return p.Package.Pace.Cap
	}
	return roomToGrow * first
}

// strengthenWaits keeps the first value of each pause, and computes the later ones from it.
func (p *fixer) strengthenWaits() {
	for _, w := range p.waits {
		old := p.setting(w)
		length, fixed := p.constant(old)
		switch {
		case edit.Names(p.Text(old), "backoffDelay"): // a second fix could only make it worse
		case fixed && p.tooShort(time.Duration(length)):
			p.reschedule(w, func(failures string) string { return p.paced(failures, p.Package.Pace.First) })
		case fixed || p.steady(old):
			p.reschedule(w, func(failures string) string { return p.backoff(failures, p.Text(old), p.limitOf(old)) })
		case len(p.waits) == 1 && p.Site.Pause.First > 0 && !p.Site.Pause.RetryAfter:
			p.reschedule(w, func(failures string) string { return p.paced(failures, p.first()) })
		}
	}
}

// steady reports whether a delay is a name or a field that no attempt changes.
func (p *fixer) steady(delay ast.Expr) bool {
	switch delay.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return p.Site.Pause.Growth == catalog.Constant && !slices.ContainsFunc(p.Free(delay), func(id *ast.Ident) bool { return p.Changes(p.Var(id)) })
	}
	return false
}

func (p *fixer) limitOf(first ast.Expr) string {
	if n, ok := p.constant(first); ok {
		return p.Duration(p.limit(time.Duration(n)))
	}
	return fmt.Sprintf("%d*%s", roomToGrow, p.Text(first))
}

// reschedule gives a wait a delay that depends on the number of failures, and removes what only served the old one.
func (p *fixer) reschedule(w wait, delay func(failures string) string) {
	old := p.setting(w)
	failures, advance := p.failures(old.Pos())
	if p.count(old.Pos()) == nil {
		p.Abandon()
		return
	}
	if advance != "" {
		p.Ahead(old, advance)
	}
	text := delay(failures)
	p.retune(w, old, text)
	p.Retire(text, old)
}

// first returns the user's first pause, unless it is no pause, the server's, or shorter than a policy allows.
func (p *fixer) first() time.Duration {
	written := slices.ContainsFunc(p.waits, func(w wait) bool {
		length, _ := p.constant(p.setting(w))
		return time.Duration(length) == p.Site.Pause.First
	})
	if p.tooShort(p.Site.Pause.First) || p.Site.Pause.RetryAfter && !written {
		return p.Package.Pace.First
	}
	return p.Site.Pause.First
}

func (p *fixer) tooShort(first time.Duration) bool {
	return first < time.Microsecond || p.Package.Pace != site.DefaultPace && first < p.Package.Pace.First
}
