// Package report writes findings in each of the output formats.
package report

import (
	"go/token"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// A Report is everything that a format may show.
type Report struct {
	Findings []finding.Finding
	Problems []load.Problem
	Rules    []*analysis.Analyzer // all of them, on or off
	Version  string

	Dir   string // the working directory, from which people read paths
	Root  string // the repository's root, from which code hosts read them
	Color bool

	lines map[string][]string
}

// A Format writes a report.
type Format func(*Report, io.Writer) error

// Formats holds the formats by name.
var Formats = map[string]Format{
	"text":   (*Report).text,
	"json":   (*Report).json,
	"sarif":  (*Report).sarif,
	"github": (*Report).github,
}

// Relative returns a file's path from a directory, where there is one.
func Relative(dir, file string) string {
	if rel, err := filepath.Rel(dir, file); err == nil {
		return rel
	}
	return file
}

// line returns the line that a position is on, without its ending. It is empty if it cannot be read.
func (r *Report) line(pos token.Position) string {
	lines, ok := r.lines[pos.Filename]
	if !ok {
		content, _ := os.ReadFile(pos.Filename) // a //line directive may name a file that is not there
		lines = strings.Split(string(content), "\n")
		if r.lines == nil {
			r.lines = map[string][]string{}
		}
		r.lines[pos.Filename] = lines
	}
	if pos.Line < 1 || pos.Line > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[pos.Line-1], "\r")
}

// column returns a position's column in characters, as code hosts count it, where Go counts bytes.
func (r *Report) column(pos token.Position) int {
	line := r.line(pos)
	before := line[:min(max(pos.Column-1, 0), len(line))]
	return utf8.RuneCountInString(strings.TrimPrefix(before, "\uFEFF")) + 1
}
