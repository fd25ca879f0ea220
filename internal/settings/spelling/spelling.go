// Package spelling helps a user who wrote a name that does not exist.
package spelling

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxListed = 8  // more names than this are no help in one line
	maxLength = 64 // no name is nearly this long, and distances cost by length
)

// Hint returns the end of a message about a word that is none of the names:
// the name that was probably meant, or a short list of them all, or nothing.
func Hint(word string, names []string) string {
	if name := Nearest(word, names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	if len(names) == 0 || len(names) > maxListed {
		return ""
	}
	return "; use " + List(names, "or")
}

// Nearest returns the name that a word is a slip for, or "" if none is close.
func Nearest(word string, names []string) string {
	if word = fold(word); word == "" || len(word) > maxLength {
		return ""
	}
	nearest, least := "", max(utf8.RuneCountInString(word)/3, 1)+1
	for _, name := range names {
		folded := fold(name)
		distance := levenshtein.ComputeDistance(word, folded)
		if len(word) >= 4 && strings.Contains(folded, word) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// List joins names as a sentence does: "a, b or c".
func List(names []string, conjunction string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}
