package lsp

import (
	"go/token"
	"strings"
	"unicode/utf16"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
)

// A text is the content of a file. Go counts its columns in bytes and ends its lines at \n.
// The protocol counts them in UTF-16 code units, and ends a line at a lone \r too.
type text string

// nextLine returns where the line that starts at an offset ends, and where the next starts, or -1 if it is the last.
func (t text) nextLine(start int) (end, next int) {
	i := strings.IndexAny(string(t[start:]), "\r\n")
	switch {
	case i < 0:
		return len(t), -1
	case strings.HasPrefix(string(t[start+i:]), "\r\n"):
		return start + i, start + i + 2
	}
	return start + i, start + i + 1
}

// offset returns the byte that a client's position stands for. One past the end of its line stands for that end.
func (t text) offset(p protocol.Position) int {
	start := 0
	for range p.Line {
		if _, start = t.nextLine(start); start < 0 {
			return len(t)
		}
	}
	end, _ := t.nextLine(start)
	units := 0
	for i, r := range t[start:end] {
		if units >= int(p.Character) {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return end
}

// position is the inverse of offset.
func (t text) position(offset int) (p protocol.Position) {
	start := 0
	for {
		end, next := t.nextLine(start)
		if next < 0 || offset < next {
			for _, r := range t[start:min(offset, end)] {
				p.Character += uint32(utf16.RuneLen(r))
			}
			return p
		}
		start = next
		p.Line++
	}
}

func (t text) rangeOf(start, end int) protocol.Range {
	return protocol.Range{Start: t.position(start), End: t.position(max(start, end))}
}

// goOffset returns the byte at a line and a column of Go's. The position's own
// offset is of no use, as under a //line directive it is one in another file.
func (t text) goOffset(p token.Position) int {
	start := 0
	for range p.Line - 1 {
		i := strings.IndexByte(string(t[start:]), '\n')
		if i < 0 {
			return len(t)
		}
		start += i + 1
	}
	line, _, _ := strings.Cut(string(t[start:]), "\n")
	return start + min(max(p.Column-1, 0), len(line))
}

// lineEnd returns the end of the line that holds an offset.
func (t text) lineEnd(offset int) int {
	end, _ := t.nextLine(offset)
	return end
}

func (t text) replace(r protocol.Range, with string) text {
	start := t.offset(r.Start)
	return t[:start] + text(with) + t[max(start, t.offset(r.End)):]
}

// A shift carries offsets from one text to a later one.
type shift struct {
	from, to text
	edits    []udiff.Edit // of whole lines
}

func newShift(from, to text) *shift {
	s := &shift{from: from, to: to}
	if from != to {
		s.edits = udiff.Lines(string(from), string(to))
	}
	return s
}

// carry returns where an offset has gone. One in lines that were rewritten keeps its distance from their start.
func (s *shift) carry(offset int) int {
	moved := 0
	for _, e := range s.edits {
		switch {
		case offset < e.Start:
			return offset + moved
		case offset < e.End:
			return e.Start + moved + min(offset-e.Start, len(strings.TrimRight(e.New, "\r\n")))
		}
		moved += len(e.New) - (e.End - e.Start)
	}
	return offset + moved
}
