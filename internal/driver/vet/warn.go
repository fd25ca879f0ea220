package vet

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/suite"
)

// A warner tells what was not analyzed without failing the run, as any diagnostic would.
//
// The go command shows standard error, but does not cache it. So a package with a warning must stay
// out of the cache, in the way of [guardCache]. That is known only after the driver has read where the
// facts go, so they go through a symbolic link, which can still be turned.
type warner struct {
	link, output string // both are empty if there is nothing to turn
}

func (w *warner) attach(unit *unitchecker.Config) {
	if unit.VetxOnly || unit.VetxOutput == "" || filepath.Base(unit.VetxOutput) == factsFile {
		return
	}
	// On a system that allows no links, only the first run shows the warning.
	if link := unit.VetxOutput + ".link"; os.Symlink(unit.VetxOutput, link) == nil {
		w.link, w.output, unit.VetxOutput = link, unit.VetxOutput, link
	}
}

// divert makes warnings of the diagnostics of [suite.Skipped].
func (w *warner) divert(analyzers []*analysis.Analyzer) []*analysis.Analyzer {
	for _, a := range analyzers {
		if run := a.Run; a.Name == suite.Skipped {
			a.Run = func(pass *analysis.Pass) (any, error) {
				own := *pass
				own.Report = func(d analysis.Diagnostic) {
					fmt.Fprintln(os.Stderr, plain.Line(fmt.Sprintf("retrylint: warning: %s: %s", pass.Fset.Position(d.Pos), d.Message)))
					exitOn(w.keepOutOfCache())
				}
				return run(&own)
			}
		}
	}
	return analyzers
}

func (w *warner) keepOutOfCache() error {
	link, output := w.link, w.output
	if *w = (warner{}); link == "" {
		return nil
	}
	return errors.Join(os.Mkdir(output, 0o777), os.Remove(link), os.Symlink(filepath.Join(output, factsFile), link))
}
