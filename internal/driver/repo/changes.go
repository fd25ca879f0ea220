package repo

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/output/finding"
)

// Changes is the difference between the base and the working tree.
type Changes struct {
	root  string
	files map[string]*change // by path

	oldTokens, newTokens string // of all those files
}

type change struct {
	lines []string     // as they are now
	edits []udiff.Edit // which turn the file back into the old one
}

// Changes compares the working tree with the base. Files that are not committed yet count.
func (b *Base) Changes(ctx context.Context) (*Changes, error) {
	old, err := b.oldFiles(ctx)
	if err != nil {
		return nil, err
	}
	c := &Changes{root: b.root, files: map[string]*change{}}
	var oldTokens, newTokens strings.Builder
	for path, before := range old {
		content, err := os.ReadFile(filepath.Join(b.root, path))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// A checkout on Windows has other line endings than the repository.
		before, now := strings.ReplaceAll(before, "\r\n", "\n"), strings.ReplaceAll(string(content), "\r\n", "\n")
		if before == now {
			continue
		}
		c.files[path] = &change{lines: slices.Collect(strings.Lines(now)), edits: udiff.Lines(now, before)}
		oldTokens.WriteString(finding.Tokens([]byte(before)))
		newTokens.WriteString(finding.Tokens([]byte(now)))
	}
	c.oldTokens, c.newTokens = oldTokens.String(), newTokens.String()
	return c, nil
}

// Brought reports whether a finding is new: whether its site or its operation has changed.
func (c *Changes) Brought(f finding.Finding) bool {
	return slices.ContainsFunc(f.Extent, func(span finding.Span) bool {
		inside := func(outer finding.Span) bool {
			return outer != span && outer.Start.Filename == span.Start.Filename &&
				outer.Start.Offset <= span.Start.Offset && span.End.Offset <= outer.End.Offset
		}
		return !slices.ContainsFunc(f.Extent, inside) && c.changed(span)
	})
}

// changed reports whether some code's lines are edited, other than by moving or
// reformatting them: the same tokens then occur no more often than they did.
func (c *Changes) changed(span finding.Span) bool {
	file := c.files[Path(c.root, span.Start.Filename)]
	if file == nil {
		return false
	}
	last := min(span.End.Line, len(file.lines))
	first := min(max(span.Start.Line-1, 0), last)
	start := 0
	for _, line := range file.lines[:first] {
		start += len(line)
	}
	text := strings.Join(file.lines[first:last], "")
	if !slices.ContainsFunc(file.edits, func(e udiff.Edit) bool { return e.Start < start+len(text) && start < e.End }) {
		return false
	}
	tokens := finding.Tokens([]byte(text))
	return strings.Count(c.oldTokens, tokens) < max(1, strings.Count(c.newTokens, tokens))
}
