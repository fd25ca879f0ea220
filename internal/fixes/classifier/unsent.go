package classifier

import (
	"go/types"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/attempt"
	"github.com/retrylint/retrylint/internal/site"
)

// Unsent returns the test for the failures which prove that a write did not happen.
// It returns nil if the site singles out such a failure and the test would lose it.
func (x *Index) Unsent(r *attempt.Retry, e *Errors, w *site.Write) *Test {
	p, helper := &predicate{Fix: r.Fix, index: x}, "safeToRepeat"
	p.as("netErr", "*$net.OpError", ` && @.Op == "dial"`)
	if len(w.Chain) > 0 && strings.HasPrefix(w.Chain[len(w.Chain)-1].Symbol, "net/smtp.") {
		p.as("reply", "*${net/textproto}.Error", " && @.Code/100 == 4")
		helper = "safeToResend"
	}
	if x.postgres(e) {
		p.asSQLState(`@.SQLState() == "40001" || @.SQLState() == "40P01"`)
	}
	kept := p.addUndone(r.Site, e.Own)
	if slices.ContainsFunc(r.Site.Retried(), func(d site.Decision) bool {
		named := d.NamedBy != "" || d.Failure.Status == 0 && d.Failure.Name != catalog.Refused && d.Test != ""
		return named && undone(d.Failure) && !slices.ContainsFunc(kept, func(name string) bool { return strings.HasSuffix(d.Failure.Name, name) })
	}) {
		return nil
	}
	if len(p.terms) == 1 {
		helper = "neverSent"
	}
	const doc = "reports whether err proves that the operation had no effect.\n// After a timeout or a dropped connection it may have gone through."
	return Call(p.declare(helper, doc), true)
}

// addUndone adds those of the user's own errors which say that nothing was done, and returns the names of their failures.
func (p *predicate) addUndone(s *site.Site, own []types.Object) (kept []string) {
	for _, obj := range own {
		switch name, isType := obj.(*types.TypeName); {
		case undone(p.index.words().Classify(obj.Name())):
			if kept = append(kept, obj.Name()); isType {
				p.asNamed(name, "")
			} else {
				p.is(obj)
			}
		case isType && s.Decision("429").Verdict == site.Retried:
			if response, status := statusOf(name); response == "" && status != "" {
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
