package run

import (
	"go/token"
	"slices"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/why"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/suite"
)

// A Remark is what a package that wires another says of a finding there. See [suite.Withdrawn].
type Remark struct {
	At        token.Position
	Rule      string
	Withdrawn bool
}

func isRemark(f suite.Finding) bool { return f.Rule == suite.Withdrawn || f.Rule == suite.Upheld }

// Settle makes a subject's verdicts agree with a run that holds the packages which wire it.
func (s *Subject) Settle(whole *Result) {
	here := slices.DeleteFunc(slices.Clone(whole.Findings), func(f finding.Finding) bool {
		return f.Start.Filename != s.Start.Filename || f.Start.Line != s.Start.Line || f.Start.Column != s.Start.Column
	})
	for i, v := range s.Verdicts {
		stands := slices.ContainsFunc(here, func(f finding.Finding) bool { return f.Rule == v.Rule })
		if !stands && !v.Silence.Holds() && suite.MayBeWithdrawn(v.Rule) && s.Site != nil && whole.Covers(s.Site.Package) {
			s.Verdicts[i].Silence.Reason = site.Reason{ID: "wiring.refutes", Basis: site.ByFlow, Claim: "what the module wires in refutes it"}
		}
	}
	for _, f := range here {
		verdict := why.Verdict{Rule: f.Rule, Level: string(f.Level), Message: f.Message}
		if i := slices.IndexFunc(s.Verdicts, func(v why.Verdict) bool { return v.Rule == f.Rule }); i >= 0 {
			s.Verdicts[i] = verdict
		} else {
			s.Verdicts = append(s.Verdicts, verdict)
		}
	}
}

// settle drops the findings that all who wire their site have withdrawn. Where a package and those that wire it
// report one flaw each in their own words, it keeps the first of the most severe.
func (r *Result) settle() {
	type key struct {
		file, rule   string
		line, column int
	}
	keyOf := func(at token.Position, rule string) key { return key{at.Filename, rule, at.Line, at.Column} }
	withdrawn := map[key]bool{}
	for _, remark := range r.Remarks {
		was, seen := withdrawn[keyOf(remark.At, remark.Rule)]
		withdrawn[keyOf(remark.At, remark.Rule)] = remark.Withdrawn && (was || !seen)
	}
	best, wired := map[key]finding.Finding{}, map[key]bool{}
	for _, f := range r.Findings {
		k := keyOf(f.Start, f.Rule)
		if known, seen := best[k]; !seen || known.Level.Below(f.Level) || known.Level == f.Level && known.Imported && !f.Imported {
			best[k] = f
		}
		wired[k] = wired[k] || f.Imported
	}
	gone := func(f finding.Finding) bool {
		k := keyOf(f.Start, f.Rule)
		return withdrawn[k] && !f.Imported || wired[k] && f.Message != best[k].Message
	}
	r.Findings = slices.DeleteFunc(r.Findings, gone)
	r.Offers = slices.DeleteFunc(r.Offers, func(o Offer) bool { return withdrawn[keyOf(o.Start, o.Rule)] })
	r.Remarks = nil
}
