package unkeyedwrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/fixes/key"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

var handlerCheck = rule.Check{
	Kinds: []site.Kind{site.Retry, site.Reconcile}, Handlers: true,
	Flawed: func(s *site.Site) bool { return len(unguarded(s)) > 0 },
	Sound: func(s *site.Site) string {
		switch {
		case slices.ContainsFunc(unkeyed(s), func(w *site.Write) bool { return w.Checked }):
			return "it first checks whether the work is done"
		case len(unkeyed(s)) > 0:
			return "a reconciler answers only for writes that move money, place an order or send a message"
		}
		return check.Sound(s)
	},
}

func handlers(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	for _, s := range handlerCheck.Sites(pkg) {
		writes := unguarded(s)
		w := writes[0]
		if rule.RetriedWithin(pkg, s, w) {
			continue
		}
		draft := func() []edit.Proposal { return key.AddDerived(pass, pkg, s, writes) }
		finding := rule.At(s, w.Chain, handlerMessage(s, w), draft).Showing(rule.Resending(s, w), rule.Rerun(s))
		findings = append(findings, finding.As(rule.ErrorIf(isGrave(w) && !s.Handler.Doubted)))
	}
	return findings
}

// isGrave reports whether a handler's author would act on a write. One that takes no key, and is repeated only when
// its own answer is lost, is the price of delivering at least once, which teams pay for all but money.
func isGrave(w *site.Write) bool {
	return !w.Minor && (w.Stake == site.MoneyStake || w.Later != "" || !takesNoKey(w) && (w.Entry != nil || w.Key.Slot != ""))
}

func takesNoKey(w *site.Write) bool {
	return w.Entry != nil && (w.Entry.Key.None || w.Entry.Effect == catalog.SQL || w.Entry.Effect == catalog.Commit)
}

// unguarded returns the writes that a handler repeats with neither a key nor a check, the gravest first.
func unguarded(s *site.Site) []*site.Write {
	writes := slices.DeleteFunc(unkeyed(s), func(w *site.Write) bool {
		return w.Checked || s.Kind == site.Reconcile && w.Stake == site.OtherStake
	})
	slices.SortStableFunc(writes, func(a, b *site.Write) int { return cmp.Compare(b.Stake, a.Stake) })
	return writes
}

func handlerMessage(s *site.Site, w *site.Write) string {
	op, queue := w.Name, s.Handler.Queue
	if w.What != "" && !strings.HasSuffix(op, w.What) {
		op += " (" + w.What + ")"
	}
	cause := "after " + w.Repeated
	if w.Later != "" {
		cause = "when it has succeeded and " + w.Later + " fails"
	}
	if takesNoKey(w) {
		return fmt.Sprintf("%s is run again by %s %s, so it can %s; record it under %s, and check that first",
			op, queue.Name, cause, w.Harm, queue.ID.Name)
	}
	return fmt.Sprintf("%s is run again by %s %s, with no idempotency key, so it can %s; send a key that is derived from %s",
		op, queue.Name, cause, w.Harm, queue.ID.Name)
}
