package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"strings"

	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/rule"
)

// A gitlabIssue is an entry of a Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	Check       string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
	Content struct {
		Body string `json:"body"`
	} `json:"content,omitzero"`
}

var gitlabSeverity = map[rule.Level]string{rule.Error: "major", rule.Warning: "minor"}

// gitlab writes a Code Quality report. That has no place for a problem but among the issues, where one
// keeps a failed run from showing as one that has mended everything.
func (r *Report) gitlab(w io.Writer) error {
	issues := []gitlabIssue{}
	for _, p := range r.Problems {
		issue := gitlabIssue{Description: plain.Lines(Describe(p, r.Dir), " "), Check: "retrylint", Severity: "blocker"}
		if p.Warning {
			issue.Severity = "info"
		}
		issue.Fingerprint = fmt.Sprintf("%.12x", sha256.Sum256([]byte(issue.Description)))
		issue.Location.Path, issue.Location.Lines.Begin = ".", 1
		issues = append(issues, issue)
	}
	prints := fingerprints{}
	for _, f := range r.Findings {
		issue := gitlabIssue{
			Description: caption(f) + " " + f.Message,
			Check:       f.Rule,
			Fingerprint: prints.next(f),
			Severity:    gitlabSeverity[f.Level],
		}
		issue.Location.Path, _ = r.path(f.Start.Filename)
		issue.Location.Lines.Begin = f.Start.Line
		if details := r.details(r.Root, f); len(details) > 0 {
			issue.Content.Body = "    " + strings.Join(details, "\n    ") // a block of code, in Markdown
		}
		issues = append(issues, issue)
	}
	return WriteJSON(w, issues)
}
