// Package plain keeps text that comes from the user's code from steering a terminal or a CI runner.
package plain

import (
	"strings"
	"unicode"
)

// IsControl reports whether a character can move the cursor, start a line, or reorder the text around it.
func IsControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Line returns text with spaces for its control characters, and replacement characters for what is not UTF-8.
// It also takes apart "##[", with which the runners of GitHub and Azure start a command anywhere in a line.
func Line(text string) string {
	return commands.Replace(strings.Map(func(r rune) rune {
		if IsControl(r) {
			return ' '
		}
		return r
	}, text))
}

var commands = strings.NewReplacer("##[", "## [", "##vso[", "## vso[")

// Lines is like Line, but joins the lines of the text with a separator.
func Lines(text, separator string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, separator)
}
