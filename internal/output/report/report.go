// Package report writes findings in each of the output formats.
package report

import (
	"io"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/rule"
)

// A Report is everything that a format may show.
type Report struct {
	Findings []finding.Finding
	Problems []Problem
	Rules    []*analysis.Analyzer // all of them, on or off
	Version  string

	Retries int // how many were examined
	Unclear int // how many of those were not fully understood

	Dir   string // the working directory, from which people read paths
	Root  string // the repository's root, from which code hosts read them
	Color bool

	sources map[string]*source
}

// A Problem is a reason why some code was not analyzed.
type Problem struct {
	Pos     string // "file:line:column", or empty
	Message string
	Warning bool // it does not fail the run
}

// A Format writes a report.
type Format func(*Report, io.Writer) error

// Formats holds the formats by name.
var Formats = map[string]Format{
	"text":   (*Report).text,
	"json":   (*Report).json,
	"sarif":  (*Report).sarif,
	"github": (*Report).github,
	"gitlab": (*Report).gitlab,
}

// Relative returns a file's path from a directory, where there is one.
func Relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		return rel
	}
	return file
}

// Describe returns a problem as one message, with its path from dir.
func Describe(p Problem, dir string) string {
	if p.Pos == "" {
		return p.Message
	}
	return Relative(dir, p.Pos) + ": " + p.Message
}

func levelOf(p Problem) rule.Level { return rule.ErrorIf(!p.Warning) }
