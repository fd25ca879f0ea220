package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/novelty"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/report"
)

// A base is a commit whose findings are not new. It is copied and analyzed only as far as findings call for.
type base struct {
	repository *repo.Repository
	commit     string
	request    request // as the user gave it
	dir        string  // the user's working directory
	workspace  string  // the user's GOWORK

	snapshot *repo.Snapshot
	analyzed []string // folders of the snapshot
	findings []finding.Finding
	problems []load.Problem
}

// lacks returns those of the command's findings that the base does not have.
func (b *base) lacks(ctx context.Context, c *command, findings []finding.Finding) (_ []finding.Finding, err error) {
	defer c.progress("analyzing the base")()
	if b.snapshot == nil {
		if b.snapshot, err = b.repository.Commit(ctx, b.commit); err != nil {
			return nil, fmt.Errorf("the base, %.12s: %w", b.commit, err)
		}
		for _, missing := range b.snapshot.Missing {
			b.warn(load.Problem{Message: missing})
		}
	}
	head := b.repository.Root
	if c.index != nil {
		head = c.index.Root
	}
	comparison := novelty.Compare(b.snapshot.Root, head)
	folders := slices.DeleteFunc(comparison.Folders(findings), func(dir string) bool { return slices.Contains(b.analyzed, dir) })
	if len(folders) > 0 {
		b.analyze(ctx, folders)
	}
	return comparison.New(b.findings, findings), ctx.Err()
}

// analyze runs on the base with the user's flags, and with the base's own configuration: to delete an exclusion
// is like deleting an ignore comment.
func (b *base) analyze(ctx context.Context, folders []string) {
	b.analyzed = append(b.analyzed, folders...)
	r := b.request.in(b.snapshot)
	r.patterns = folders
	defer useWorkspace(b.snapshot, b.workspace)()
	quiet := &command{stdout: io.Discard, stderr: io.Discard, dir: b.snapshot.Root}
	result, err := quiet.results(ctx, &r)
	if err != nil {
		b.warn(load.Problem{Message: err.Error()})
		return
	}
	b.findings = append(b.findings, result.Findings...)
	for _, p := range result.Problems {
		if !p.Warning {
			b.warn(p)
		}
	}
}

func (b *base) warn(p load.Problem) {
	const format = "the base, %.12s, does not load whole, so old findings may pass for new: %s"
	p = load.Problem{Pos: b.snapshot.Original(p.Pos), Message: b.snapshot.Original(p.Message)}
	message := fmt.Sprintf(format, b.commit, report.Describe(report.Problem(p), b.dir))
	b.problems = append(b.problems, load.Problem{Warning: true, Message: message})
}

func (b *base) close() {
	if b.snapshot != nil {
		b.snapshot.Remove()
	}
}

// useWorkspace leads a GOWORK that names a file into a snapshot, until the function that it returns is called.
// The go command and the loader both take it from the environment.
func useWorkspace(snapshot *repo.Snapshot, workspace string) (restore func()) {
	if !filepath.IsAbs(workspace) {
		return func() {}
	}
	before := os.Getenv("GOWORK")
	_ = os.Setenv("GOWORK", snapshot.Path(workspace)) // it fails only on a NUL, which no variable holds
	return func() { _ = os.Setenv("GOWORK", before) }
}

// in returns the request with its absolute paths led into a snapshot, as far as that has the files.
func (r request) in(snapshot *repo.Snapshot) request {
	for _, path := range []*string{&r.settings.Config, &r.settings.Policy} {
		if *path == "" {
			continue
		}
		if _, err := os.Stat(snapshot.Path(*path)); err == nil {
			*path = snapshot.Path(*path)
		}
	}
	r.patterns = slices.Clone(r.patterns)
	for i, pattern := range r.patterns {
		if filepath.IsAbs(pattern) {
			r.patterns[i] = snapshot.Path(pattern)
		}
	}
	return r
}
