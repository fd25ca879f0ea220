// Package cli is retrylint's command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"golang.org/x/term"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/output/report"
)

// The exit codes, which are the same in every format.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailed   = 2
)

// A command is one invocation.
type command struct {
	stdout, stderr io.Writer
	dir            string // the working directory

	index *repo.Snapshot // under -staged, the copy that dir lies in
}

// Run runs the command with the given arguments, and returns its exit code.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &command{stdout: stdout, stderr: stderr}
	code, err := c.dispatch(ctx, args)
	switch {
	case errors.Is(err, errHelped):
		return exitClean
	case err != nil:
		c.say("%v", err)
		return exitFailed
	}
	return code
}

func (c *command) dispatch(ctx context.Context, args []string) (code int, err error) {
	if c.dir, err = os.Getwd(); err != nil {
		return 0, err
	}
	if len(args) > 0 {
		switch args[0] {
		case "explain":
			return exitClean, c.explain(args[1:])
		case "baseline":
			return c.baseline(ctx, args[1:])
		case "why":
			return c.why(ctx, args[1:])
		case "sites":
			return c.sites(ctx, args[1:])
		case "lsp":
			return c.lsp(ctx, args[1:])
		case "policy":
			return c.policy(args[1:])
		case "cache":
			return exitClean, c.cache(args[1:])
		case "help":
			return c.dispatch(ctx, slices.Concat(args[1:], []string{"-help"}))
		}
	}
	return c.check(ctx, args)
}

// say tells the user something that is not the command's result.
// Lines after the first are indented, so that none can pass for a finding or a command to a CI runner.
func (c *command) say(format string, args ...any) {
	message := plain.Lines(c.usersPaths(fmt.Sprintf(format, args...)), "\n  | ")
	_, _ = fmt.Fprintf(c.stderr, "retrylint: %s\n", message) // there is nowhere else to complain
}

// usersPaths rewrites the absolute paths in some output, so that none leads to a temporary copy.
func (c *command) usersPaths(text string) string {
	if c.index == nil {
		return text
	}
	return c.index.Original(text)
}

func (c *command) sayProblems(problems []load.Problem) {
	for _, p := range problems {
		message := report.Describe(report.Problem(p), c.dir)
		if p.Warning {
			message = "warning: " + message
		}
		c.say("%s", message)
	}
}

// progress shows what is going on until the function that it returns is called, on a terminal only.
func (c *command) progress(doing string) (done func()) {
	if !isTerminal(c.stderr) {
		return func() {}
	}
	_, _ = fmt.Fprintf(c.stderr, "%s...", doing)
	return func() { _, _ = io.WriteString(c.stderr, "\r\x1b[K") }
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// count returns "1 file" or "2 files".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
