package cli

import (
	"context"
	"os"

	"github.com/retrylint/retrylint/internal/lint"
	"github.com/retrylint/retrylint/internal/report"
)

// check is the command without a name: it reports findings.
func (c *command) check(ctx context.Context, args []string) (int, error) {
	r := newRequest()
	var formatFlags formatFlags
	formatFlags.define(r.flags, "text, json")
	showVersion := r.flags.Bool("version", false, "print the version")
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
	result, err := c.analyze(ctx, r, lint.Run)
	if err != nil {
		return 0, err
	}
	err = format(&report.Report{Findings: result.Findings, Dir: c.dir, ReadFile: os.ReadFile}, c.stdout)
	switch {
	case result.Failed():
		return exitFailed, err
	case len(result.Findings) > 0:
		return exitFindings, err
	}
	return exitClean, err
}
