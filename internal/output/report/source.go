package report

import (
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode/utf8"
)

// A source is a file that a report points into. One that cannot be read, as a //line directive may name, is empty.
type source struct {
	text   string
	lines  []string
	hashes func() []string
}

func (r *Report) source(name string) *source {
	if r.sources == nil {
		r.sources = map[string]*source{}
	}
	if r.sources[name] == nil {
		var text string
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			content, _ := os.ReadFile(name)
			text = string(content)
		}
		r.sources[name] = &source{text, strings.Split(text, "\n"), sync.OnceValue(func() []string { return lineHashes(text) })}
	}
	return r.sources[name]
}

// line returns the line that a position is on, without its ending. It is empty if it cannot be read.
func (r *Report) line(pos token.Position) string {
	lines := r.source(pos.Filename).lines
	if pos.Line < 1 || pos.Line > len(lines) {
		return ""
	}
	return strings.TrimSuffix(lines[pos.Line-1], "\r")
}

// column returns a position's column in characters, as code hosts count it, where Go counts bytes.
func (r *Report) column(pos token.Position) int {
	line := r.line(pos)
	return columnAfter(line[:min(max(pos.Column-1, 0), len(line))])
}

// at returns the line and the column of an offset. Unlike Go, it has the end of a file on a line of its own.
func (s *source) at(offset int) (line, column int) {
	before := s.text[:min(offset, len(s.text))]
	return strings.Count(before, "\n") + 1, columnAfter(before[strings.LastIndexByte(before, '\n')+1:])
}

func columnAfter(text string) int {
	return utf8.RuneCountInString(strings.TrimPrefix(text, "\uFEFF")) + 1
}

// path returns a file's path from the root as git writes it, and whether the file lies below the root.
func (r *Report) path(file string) (path string, inside bool) {
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(file)); err == nil {
		file = filepath.Join(dir, filepath.Base(file)) // a file that is not there may still lie behind a link
	}
	path = filepath.ToSlash(Relative(r.Root, file))
	return path, filepath.IsLocal(path)
}
