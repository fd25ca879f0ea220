package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/baseline"
)

const baselineHelp = `Usage: retrylint baseline [flags] [packages] > FILE

Prints a record of today's findings. Commit it, and retrylint -baseline FILE
reports only the others. So does every driver, given "baseline: FILE" in
.retrylint.yml.
`

func (c *command) baseline(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint baseline")
	if err := c.parse(r, args, baselineHelp); err != nil {
		return 0, err
	}
	result, err := c.results(ctx, r)
	if err != nil {
		return 0, err
	}
	if result.Failed() {
		return 0, errors.New("no baseline was printed, since it would be incomplete")
	}
	return exitClean, baseline.Write(c.stdout, result.Findings)
}

// readBaseline reads the baseline of the package in a folder, and returns its path, which is empty if it has none.
func (g *gate) readBaseline(dir string) (path string, err error) {
	if g.baselineFile != nil {
		path = *g.baselineFile
	} else if configs, err := g.suite.Configs(dir); err == nil { // the analysis tells what is wrong with it
		path = configs[0].Baseline
	}
	if _, read := g.baselines[path]; !read && path != "" {
		g.baselines[path], err = baseline.Read(path)
	}
	return path, err
}

// unrecorded returns the findings that their packages' baselines do not excuse.
func (g *gate) unrecorded(findings []finding.Finding) (left []finding.Finding, err error) {
	byBaseline := map[string][]finding.Finding{}
	for _, f := range findings {
		path, err := g.readBaseline(f.Dir)
		if err != nil {
			return nil, err
		}
		byBaseline[path] = append(byBaseline[path], f)
	}
	for path, findings := range byBaseline {
		findings, _ = baseline.Apply(g.baselines[path], findings)
		left = append(left, findings...)
	}
	return finding.Sort(left), nil
}

// sayStale lists the baselines' entries that excuse nothing, among those that the run can judge.
func (c *command) sayStale(g *gate, result *run.Result, rules map[string]bool) {
	if configs, err := g.suite.Configs(c.dir); err == nil && configs[0].MinLevel == rule.Error {
		return // an entry may stand for a warning that is hidden
	}
	for _, path := range slices.Sorted(maps.Keys(g.baselines)) {
		_, stale := baseline.Apply(g.baselines[path], result.Findings)
		for _, e := range stale {
			if on, chosen := rules[e.Rule]; (on || !chosen) && result.Covers(e.Package) {
				c.say("warning: %s:%d: stale entry, which can be deleted: %s in %s.%s", report.Relative(c.dir, path), e.Line, e.Rule, e.Package, e.Func)
			}
		}
	}
}
