// Package report writes findings in each of the output formats.
package report

import (
	"go/token"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/finding"
	"github.com/retrylint/retrylint/internal/load"
)

// A Report is everything that a format may show.
type Report struct {
	Findings []finding.Finding
	Problems []load.Problem
	Rules    []*analysis.Analyzer // those that are on
	Version  string

	Dir      string // the working directory, from which people read paths
	Root     string // the repository's root, from which code hosts read them
	Color    bool
	ReadFile func(name string) ([]byte, error)

	lines map[string][]string
}

// A Format writes a report.
type Format func(*Report, io.Writer) error

// Formats holds the formats by name.
var Formats = map[string]Format{
	"text": (*Report).text,
	"json": (*Report).json,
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
		content, _ := r.ReadFile(pos.Filename) // a //line directive may name a file that is not there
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
