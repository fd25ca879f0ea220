package classifier

import (
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/site"
)

// Unsent returns the test for the failures which prove that a write did not happen. It returns
// nil if the write's protocol has none, or if the site singles out such a failure and the test would lose it.
//
// A failed dial is the only proof that the network gives. An SMTP reply is none, as it may answer QUIT after the mail is accepted.
func (x *Index) Unsent(r *attempt.Retry, e *Errors, w *site.Write) *Test {
	p, helper := &predicate{Fix: r.Fix, index: x}, "safeToRepeat"
	dials := x.dials(r.Site, w)
	if dials != never {
		p.as("netErr", "*$net.OpError", ` && @.Op == "dial"`)
	}
	if dials == unknown {
		r.Doubt("a failure to connect arrives as a *net.OpError; if not, it is no longer retried")
	}
	if x.postgres(e) {
		p.asSQLState(`@.SQLState() == "40001" || @.SQLState() == "40P01"`)
	}
	kept := p.addUndone(r.Site, e.Own)
	if throttled := r.Site.Decision("429").Verdict == site.Retried; throttled && r.HoldsResponse() {
		kept = append(kept, "429") // it is a response, which the test does not see
	} else if throttled && e.flattens(r.Fix) && !slices.Contains(kept, "429") {
		e.keepStatuses(r.Fix)
		p.as("statusErr", "*"+statusError(r.Fix), " && @.code == ${net/http}.StatusTooManyRequests")
		kept = append(kept, "429")
	}
	if len(p.terms) == 0 || slices.ContainsFunc(r.Site.Retried(), func(d site.Decision) bool {
		named := d.NamedBy != "" || d.Failure.Status == 0 && d.Failure.Name != catalog.Refused && d.Test != ""
		return named && undone(d.Failure) && !slices.ContainsFunc(kept, func(name string) bool { return strings.HasSuffix(d.Failure.Name, name) })
	}) {
		return nil
	}
	if len(p.terms) == 1 && dials != never {
		helper = "neverSent"
	}
	const doc = "reports whether err proves that the operation had no effect.\n// After a timeout or a dropped connection it may have gone through."
	return Call(p.declare(helper, doc), true)
}

// A certainty tells whether a write reports a failed dial with an error that errors.As finds.
type certainty int

const (
	unknown certainty = iota
	always
	never // it uses a connection that is open already, retries by itself, or has errors of its own, as gRPC does
)

func (x *Index) dials(s *site.Site, w *site.Write) certainty {
	switch {
	case s.Attempt.GRPC:
		return never
	case w.HTTP || w.Entry != nil && (w.Entry.Effect == catalog.SQL || w.Entry.Dials):
		return always
	case w.Entry != nil && !x.OwnSymbol(w.Chain[len(w.Chain)-1].Symbol):
		return never
	}
	return unknown
}

// OwnSymbol reports whether a symbol is one of the user's module.
func (x *Index) OwnSymbol(name string) bool {
	return x.pass.Module != nil && strings.HasPrefix(name, x.pass.Module.Path)
}

// addUndone adds those of the user's own errors which say that nothing was done, and returns the names of their failures.
func (p *predicate) addUndone(s *site.Site, own []types.Object) (kept []string) {
	for _, obj := range own {
		switch name, isType := obj.(*types.TypeName); {
		case undone(p.index.named(obj)):
			if kept = append(kept, obj.Name()); isType {
				p.asNamed(name, "")
			} else {
				p.is(obj)
			}
		case isType && s.Decision("429").Verdict == site.Retried:
			if response, status := p.index.statusOf(name); response == "" && status != "" {
				p.asNamed(name, " && @"+status+" == ${net/http}.StatusTooManyRequests")
				kept = append(kept, "429")
			}
		}
	}
	return kept
}

// undone reports whether a failure is worth another attempt, and says that nothing was done.
func undone(f catalog.Failure) bool {
	return f.Class == catalog.Contended || f.Class == catalog.Transient && !f.Ambiguous
}
