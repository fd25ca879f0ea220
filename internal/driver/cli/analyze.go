package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/spelling"
	"github.com/retrylint/retrylint/internal/suite"
)

// An analysis does a command's work on one module or workspace.
type analysis func(*load.Program, *suite.Suite) (*run.Result, error)

// analyze loads what is requested, one module or workspace at a time, and adds up the results.
func (c *command) analyze(ctx context.Context, r *request, work analysis) (*run.Result, error) {
	queries, err := load.Query{Dir: c.dir, Patterns: r.patterns, Tags: r.tags, Tests: r.settings.Tests}.Split(ctx)
	if err != nil {
		return nil, err
	}
	total := &run.Result{}
	for _, query := range queries {
		result, err := c.analyzeQuery(ctx, query, r.settings, work)
		if err != nil && len(queries) == 1 {
			return nil, err
		}
		if err != nil {
			result = &run.Result{Problems: []load.Problem{{Pos: query.Dir, Message: err.Error()}}}
		}
		total.Add(result)
	}
	c.sayProblems(total.Problems)
	if total.Failed() {
		c.sayMisreadings(r.patterns)
	}
	return total, nil
}

func (c *command) analyzeQuery(ctx context.Context, query load.Query, settings suite.Settings, work analysis) (*run.Result, error) {
	listing, err := c.list(ctx, query)
	if err != nil {
		return nil, err
	}
	// Whoever reads our output applies one fix at a time, and -fix settles conflicts in its rounds.
	settings.Standard, settings.AllFixes = listing.Standard, true
	s := suite.New(func() suite.Settings { return settings })
	configs, err := s.Configs(listing.Dirs()...)
	if err != nil {
		return nil, err
	}
	if !query.Tests && slices.ContainsFunc(configs, func(c *config.Config) bool { return c.Tests }) {
		query.Tests = true
		if listing, err = c.list(ctx, query); err != nil {
			return nil, err
		}
	}
	defer c.progress("analyzing " + count(len(listing.Dirs()), "package"))()
	program := listing.Check()
	warnings := unmatched(program, configs)
	if settings.Rules["retrypolicy"] && !slices.ContainsFunc(configs, func(c *config.Config) bool { return c.Policy != nil }) {
		warnings = append(warnings, load.Problem{Warning: true, Message: "-retrypolicy has no policy to check; name one with -policy, or in .retrylint.yml"})
	}
	result, err := work(program, s)
	if err != nil {
		return nil, err
	}
	result.Problems = append(result.Problems, warnings...)
	return result, nil
}

func (c *command) list(ctx context.Context, query load.Query) (*load.Listing, error) {
	defer c.progress("listing packages")()
	return query.List(ctx)
}

// sayMisreadings tells what may be meant by each bare word that was taken for an import path.
func (c *command) sayMisreadings(patterns []string) {
	for _, word := range patterns {
		if strings.ContainsAny(word, `./\`) || slices.Contains([]string{"", "all", "std", "tool", "work"}, word) {
			continue
		}
		if info, err := os.Stat(word); err == nil && info.IsDir() {
			c.say("%s is taken for an import path; for the folder, write ./%[1]s", word)
		} else if name := spelling.Nearest(word, []string{"sites", "baseline", "explain", "policy", "-help", "-version"}); name != "" {
			c.say("%s is taken for an import path; did you mean retrylint %s? A command comes before its flags", word, name)
		}
	}
}
