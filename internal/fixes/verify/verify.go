package verify

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A Finding is a report of a rule, as far as the check needs it.
type Finding struct {
	Rule    string
	Pos     token.Pos
	Message string
}

// An Analysis is what the analyzers make of one version of a package.
type Analysis struct {
	Sites    []*site.Site
	Findings []Finding
	Entered  map[token.Pos][]token.Pos // as in [site.Package]
}

// An Analyze makes the analysis of an edited package. It need study only the declarations at which focus holds.
type Analyze func(edited *analysis.Pass, focus func(token.Pos) bool) (Analysis, error)

// A Candidate is a fix that is to be checked.
type Candidate struct {
	edit.Proposal // the check may find it unsafe

	For     Finding
	Site    *site.Site // the retry that the finding is about, or nil
	Refusal string     // why the fix has failed the check; empty if it has passed
}

// A checker checks the fixes of one package.
type checker struct {
	pass    *analysis.Pass
	before  Analysis
	analyze Analyze
	decls   *declarations
	imports *importer
}

// Check gives a refusal to each candidate that fails. Before is the analysis of
// the pass's own package.
func Check(pass *analysis.Pass, before Analysis, analyze Analyze, candidates []*Candidate) {
	c := &checker{pass: pass, before: before, analyze: analyze, decls: newDeclarations(pass), imports: newImporter(pass)}
	defer c.imports.release()
	for _, batch := range c.batches(candidates) {
		c.check(batch)
	}
}

// check settles every fix of a batch.
func (c *checker) check(batch []*Candidate) {
	err := c.try(batch)
	switch {
	case err == nil:
	case len(batch) == 1:
		batch[0].Refusal = err.Error()
	default:
		c.check(batch[:len(batch)/2])
		c.check(batch[len(batch)/2:])
	}
}

// try makes the fixes of a batch and judges each. If it cannot tell which is at fault, it judges none and returns the fault.
func (c *checker) try(batch []*Candidate) error {
	fixed, err := c.apply(batch)
	defer fixed.release()
	if err != nil {
		return fmt.Errorf("the result would not compile: %w", err)
	}
	concerned := c.concerned(batch)
	studied := c.withHelpers(concerned)
	after, err := c.analyze(fixed.pass, func(pos token.Pos) bool { return studied[c.decls.at(fixed.origin(pos).start)] })
	if err != nil {
		return fmt.Errorf("the result could not be analyzed: %w", err)
	}
	added := c.tally(fixed, after)
	maps.DeleteFunc(added, func(at place, _ int) bool { return !concerned[at.decl] })
	refusals := map[*Candidate]string{}
	for _, f := range after.Findings {
		at := c.placeOf(f.Rule, fixed.origin(f.Pos).start)
		if added[at] <= 0 {
			continue
		}
		refusal := "the result would be reported by " + f.Rule
		causes := slices.DeleteFunc(slices.Clone(batch), func(fix *Candidate) bool { return !c.affects(fix.Edits, at.decl) })
		if len(causes) != 1 {
			return errors.New(refusal)
		}
		refusals[causes[0]] = cmp.Or(refusals[causes[0]], refusal)
	}
	for _, fix := range batch {
		at := c.placeOf(fix.For.Rule, fix.For.Pos)
		same := func(f Finding) bool {
			return f.Message == fix.For.Message && c.placeOf(f.Rule, fixed.origin(f.Pos).start) == at
		}
		if added[at] >= 0 && (!fix.Aim.Partial || slices.ContainsFunc(after.Findings, same)) {
			fix.Refusal = "the finding would remain"
		} else if fix.Refusal = refusals[fix]; fix.Refusal == "" && slices.Contains(c.before.Sites, fix.Site) {
			fix.compare(fixed, fixed.counterpart(fix.Site, after.Sites))
		}
	}
	return nil
}

// A place is one rule in one top-level declaration of the unedited package.
type place struct {
	rule string
	decl ast.Decl // nil for what a fix adds at the end of a file
}

func (c *checker) placeOf(rule string, pos token.Pos) place { return place{rule, c.decls.at(pos)} }

// tally returns by how many the findings of each place have grown.
func (c *checker) tally(fixed *version, after Analysis) map[place]int {
	added := map[place]int{}
	for _, f := range c.before.Findings {
		added[c.placeOf(f.Rule, f.Pos)]--
	}
	for _, f := range after.Findings {
		added[c.placeOf(f.Rule, fixed.origin(f.Pos).start)]++
	}
	return added
}
