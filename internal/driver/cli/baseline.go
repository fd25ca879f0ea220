package cli

import (
	"context"
	"errors"

	"github.com/retrylint/retrylint/internal/driver/baseline"
	"github.com/retrylint/retrylint/internal/driver/run"
)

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
