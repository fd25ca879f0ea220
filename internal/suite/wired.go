package suite

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/baseline"
	"github.com/retrylint/retrylint/internal/settings/directive"
	"github.com/retrylint/retrylint/internal/site"
)

// wiredRules are those whose findings can depend on what is wired in, and are cured at the site all the same.
var wiredRules = []string{
	"freshkey", "unkeyedwrite", "spentbody", "leakedresponse", "blindretry", "permanentretry", "nestedretry",
	"retryafter", "hotretry", "dirtyretry",
}

// refutations holds, for the rules that claim the absence of something that code behind an interface can supply,
// the test of whether it does. Only their findings are ever withdrawn.
var refutations = map[string]func(*site.Site) bool{
	"unkeyedwrite": func(s *site.Site) bool {
		return slices.ContainsFunc(s.Writes, func(w site.Write) bool {
			return w.Key.State == site.StableKey || w.Key.State == site.FreshKey
		})
	},
	"blindretry": func(s *site.Site) bool {
		return s.Attempt.Reach == catalog.Remote && slices.ContainsFunc(s.Decisions, func(d site.Decision) bool {
			// But for a library's marker, nothing that is wired in can make an error with no name end the attempts.
			nameless := d.Failure.Name == catalog.Nameless && s.Library == nil
			return d.Verdict == site.Stopped && !d.Failure.Context && !nameless
		})
	},
}

// MayBeWithdrawn reports whether wiring can refute a rule's findings.
func MayBeWithdrawn(rule string) bool { return refutations[rule] != nil }

// A finding under one of these names is a remark on another, which an imported package makes by itself at the same
// position, under the rule that the message names. A driver that sees all packages at once applies it.
const (
	Withdrawn = "withdrawn" // with all that this package wires in, it does not hold
	Upheld    = "upheld"    // with something that this package wires in, it does
)

func remark(name string, on Finding) Finding {
	return Finding{Rule: name, Finding: rule.AtPos(on.Pos, on.Rule, nil)}
}

// addWired adds to a package's own findings those that show once its dependencies are known.
func (s *Suite) addWired(pass *analysis.Pass, u *setup, findings []Finding) []Finding {
	described := pass.ResultOf[s.Model].(*site.Package)
	for _, r := range described.Rewirings {
		if r.Package != pass.Pkg.Path() {
			continue
		}
		news, remarks := s.compare(pass, u, r)
		findings = slices.DeleteFunc(findings, func(f Finding) bool {
			return slices.ContainsFunc(remarks, func(r Finding) bool {
				return r.Rule == Withdrawn && r.Pos == f.Pos && r.Message == f.Rule
			})
		})
		for _, f := range news {
			switch i := slices.IndexFunc(findings, f.isLike); {
			case i < 0:
				findings = append(findings, f)
			case findings[i].Level().Below(f.Level()):
				f.Draft = findings[i].Draft
				findings[i] = f
			}
		}
	}
	return findings
}

