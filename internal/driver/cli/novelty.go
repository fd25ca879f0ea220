package cli

import (
	"context"
	"errors"
	"flag"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// A novelty tells new findings from those that the code already had.
type novelty struct {
	baselineFile, revision string

	entries []baseline.Entry
	base    *repo.Base
}

func (n *novelty) define(flags *flag.FlagSet) {
	flags.StringVar(&n.baselineFile, "baseline", "", "leave out the findings that `file` records")
	flags.StringVar(&n.revision, "new-from-rev", "", "report only retries that changed since the merge base with `rev`")
}

// open checks the flags before any time is spent on analysis.
func (n *novelty) open(ctx context.Context, dir string) (err error) {
	if n.baselineFile != "" {
		if n.entries, err = baseline.Read(n.baselineFile); err != nil {
			return err
		}
	}
	if n.revision != "" {
		n.base, err = repo.MergeBase(ctx, dir, n.revision)
	}
	return err
}

// filter returns the findings that are new. It looks at the working tree as it is now.
func (n *novelty) filter(ctx context.Context, findings []finding.Finding) ([]finding.Finding, error) {
	findings, _ = baseline.Apply(n.entries, findings)
	if n.base == nil || len(findings) == 0 {
		return findings, nil
	}
	changes, err := n.base.Changes(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return !changes.Brought(f) }), nil
}

// sayStale lists the baseline's entries that excuse nothing, among those that the run can judge.
func (c *command) sayStale(n *novelty, result *run.Result, rules map[string]bool) {
	_, stale := baseline.Apply(n.entries, result.Findings)
	for _, e := range stale {
		if on, chosen := rules[e.Rule]; (on || !chosen) && result.Covers(e.Package) {
			c.say("warning: %s:%d: stale entry, which can be deleted: %s in %s.%s", n.baselineFile, e.Line, e.Rule, e.Package, e.Func)
		}
	}
}

const baselineHelp = `Usage: retrylint baseline [flags] [packages] > FILE

Prints a record of today's findings. Commit it, and retrylint -baseline FILE
reports only the others.
`

func (c *command) baseline(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint baseline")
	if err := c.parse(r, args, baselineHelp); err != nil {
		return 0, err
	}
	result, err := c.analyze(ctx, r, run.Run)
	if err != nil {
		return 0, err
	}
	if result.Failed() {
		return 0, errors.New("no baseline was printed, since it would be incomplete")
	}
	return exitClean, baseline.Write(c.stdout, result.Findings)
}
