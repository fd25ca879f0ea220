package unkeyedwrite

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/fixes/classifier"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/site"
)

// New returns the rule, which reads the result of the given model.
func New(model *analysis.Analyzer) *analysis.Analyzer {
	return rule.New("unkeyedwrite", doc, model, run)
}

var check = rule.Check{
	Kinds:  rule.Resends,
	Flawed: func(s *site.Site) bool { return unkeyed(s) != nil },
	Sound: func(s *site.Site) string {
		switch {
		case len(s.Writes) == 0:
			return "nothing that is sent again is known to be a write"
		case slices.ContainsFunc(s.Writes, func(w site.Write) bool { return w.Key.State != site.NoKey }):
			return "the write has a key, or may have one"
		}
		return "the write is repeated only after failures that show that nothing happened"
	},
}

func run(pass *analysis.Pass, pkg *site.Package) (findings []rule.Finding) {
	index := classifier.New(pass, pkg)
	for _, s := range check.Sites(pkg) {
		writes := unkeyed(s)
		draft := func() []edit.Proposal { return fixes(pass, pkg, s, writes, index) }
		level := rule.ErrorIf(!writes[0].Minor && !deliversAtLeastOnce(pass, s, writes[0]))
		cause := rule.Sender(pass, s, writes[0].Chain)
		trace := rule.Resending(s, writes[0], rule.Step(writes[0].Request, "the request is built here, and gets no key"))
		findings = append(findings, rule.At(s, nil, message(writes[0]), draft).Showing(trace).As(level).From(cause))
	}
	return append(findings, handlers(pass, pkg)...)
}

// deliversAtLeastOnce holds for a background worker's write that takes no key, and is repeated only when its own
// answer is lost. Its author has had to choose between twice and not at all, as that of a handler has.
func deliversAtLeastOnce(pass *analysis.Pass, s *site.Site, w *site.Write) bool {
	return takesNoKey(w) && w.Later == "" && w.Stake != site.MoneyStake && rule.InBackground(pass, s)
}

func unkeyed(s *site.Site) (writes []*site.Write) {
	if slices.ContainsFunc(s.Writes, func(w site.Write) bool { return w.Key.State == site.FreshKey }) {
		return nil
	}
	for i, w := range s.Writes {
		if w.Key.State == site.NoKey && w.Repeated != "" && !w.Uncertain {
			writes = append(writes, &s.Writes[i])
		}
	}
	// The gravest is the one that the finding names.
	if i := slices.IndexFunc(writes, func(w *site.Write) bool { return !w.Minor }); i > 0 {
		writes[0], writes[i] = writes[i], writes[0]
	}
	return writes
}

func message(w *site.Write) string {
	op := w.Name
	if w.What != "" && !strings.HasSuffix(op, w.What) {
		op += " (" + w.What + ")"
	}
	switch {
	case w.Later != "" && w.Entry != nil && (w.Entry.Key.None || w.Entry.Effect == catalog.SQL):
		return fmt.Sprintf("%s has succeeded when %s fails, and is repeated, so it can %s; move it out of the retry", op, w.Later, w.Harm)
	case w.Later != "":
		return fmt.Sprintf("%s has succeeded when %s fails, and is repeated with no idempotency key, so it can %s; "+
			"move it out of the retry, or send one key with every attempt", op, w.Later, w.Harm)
	case w.Entry != nil && w.Entry.Key.None:
		return fmt.Sprintf("%s is repeated after %s, so it can %s; it takes no idempotency key, so retry only when nothing was sent", op, w.Repeated, w.Harm)
	case w.Entry != nil && w.Entry.Effect == catalog.SQL:
		return fmt.Sprintf("%s is repeated after %s, so it can %s; make the statement idempotent, or retry only when it did not run", op, w.Repeated, w.Harm)
	case w.Key.Slot != "":
		return fmt.Sprintf("%s is repeated after %s with no idempotency key, so it can %s; set %s once, before the attempts", op, w.Repeated, w.Harm, w.Key.Slot)
	}
	return fmt.Sprintf("%s is repeated after %s with no idempotency key, so it can %s; send one key with every attempt", op, w.Repeated, w.Harm)
}
