// Package pause holds the fixes that add or mend the pause between attempts.
package pause

import (
	"go/ast"
	"go/types"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A fixer builds one fix of a site's pause.
type fixer struct {
	*attempt.Retry
	set   *edit.Set
	waits []wait

	counts       string   // what a counter that the fix adds would count
	counter      *counter // the one that the fix adds, made on first use
	lastResponse string   // the variable that carries a response to the next attempt, once there is one
	obeys        bool     // some pause is as long as the server asks
}

// build returns the fix that mend makes, under the title that it returns.
func build(pass *analysis.Pass, pkg *site.Package, s *site.Site, mend func(*fixer) string) []edit.Proposal {
	r := attempt.New(pass, pkg, s)
	if r == nil {
		return nil
	}
	p := &fixer{Retry: r, counts: "failures", set: r.Set()}
	p.waits, p.Aim.Pause = p.findWaits(), true
	return p.set.Done(mend(p))
}

// Add returns the fix for attempts that follow each other at once.
func Add(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	return build(pass, pkg, s, func(p *fixer) string {
		p.floorServerDelays()
		return p.add()
	})
}

// Obey returns the fix for a pause that ignores Retry-After.
func Obey(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	return build(pass, pkg, s, func(p *fixer) string {
		p.obeyServer()
		return "Wait as long as Retry-After asks"
	})
}

// Strengthen returns the fix for a pause that lacks growth, jitter or a cap.
func Strengthen(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	return build(pass, pkg, s, func(p *fixer) string {
		if s.Form == site.Library {
			p.configureLibrary()
		} else {
			p.strengthenWaits()
		}
		return "Make the pause grow, with jitter and a cap"
	})
}

// Listen returns the fix for a pause that ignores the context.
func Listen(pass *analysis.Pass, pkg *site.Package, s *site.Site) []edit.Proposal {
	return build(pass, pkg, s, func(p *fixer) string {
		for _, w := range p.waits {
			if !w.sleeps {
				continue
			}
			text := p.interruptible(w.stmt, p.Text(w.delay))
			if text == "" {
				p.Abandon()
			}
			p.replaceSleep(w, text)
		}
		return "End the pause when the context ends"
	})
}

func (p *fixer) isDuration(e ast.Expr) bool {
	_, pointer := p.TypeOf(e).(*types.Pointer)
	return !pointer && edit.IsNamed(p.TypeOf(e), "time", "Duration")
}

// constant returns the value of an integer constant, which may have passed through variables.
func (p *fixer) constant(e ast.Expr) (int64, bool) { return p.IntOf(p.Origin(e)) }

// tiny reports whether e is a constant too short to be a pause.
func (p *fixer) tiny(e ast.Expr) bool {
	n, ok := p.constant(e)
	return ok && p.isDuration(e) && time.Duration(n) < time.Microsecond
}