// importedFindings returns what a package finds in the imports that it wires, each under that import's configuration.
func (s *Suite) importedFindings(pass *analysis.Pass) (findings []Finding) {
	for _, r := range pass.ResultOf[s.Model].(*site.Package).Rewirings {
		if r.Package == pass.Pkg.Path() {
			continue
		}
		fileOf := func(pos token.Pos) string { return pass.Fset.File(pos).Name() }
		u, err := s.setupIn(filepath.Dir(fileOf(slices.Concat(r.After...)[0].Stmt.Pos())))
		if err != nil {
			continue // the import's own analysis has failed with it
		}
		news, remarks := s.compare(pass, u, r)
		findings = append(findings, remarks...)
		for _, f := range applyLevels(u, news) {
			name := fileOf(f.Pos)
			ignored := slices.ContainsFunc(r.Ignores, func(i site.Ignore) bool {
				return i.Rule == f.Rule && i.From <= f.Pos && f.Pos < i.To
			})
			if !ignored && u.reports(&file{name: name, generated: slices.Contains(r.Generated, name)}) && !u.excuses(pass, f) {
				f.Cause = rule.Cause{}
				makePlain(&f.Diagnostic)
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// excuses reports whether the baseline holds a finding in an imported package.
func (u *setup) excuses(pass *analysis.Pass, f Finding) bool {
	identity := finding.Finding{Span: finding.Span{Start: pass.Fset.Position(f.Pos)}, Rule: f.Rule, Message: f.Message}
	identity.IdentifyImported(f.Site)
	left, _ := baseline.Apply(u.excused[identity.Package], []finding.Finding{identity})
	return len(left) == 0
}

// keepDirectives takes the directives for used that may silence what an importer finds.
func keepDirectives(directives *directive.Set, unsettled []token.Pos) {
	for _, pos := range unsettled {
		for _, name := range wiredRules {
			directives.Silence(name, pos)
		}
	}
}

// compare returns the findings that some wiring adds or raises to errors, and its remarks on the others.
func (s *Suite) compare(pass *analysis.Pass, u *setup, r site.Rewiring) (news, remarks []Finding) {
	before := s.runWired(pass, u, r.Before)
	var after []Finding
	for _, sites := range r.After {
		after = append(after, s.runWired(pass, u, sites)...)
	}
	for _, f := range after {
		covers := func(known Finding) bool { return f.isLike(known) && !known.Level().Below(f.Level()) }
		if !slices.ContainsFunc(before, covers) && !slices.ContainsFunc(news, covers) && !liesInHelper(f, r.Before, before) {
			f.Message, f.Draft = f.Message+assumption(f.Site.Wiring), nil
			news = append(slices.DeleteFunc(news, f.isLike), f)
		}
	}
	for _, f := range before {
		switch {
		case refutations[f.Rule] == nil:
		case slices.ContainsFunc(after, f.isLike):
			remarks = append(remarks, remark(Upheld, f))
		case isRefuted(r.After, f):
			remarks = append(remarks, remark(Withdrawn, f))
		}
	}
	return news, remarks
}

// liesInHelper reports whether a call's finding is one that its helper has by itself, with nothing wired in.
func liesInHelper(f Finding, sites []*site.Site, findings []Finding) bool {
	i := slices.IndexFunc(sites, func(s *site.Site) bool { return s.Stmt.Pos() == f.Site.Stmt.Pos() })
	if i < 0 {
		return false
	}
	for helper := sites[i].Helper; helper != nil; helper = helper.Helper {
		if slices.ContainsFunc(findings, func(known Finding) bool { return known.Rule == f.Rule && known.Site == helper }) {
			return true
		}
	}
	return false
}

// runWired returns what the rules that wiring bears on say of some sites. A rule that fails on them says nothing,
// and leaves a fault.
func (s *Suite) runWired(pass *analysis.Pass, u *setup, sites []*site.Site) (findings []Finding) {
	described := pass.ResultOf[s.Model].(*site.Package)
	part := &site.Package{Sites: sites, Strict: u.Strict, Pace: described.Pace, Catalog: described.Catalog}
	for _, r := range s.passes {
		if !u.Rules[r.Name] || !slices.Contains(wiredRules, r.Name) {
			continue
		}
		found, err := s.try(pass, r.Analyzer, part)
		if err != nil {
			described.Faults = append(described.Faults, site.Fault{Cause: r.Name + ": " + err.Error()})
		}
		for _, f := range found {
			if f.Site != nil {
				f.Finding = f.As(rule.ErrorIf(f.Level() != rule.Warning))
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func (f Finding) isLike(other Finding) bool { return f.Pos == other.Pos && f.Rule == other.Rule }

// isRefuted reports whether every variant of a finding's site is seen to have what the finding says that it lacks.
func isRefuted(variants [][]*site.Site, f Finding) bool {
	sites := slices.DeleteFunc(slices.Concat(variants...), func(s *site.Site) bool { return s.Stmt.Pos() != f.Pos })
	return len(sites) > 0 && !slices.ContainsFunc(sites, func(s *site.Site) bool { return !refutations[f.Rule](s) })
}

// namedBindings is how many bindings a message names.
const namedBindings = 2

// assumption words what a finding takes to be wired in. It leaves out what the types in the code say anyway.
func assumption(bindings []site.Binding) string {
	var parts []string
	for _, b := range bindings {
		if (b.Retries || b.Hidden) && len(parts) < namedBindings {
			parts = append(parts, b.String())
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (where " + strings.Join(parts, " and ") + ")"
}
