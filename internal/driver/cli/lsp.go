package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/retrylint/retrylint/internal/driver/lsp"
	"github.com/retrylint/retrylint/internal/driver/run"
)

const lspHelp = `Usage: retrylint lsp [flags]

Serves the Language Server Protocol on standard input and output, beside gopls:
findings as diagnostics, fixes as code actions, and a description of each retry
on hover. An editor starts it; docs/editor.md says how.
`

// typingPause is long enough that a run does not start between two words.
const typingPause = 750 * time.Millisecond

func (c *command) lsp(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint lsp")
	r.flags.Bool("stdio", true, "") // VS Code's client library adds it
	if err := c.parse(r, args, lspHelp); err != nil {
		return 0, err
	}
	if len(r.patterns) > 0 {
		return 0, errors.New("lsp takes no packages; it analyzes those of the files that the editor opens")
	}
	r.settings.NoBaseline = false
	r.settings.UnsafeFixes = true // the user chooses each, and its title says what to check
	load := func(ctx context.Context, dir string, folders []string, work lsp.Work) (*run.Result, error) {
		quiet, asked := &command{stdout: io.Discard, stderr: io.Discard, dir: dir}, *r
		asked.patterns = folders
		return quiet.eachProgram(ctx, &asked, work)
	}
	err := lsp.Serve(ctx, os.Stdin, c.stdout, lsp.Options{Version: version(), Load: load, Pause: typingPause})
	if errors.Is(err, lsp.ErrNoShutdown) {
		return 1, nil
	}
	return exitClean, err
}
