package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/rule"
)

// GitHub drops a job summary of over 1 MiB, and the retry map needs room too.
const (
	maxListed    = 500
	maxListBytes = 200 << 10
)

// Total returns the closing line. It counts the retries too, so that silence is not taken for safety.
func (r *Report) Total() string {
	errors, fixes := 0, 0
	for _, f := range r.Findings {
		if f.Level == rule.Error {
			errors++
		}
		fixes += min(1, len(f.Fixes))
	}
	return fmt.Sprintf("%s, %s, %s; %s examined, %d not fully understood",
		count(errors, "error", "errors"), count(len(r.Findings)-errors, "warning", "warnings"), count(fixes, "fix", "fixes"),
		count(r.Retries, "retry", "retries"), r.Unclear)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Summary writes the Markdown of a job summary, where GitHub shows only ten annotations of a step.
// All of the user's text is indented, which makes it a block of code.
func (r *Report) Summary(w io.Writer) error {
	var problems, findings []string
	failed := false
	for _, p := range r.Problems {
		problems = append(problems, string(levelOf(p))+": "+plain.Lines(Describe(p, r.Dir), "\n      "))
		failed = failed || !p.Warning
	}
	for _, f := range r.errorsFirst() {
		f.Start.Column = 0
		head := fmt.Sprintf("%s: %s %s", r.place(r.Root, f.Start), caption(f), plain.Line(f.Message))
		findings = append(findings, strings.Join(append([]string{head}, r.details(r.Root, f)...), "\n        "))
	}
	var out strings.Builder
	out.WriteString("## retrylint\n\n")
	switch {
	case failed:
		out.WriteString("The analysis failed, so findings may be missing.\n\n")
	case len(problems)+len(findings) == 0:
		out.WriteString("Nothing to report.\n\n")
	}
	list(&out, problems)
	list(&out, findings)
	out.WriteString(r.Total() + ".\n\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// errorsFirst keeps warnings from crowding out what fails the build, where only so many findings are shown.
func (r *Report) errorsFirst() []finding.Finding {
	return slices.SortedStableFunc(slices.Values(r.Findings), func(a, b finding.Finding) int {
		return strings.Compare(string(a.Level), string(b.Level))
	})
}

func list(out *strings.Builder, items []string) {
	limit := out.Len() + maxListBytes
	for i, item := range items {
		if i == maxListed || out.Len()+len(item) > limit {
			fmt.Fprintf(out, "\nThe list is cut short: %d more are in the log.\n", len(items)-i)
			break
		}
		out.WriteString("    " + item + "\n")
	}
	if len(items) > 0 {
		out.WriteString("\n")
	}
}
