package source

import (
	"bytes"
	"iter"
)

// A Gap is a stretch of a file that says nothing of its declarations: what lies between the
// braces of a function's body, or comments.
type Gap struct {
	From, To int
	Header   []byte // of the function, from its keyword on; nil for comments
}

// Gaps yields the gaps of a file in order. It looks at brackets, quotes and comments only, which is many times faster
// than go/scanner. It passes over the comments before the package clause, and over the body of a function whose
// keyword does not start its line, or whose header ends in a comment.
func Gaps(text []byte) iter.Seq[Gap] {
	return func(yield func(Gap) bool) {
		header, depth := -1, 0
		for i := endOfComments(text, 0); i < len(text); i++ {
			switch text[i] {
			case '"', '\'', '`':
				i = endOfLiteral(text, i) - 1
			case '/':
				if end := endOfComments(text, i); end > i {
					if !yield(Gap{From: i, To: end}) {
						return
					}
					i = end - 1
				}
			case '\n':
				if depth == 0 {
					if header = -1; bytes.HasPrefix(text[i+1:], []byte("func ")) {
						header = i + 1
					}
				}
			case ';', '=':
				if depth == 0 {
					header = -1
				}
			case '{':
				if header < 0 || depth > 0 || opensType(text[header:i]) {
					depth++
					continue
				}
				end := closingBrace(text, i)
				if end < 0 || !yield(Gap{i + 1, end, text[header:i]}) {
					return
				}
				i, header = end, -1
			case '(', '[':
				depth++
			case ')', ']', '}':
				depth--
			}
		}
	}
}

// opensType reports whether a brace after a function's header may belong to the type of its result.
func opensType(header []byte) bool {
	header = bytes.TrimRight(header, " \t")
	return bytes.HasSuffix(header, []byte("struct")) || bytes.HasSuffix(header, []byte("interface")) || bytes.HasSuffix(header, []byte("*/"))
}

// closingBrace returns the offset of the brace that closes the one at open, or -1.
func closingBrace(text []byte, open int) int {
	depth := 0
	for i := open; i < len(text); i++ {
		switch text[i] {
		case '"', '\'', '`':
			i = endOfLiteral(text, i) - 1
		case '/':
			i = max(i, endOfComments(text, i)-1)
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// endOfLiteral returns the offset after the string or the rune that starts at an offset.
func endOfLiteral(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		if text[i] == text[start] {
			return i + 1
		}
		if text[i] == '\\' && text[start] != '`' {
			i++
		}
	}
	return len(text)
}

// endOfComments returns the offset after the comments that follow an offset with only white space between them.
// It returns that offset itself if there are none.
func endOfComments(text []byte, end int) int {
	for {
		rest := bytes.TrimLeft(text[end:], " \t\r\n\ufeff")
		length := -1
		if bytes.HasPrefix(rest, []byte("//")) {
			length = bytes.IndexByte(rest, '\n')
		} else if bytes.HasPrefix(rest, []byte("/*")) {
			if i := bytes.Index(rest[2:], []byte("*/")); i >= 0 {
				length = i + len("/**/")
			}
		}
		if length < 0 {
			return end
		}
		end = len(text) - len(rest) + length
	}
}

// Outline returns a file with the same declarations on the same lines, and with few comments.
// The bodies that keep does not want hold only the filler.
func Outline(text []byte, filler string, keep func(header []byte) bool) []byte {
	out, done := make([]byte, 0, len(text)/4), 0
	for gap := range Gaps(text) {
		if gap.Header != nil && keep(gap.Header) {
			continue
		}
		out = append(append(out, text[done:gap.From]...), ' ')
		if gap.Header != nil {
			out = append(out, filler...)
		}
		for range bytes.Count(text[gap.From:gap.To], []byte("\n")) {
			out = append(out, '\n')
		}
		done = gap.To
	}
	return append(out, text[done:]...)
}
