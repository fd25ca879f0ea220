package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/site"
)

// check is the command without a name: it reports findings, or fixes them.
func (c *command) check(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint")
	var (
		formatFlags formatFlags
		g           gate
		showVersion = r.flags.Bool("version", false, "print the version")
		write       = r.flags.Bool("fix", false, "apply the fixes, and report what is left")
		diff        = r.flags.Bool("diff", false, "print the fixes as a patch, and change nothing")
		eachCall    = r.flags.Bool("each-call", false, "show a finding at each call, even where one edit would cure many")
		summary     = r.flags.String("summary", "", "also append the findings to `file` as Markdown, for a job summary")
	)
	formatFlags.define(r.flags, "text, json, sarif, github or gitlab")
	g.define(r)
	if err := c.parse(r, args, checkHelp); err != nil {
		return 0, err
	}
	if *showVersion {
		return exitClean, c.printVersion()
	}
	format, err := chooseFormat(formatFlags, report.Formats)
	switch {
	case err != nil:
		return 0, err
	case *diff && (formatFlags.json || formatFlags.name != "" && formatFlags.name != "text"):
		return 0, errors.New("-diff prints a patch, so it takes no other format")
	case *write && g.staged:
		return 0, errors.New("-fix edits the working tree, and -staged judges the index; use -fix -new-from-rev HEAD")
	}
	defer g.close(c)
	if err := g.open(ctx, c, r); err != nil {
		return 0, err
	}
	if *diff {
		return c.diff(ctx, r, &g)
	}

	var result *run.Result
	if *write {
		result, err = c.fix(ctx, r, &g)
	} else {
		result, err = c.results(ctx, r)
	}
	if err != nil {
		return 0, err
	}
	c.sayStale(&g, result, r.settings.Rules)
	if result.Findings, err = g.filter(ctx, c, result.Findings); err != nil {
		return 0, err
	}
	c.sayProblems(g.problems())
	result.Problems = append(result.Problems, g.problems()...)
	shown := c.report(result)
	if !*eachCall {
		shown.Findings = finding.Group(shown.Findings)
	}
	if err := errors.Join(c.print(shown, format, c.stdout), c.summarize(shown, *summary)); err != nil {
		return 0, err
	}
	c.sayTotal(shown, *write)
	return exitCode(result, g.fails(result.Findings)), nil
}

func (c *command) report(result *run.Result) *report.Report {
	r := &report.Report{
		Findings: result.Findings,
		Retries:  len(result.Sites) + len(result.Gaps),
		Unclear:  len(result.Gaps),
		Version:  version(),
		Dir:      c.dir,
		Root:     repo.Root(c.dir),
		Color:    isTerminal(c.stdout) && os.Getenv("NO_COLOR") == "",
	}
	for _, p := range result.Problems {
		r.Problems = append(r.Problems, report.Problem(p))
	}
	for _, s := range result.Sites {
		if !understood(s.Site) {
			r.Unclear++
		}
	}
	for _, rule := range allRules() {
		r.Rules = append(r.Rules, rule.Analyzer)
	}
	return r
}

// understood reports whether it is known what a site does about each failure, and what ends it.
func understood(s *site.Site) bool {
	undecided := slices.ContainsFunc(s.Decisions, func(d site.Decision) bool { return d.Verdict == "" })
	return s.Kind == site.Dead || len(s.Decisions) > 0 && !undecided && s.Bound.Limit != ""
}

func (c *command) print(r *report.Report, format report.Format, w io.Writer) error {
	var out strings.Builder
	if err := format(r, &out); err != nil {
		return err
	}
	_, err := io.WriteString(w, c.usersPaths(out.String()))
	return err
}

func (c *command) summarize(r *report.Report, name string) error {
	if name == "" {
		return nil
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(c.print(r, (*report.Report).Summary, file), file.Close())
}

// sayTotal sums up for a person at a terminal, and for anybody after -fix.
func (c *command) sayTotal(r *report.Report, fixed bool) {
	switch {
	case fixed:
		c.say("%s left", count(len(r.Findings), "finding"))
	case isTerminal(c.stderr):
		c.say("%s", r.Total())
	}
}

func exitCode(result *run.Result, fails bool) int {
	switch {
	case result.Failed():
		return exitFailed
	case fails:
		return exitFindings
	}
	return exitClean
}
