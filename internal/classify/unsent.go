package classify

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/attempt"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// Unsent returns the test for the failures which prove that a write did not happen.
// It returns nil if the site singles out such a failure and the test would lose it.
func (x *Index) Unsent(r *attempt.Retry, e *Errors, w *site.Write) *Test {
	body := []string{"var netErr *$net.OpError"}
	terms := []string{`$errors.As(err, &netErr) && netErr.Op == "dial"`}
	helper := "safeToRepeat"
	as := func(name, kind, more string) {
		if slices.ContainsFunc(body, func(line string) bool { return strings.HasPrefix(line, "var "+name+" ") }) {
			name += strconv.Itoa(len(body))
		}
		body, terms = append(body, "var "+name+" "+kind), append(terms, fmt.Sprintf("$errors.As(err, &%s)%s", name, strings.ReplaceAll(more, "@", name)))
	}
	asAny := func(name *types.TypeName, more string) {
		for _, t := range x.forms(name) {
			as(variableFor(name.Name()), r.Type(t), more)
		}
	}
	if len(w.Chain) > 0 && strings.HasPrefix(w.Chain[len(w.Chain)-1].Symbol, "net/smtp.") {
		as("reply", "*${net/textproto}.Error", " && @.Code/100 == 4")
		helper = "safeToResend"
	}
	if x.postgres(e) {
		as("sqlErr", "interface{ SQLState() string }", ` && (@.SQLState() == "40001" || @.SQLState() == "40P01")`)
	}
	var kept []string
	for _, obj := range e.Own {
		name, isType := obj.(*types.TypeName)
		switch {
		case !isType && undone(x.words.Classify(obj.Name())):
			terms, kept = append(terms, matches(r.Fix, []types.Object{obj}, "err")...), append(kept, obj.Name())
		case !isType:
		case undone(x.words.Classify(obj.Name())):
			asAny(name, "")
			kept = append(kept, obj.Name())
		default:
			if response, status := statusOf(name); response == "" && status != "" && r.Site.Decision("429").Verdict == site.Retried {
				asAny(name, " && @"+status+" == ${net/http}.StatusTooManyRequests")
				kept = append(kept, "429")
			}
		}
	}
	if slices.ContainsFunc(r.Site.Retried(), func(d site.Decision) bool {
		named := d.NamedBy != "" || d.Failure.Status == 0 && d.Failure.Name != catalog.Refused && d.Test != ""
		return named && undone(d.Failure) && !slices.ContainsFunc(kept, func(name string) bool { return strings.HasSuffix(d.Failure.Name, name) })
	}) {
		return nil
	}
	if len(terms) == 1 {
		helper = "neverSent"
	}
	source := "// " + helper + " reports whether err proves that the operation had no effect.\n// After a timeout or a dropped connection it may have gone through.\n" +
		edit.Block("func "+helper+"(err error) bool", append(body, "return "+strings.Join(terms, " ||\n"))...)
	return Call(r.Helper(helper, source), true)
}

// undone reports whether a failure is worth another attempt, and says that nothing was done.
func undone(f catalog.Failure) bool {
	return f.Class == catalog.Contended || f.Class == catalog.Transient && !f.Ambiguous
}
