package cli

import (
	"context"
	"errors"
	"os"

	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/report"
)

// check is the command without a name: it reports findings, or fixes them.
func (c *command) check(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint")
	var (
		formatFlags formatFlags
		only        novelty
		showVersion = r.flags.Bool("version", false, "print the version")
		write       = r.flags.Bool("fix", false, "apply the fixes, and report what is left")
		diff        = r.flags.Bool("diff", false, "print the fixes as a patch, and change nothing")
	)
	formatFlags.define(r.flags, "text, json, sarif or github")
	only.define(r.flags)
	if err := c.parse(r, args, checkHelp); err != nil {
		return 0, err
	}
	if *showVersion {
		return exitClean, c.printVersion()
	}
	format, err := chooseFormat(formatFlags, report.Formats)
	if err != nil {
		return 0, err
	}
	if err := only.open(ctx, c.dir); err != nil {
		return 0, err
	}
	if *diff {
		if formatFlags.json || formatFlags.name != "" && formatFlags.name != "text" {
			return 0, errors.New("-diff prints a patch, so it takes no other format")
		}
		return c.diff(ctx, r, &only)
	}

	var result *run.Result
	if *write {
		result, err = c.fix(ctx, r, &only)
	} else {
		result, err = c.analyze(ctx, r, run.Run)
	}
	if err != nil {
		return 0, err
	}
	c.sayStale(&only, result, r.settings.Rules)
	if result.Findings, err = only.filter(ctx, result.Findings); err != nil {
		return 0, err
	}
	if err := format(c.report(result), c.stdout); err != nil {
		return 0, err
	}
	c.sayTotal(result, *write)
	return exitCode(result, len(result.Findings)), nil
}

func (c *command) report(result *run.Result) *report.Report {
	r := &report.Report{
		Findings: result.Findings,
		Problems: result.Problems,
		Version:  version(),
		Dir:      c.dir,
		Root:     repo.Root(c.dir),
		Color:    isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "",
	}
	for _, rule := range allRules() {
		r.Rules = append(r.Rules, rule.Analyzer)
	}
	return r
}

// sayTotal sums up for a person at a terminal, and for anybody after -fix.
func (c *command) sayTotal(result *run.Result, fixed bool) {
	fixable := 0
	for _, f := range result.Findings {
		fixable += min(1, len(f.Fixes))
	}
	switch total := count(len(result.Findings), "finding"); {
	case fixed:
		c.say("%s left", total)
	case !isTerminal(c.stderr) || len(result.Findings) == 0:
	case fixable > 0:
		c.say("%s, %d with a fix: see them with -diff, make them with -fix", total, fixable)
	default:
		c.say("%s: retrylint explain RULE says more", total)
	}
}

func exitCode(result *run.Result, findings int) int {
	switch {
	case result.Failed():
		return exitFailed
	case findings > 0:
		return exitFindings
	}
	return exitClean
}
