package cli

import (
	"context"

	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/retrymap"
)

const sitesHelp = `Usage: retrylint sites [flags] [packages]

Lists each retry as retrylint understands it: its operation and its key, the
failures that it retries, its attempts and its pause, and what it costs at worst
with the retries inside it multiplied in.
`

func (c *command) sites(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint sites")
	var formatFlags formatFlags
	formatFlags.define(r.flags, "text, json or markdown")
	all := r.flags.Bool("all", false, "list the candidates that are no retries too, each with the reason")
	if err := c.parse(r, args, sitesHelp); err != nil {
		return 0, err
	}
	format, err := chooseFormat(formatFlags, retrymap.Formats)
	if err != nil {
		return 0, err
	}
	result, err := c.results(ctx, r)
	if err != nil {
		return 0, err
	}
	if len(result.Sites) == 0 && !result.Failed() {
		c.say("no retries were found")
	}
	retries := c.retryMap(result.Sites...)
	if *all {
		for _, rejected := range result.Rejected {
			retries.Reject(rejected.At, rejected.Func, rejected.Because, c.dir)
		}
	}
	return exitCode(result, false), format(retries, c.stdout)
}

func (c *command) retryMap(sites ...run.Site) *retrymap.Map {
	placed := make([]retrymap.Site, len(sites))
	for i, s := range sites {
		placed[i] = retrymap.Site{Site: s.Site, Span: s.Span, Package: s.Package}
	}
	return retrymap.New(placed, c.dir)
}
