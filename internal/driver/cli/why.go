package cli

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/output/retrymap"
	"github.com/retrylint/retrylint/internal/output/why"
	"github.com/retrylint/retrylint/internal/suite"
)

const whyHelp = `Usage: retrylint why [flags] FILE:LINE

Tells what retrylint has made of the loop, the call or the function on that line:
the retry as it is understood, or why it is none; what was not followed, and what
was guessed; and each rule's finding, or the reason for its silence.
`

// nearestShown is how many candidates are listed for a line that has none.
const nearestShown = 3

// place matches FILE:LINE, and what a finding has after that.
var place = regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?:?$`)

func (c *command) why(ctx context.Context, args []string) (int, error) {
	r := newRequest("retrylint why")
	if err := c.parse(r, args, whyHelp); err != nil {
		return 0, err
	}
	if len(r.patterns) != 1 || !place.MatchString(r.patterns[0]) {
		return 0, errors.New("why takes one place, as in: retrylint why billing/pay.go:31")
	}
	parts := place.FindStringSubmatch(r.patterns[0])
	line, err := strconv.Atoi(parts[2])
	if err != nil {
		return 0, err
	}
	at := token.Position{Filename: parts[1], Line: line}
	if !filepath.IsAbs(at.Filename) {
		at.Filename = filepath.Join(c.dir, at.Filename)
	}
	explanation, err := c.explainFile(ctx, r, at.Filename)
	if err != nil {
		return 0, err
	}
	found := explanation.At(line)
	c.settle(ctx, r, found)
	var subjects []why.Subject
	for _, s := range found {
		if s.Site != nil {
			var description strings.Builder
			if err := retrymap.Formats["text"](c.retryMap(*s.Site), &description); err != nil {
				return 0, err
			}
			s.Description = description.String()
		}
		subjects = append(subjects, s.Subject)
	}
	if len(subjects) == 0 {
		return exitClean, why.WriteNearest(c.stdout, at, explanation.Nearest(line, nearestShown), c.dir)
	}
	return exitClean, why.Write(c.stdout, subjects, c.dir)
}

// settle brings in what other packages wire into the subjects. That takes an ordinary run, so it is done only if it can matter.
func (c *command) settle(ctx context.Context, r *request, subjects []run.Subject) {
	if !slices.ContainsFunc(subjects, func(s run.Subject) bool { return s.Unsettled }) {
		return
	}
	r.patterns = nil
	quiet := *c
	quiet.stderr = io.Discard // the problems of other packages would bury the answer
	whole, err := quiet.results(ctx, r)
	if err != nil {
		c.say("warning: what the module wires in is left out: %v", err)
		return
	}
	if whole.Failed() {
		c.say("warning: some packages could not be analyzed, so what they wire in is left out; a plain run names them")
	}
	for i := range subjects {
		subjects[i].Settle(whole)
	}
}

// explainFile analyzes the package of a file.
func (c *command) explainFile(ctx context.Context, r *request, name string) (explanation *run.Explanation, err error) {
	file, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	isFile := func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(file, info)
	}
	r.patterns, r.settings.Tests = []string{filepath.Dir(name)}, r.settings.Tests || strings.HasSuffix(name, "_test.go")
	_, err = c.analyze(ctx, r, func(program *load.Program, s *suite.Suite) (result *run.Result, err error) {
		explanation, err = run.Explain(program, s, isFile)
		return &run.Result{Problems: program.Problems()}, err
	})
	if err == nil && explanation == nil {
		err = fmt.Errorf("%s was not analyzed: it is in no package that compiles, with these build tags", report.Relative(c.dir, name))
	}
	return explanation, err
}
