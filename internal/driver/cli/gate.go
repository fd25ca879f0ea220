package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/settings/baseline"
	"github.com/retrylint/retrylint/internal/suite"
)

// A gate decides which findings are new, and which of those fail the command.
type gate struct {
	baselineFile *string // nil leaves it to the configuration
	revision     string
	staged       bool

	suite     *suite.Suite                // it only reads configurations
	baselines map[string][]baseline.Entry // those that have been read, by their path
	bases     []*base
	kept      []finding.Finding // those that were given to the fixes
}

func (g *gate) define(r *request) {
	r.flags.Func("baseline", "leave out the findings that `file` records; if empty, leave out none", func(name string) error {
		g.baselineFile = &name
		return nil
	})
	r.flags.StringVar(&g.revision, "new-from-rev", "", "report only the findings that the merge base with `rev` lacks")
	r.flags.BoolVar(&g.staged, "staged", false, "report only the findings that the staged changes bring")
	r.flags.TextVar(&r.settings.FailOn, "fail-on", r.settings.FailOn, "exit with 1 from `level` up: error (the default) or warning")
}

// open checks the flags before any time is spent on analysis. Whatever it returns, the gate must be closed.
func (g *gate) open(ctx context.Context, c *command, r *request) error {
	if err := g.openRepository(ctx, c, r); err != nil {
		return err
	}
	g.suite, g.baselines = suite.New(func() suite.Settings { return r.settings }), map[string][]baseline.Entry{}
	_, err := g.readBaseline(c.dir)
	return err
}

func (g *gate) openRepository(ctx context.Context, c *command, r *request) error {
	if g.revision == "" && !g.staged {
		return nil
	}
	repository, err := repo.Open(ctx, c.dir)
	if err != nil {
		name := "-new-from-rev"
		if g.staged {
			name = "-staged"
		}
		return fmt.Errorf("%s needs a git repository: %w", name, err)
	}
	if g.revision == "" && repository.Born(ctx) {
		g.revision = "HEAD"
	}
	if g.revision != "" {
		commits, err := repository.Bases(ctx, g.revision)
		if err != nil {
			return err
		}
		for _, commit := range commits {
			g.bases = append(g.bases, &base{repository: repository, commit: commit, request: *r, dir: c.dir, workspace: os.Getenv("GOWORK")})
		}
	}
	if g.staged {
		return c.enterIndex(ctx, repository, r)
	}
	return nil
}

// enterIndex makes the command work on what is being committed.
func (c *command) enterIndex(ctx context.Context, repository *repo.Repository, r *request) (err error) {
	if c.index, err = repository.Index(ctx); c.index == nil {
		return err
	}
	for _, missing := range c.index.Missing {
		c.say("warning: %s", missing)
	}
	useWorkspace(c.index, os.Getenv("GOWORK")) // for the rest of the command
	c.dir, *r = c.index.Path(c.dir), r.in(c.index)
	return nil
}

func (g *gate) close(c *command) {
	for _, b := range g.bases {
		b.close()
	}
	if c.index != nil {
		c.index.Remove()
	}
}

// filter returns the findings that are new. It looks at the command's files as they are now.
func (g *gate) filter(ctx context.Context, c *command, findings []finding.Finding) ([]finding.Finding, error) {
	fresh, err := g.unrecorded(findings)
	if err != nil {
		return nil, err
	}
	for _, b := range g.bases {
		if len(fresh) == 0 {
			break
		}
		// A base sees all the findings, or one that the baseline excuses would leave its twin to excuse a copy.
		lacked, err := b.lacks(ctx, c, findings)
		if err != nil {
			return nil, err
		}
		fresh = finding.Intersect(fresh, lacked)
	}
	return fresh, nil
}

// problems returns why the bases may have excused too little.
func (g *gate) problems() (problems []load.Problem) {
	for _, b := range g.bases {
		problems = append(problems, b.problems...)
	}
	return problems
}

// fails reports whether any finding is at or above the level that its package fails on.
func (g *gate) fails(findings []finding.Finding) bool {
	return slices.ContainsFunc(findings, func(f finding.Finding) bool {
		configs, err := g.suite.Configs(f.Dir)
		return err != nil || !f.Level.Below(configs[0].FailOn)
	})
}
