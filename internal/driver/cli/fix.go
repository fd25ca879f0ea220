package cli

import (
	"context"

	"github.com/retrylint/retrylint/internal/driver/apply"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/suite"
)

// fix applies the fixes, says which, and returns what is left.
func (c *command) fix(ctx context.Context, r *request, g *gate) (*run.Result, error) {
	plan, err := c.plan(ctx, r, g)
	if err != nil {
		return nil, err
	}
	if err := plan.Write(); err != nil {
		return nil, err
	}
	for _, f := range plan.Fixed {
		c.say("fixed %s: %s", c.name(f), f.Fixes[0].Title)
	}
	c.say("fixed %s in %s", count(len(plan.Fixed), "finding"), count(len(plan.Changes), "file"))
	return plan.Left, nil
}

// diff prints what fix would change.
func (c *command) diff(ctx context.Context, r *request, g *gate) (int, error) {
	plan, err := c.plan(ctx, r, g)
	if err != nil {
		return 0, err
	}
	if err := plan.Diff(c.stdout, repo.Root(c.dir)); err != nil {
		return 0, err
	}
	c.sayProblems(g.problems())
	if plan.Found > 0 {
		c.say("the patch fixes %s in %s, and leaves %d", count(len(plan.Fixed), "finding"), count(len(plan.Changes), "file"), plan.Unfixed)
	}
	return exitCode(plan.Left, g.fails(g.kept)), nil
}

// plan adds up the plans of all modules, so that nothing is written before all are analyzed.
func (c *command) plan(ctx context.Context, r *request, g *gate) (*apply.Plan, error) {
	filter := func(findings []finding.Finding) ([]finding.Finding, error) {
		findings, err := g.filter(ctx, c, findings)
		g.kept = append(g.kept, findings...)
		return findings, err
	}
	var total apply.Plan
	left, err := c.analyze(ctx, r, func(program *load.Program, s *suite.Suite) (*run.Result, error) {
		plan, err := apply.Make(ctx, program, s, filter)
		if err != nil {
			return nil, err
		}
		total.Add(plan)
		return plan.Left, nil
	})
	for _, refusal := range total.Refused {
		c.say("warning: did not fix %s: %s", c.name(refusal.Finding), refusal.Why)
	}
	total.Left = left
	return &total, err
}

// name tells a finding by its function, as lines move from one round of fixes to the next.
func (c *command) name(f finding.Finding) string {
	return f.Rule + " in " + f.Func + " (" + report.Relative(c.dir, f.Start.Filename) + ")"
}
