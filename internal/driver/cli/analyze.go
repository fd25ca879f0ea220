package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/spelling"
	"github.com/retrylint/retrylint/internal/suite"
)

// An analysis does a command's work on one module or workspace.
type analysis func(*load.Program, *suite.Suite) (*run.Result, error)

// analyze does work that needs the syntax and the types of all that is requested.
func (c *command) analyze(ctx context.Context, r *request, work analysis) (*run.Result, error) {
	return c.eachProgram(ctx, r, func(program *load.Program, s *suite.Suite) (*run.Result, error) { return work(program.Whole(), s) })
}

// results returns the findings and the sites of what is requested, as plain data, most of it from the cache.
func (c *command) results(ctx context.Context, r *request) (*run.Result, error) {
	return c.eachProgram(ctx, r, run.Cached)
}

// eachProgram lists what is requested, one module or workspace at a time, and adds up the results.
// The programs are not checked yet.
func (c *command) eachProgram(ctx context.Context, r *request, work analysis) (*run.Result, error) {
	dir, err := cache.Dir()
	if err != nil {
		return nil, err
	}
	store := cache.Open(dir)
	defer store.Trim()
	queries, err := load.Query{Dir: c.dir, Patterns: r.patterns, Tags: r.tags, Tests: r.settings.Tests, Cache: store}.Split(ctx)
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
	program := listing.Open()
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
		} else if name := spelling.Nearest(word, []string{"sites", "why", "baseline", "explain", "policy", "cache", "lsp", "-help", "-version"}); name != "" {
			c.say("%s is taken for an import path; did you mean retrylint %s? A command comes before its flags", word, name)
		}
	}
}
