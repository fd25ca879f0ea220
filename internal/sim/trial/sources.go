package trial

import (
	"go/token"
	"iter"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// This file records where the errors of each call in the site come from.

// A source is a [site.Source] in the making.
type source struct {
	site.Source
	bodies     []*ir.Func  // whose errors data flow will add
	unanswered []token.Pos // the returns that a failure without a response comes to
}

// sourcesAbove yields the source of each call in the site's declaration that has led to a frame's instruction.
func (t *Trial) sourcesAbove(f *machine.Frame) iter.Seq[*source] {
	return func(yield func(*source) bool) {
		for f := f; f != nil; f = f.Parent {
			if !f.InRoot() {
				continue
			}
			sources, pos := t.Cycle.Errors.sources, t.m.Pos(f)
			if sources[pos] == nil {
				sources[pos] = &source{Source: site.Source{Call: pos}}
			}
			if !yield(sources[pos]) {
				return
			}
		}
	}
}

// noteSource notes a call that can fail. Data flow follows the static calls below the site by itself.
func (t *Trial) noteSource(c *calls.Call) {
	if !t.records() || t.Consulting || t.aside != nil || c.ErrorIndex() < 0 {
		return
	}
	unseen, called := c.Body == nil || t.m.Costly[c.Body], c.Frame.Func.Callee(c.Frame.Instr.Callee)
	adds := c.Body != nil && (c.Frame.InRoot() || called == nil || called.Dynamic || called != c.Target)
	if !unseen && !adds {
		return
	}
	callee := site.Member{Pkg: declarerOf(c).Pkg}
	if c.Target != nil {
		callee.Name = c.Target.Name
	}
	for s := range t.sourcesAbove(c.Frame) {
		if adds {
			s.bodies = addOnce(s.bodies, c.Body)
		}
		if unseen {
			s.Unseen = addOnce(s.Unseen, callee)
		}
	}
}

// noteText notes a return whose error keeps no more of a failure than its text.
func (t *Trial) noteText(f *machine.Frame, o *machine.Outcome, err *value.Value) {
	holdsMore := func(link *value.Value) bool {
		return link.Aspect == value.InjectedError || link.Kind != value.ErrorValue && link.Aspect != value.Sentinel
	}
	plain := !slices.ContainsFunc(t.m.ErrorTree(&o.Path, err), holdsMore)
	for s := range t.sourcesAbove(f.Parent) {
		switch {
		case !o.Trace.Answered:
			s.Lossy, s.unanswered = s.Lossy || plain, addOnce(s.unanswered, t.m.PosOf(f.Func, o.Ret))
		case plain && o.Trace.StatusTested:
			s.Statuses = addOnce(s.Statuses, t.m.PosOf(f.Func, o.Ret))
		}
	}
}

// Sources returns what the trials so far have shown.
func (l *errorLog) Sources() (sources []site.Source) {
	for _, pos := range slices.Sorted(maps.Keys(l.sources)) {
		s := l.sources[pos].Source
		s.Statuses = slices.DeleteFunc(slices.Clone(s.Statuses), func(ret token.Pos) bool { return slices.Contains(l.sources[pos].unanswered, ret) })
		for _, body := range l.sources[pos].bodies {
			for _, e := range l.Flow.Of(body).Errors {
				s.Made = addOnce(s.Made, site.Member{Pkg: e.Pkg, Name: e.Name})
			}
		}
		sources = append(sources, s)
	}
	return sources
}

func addOnce[E comparable](list []E, e E) []E {
	if slices.Contains(list, e) {
		return list
	}
	return append(list, e)
}
