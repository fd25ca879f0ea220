package apply

import (
	"go/format"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/retrylint/retrylint/internal/driver/run"
)

const byteOrderMark = "\uFEFF"

// rewrite returns the files with the fixes made, or blames those that cannot be.
func (f *fixer) rewrite(offers []run.Offer) (files map[string][]byte, ok bool) {
	edits, owners := map[string][]udiff.Edit{}, map[string]string{}
	for _, offer := range offers {
		earlier := map[string][]udiff.Edit{}
		for _, e := range offer.Fixes[0].Edits {
			earlier[e.Start.Filename] = edits[e.Start.Filename]
		}
		for _, e := range offer.Fixes[0].Edits {
			name, edit := e.Start.Filename, udiff.Edit{Start: e.Start.Offset, End: e.End.Offset, New: e.Text}
			if !slices.Contains(earlier[name], edit) { // two fixes may need the same import or helper
				edits[name], owners[name] = append(edits[name], edit), offer.In.ID
			}
		}
	}
	files, ok = map[string][]byte{}, true
	for _, name := range slices.Sorted(maps.Keys(edits)) {
		old, err := f.program.ReadFile(name)
		var text string
		if err == nil {
			text, err = Edits(string(old), edits[name])
		}
		if err != nil {
			f.blame(offers, owners[name], "the result would not compile: "+err.Error())
			ok = false
		}
		for _, path := range f.paths.of(name) {
			files[path] = []byte(text)
		}
	}
	return files, ok
}

// Edits makes some edits and formats them. The file keeps its line endings, its
// byte order mark, and the layout of the lines that the edits leave alone.
func Edits(old string, edits []udiff.Edit) (string, error) {
	edited, err := udiff.Apply(old, edits)
	if err != nil {
		return "", err
	}
	crlf := 2*strings.Count(old, "\r\n") > strings.Count(old, "\n")
	plain := func(text string) string {
		if crlf {
			text = strings.ReplaceAll(text, "\r\n", "\n")
		}
		return strings.TrimPrefix(text, byteOrderMark)
	}
	text, err := formatChanges(plain(old), plain(edited))
	if crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if strings.HasPrefix(old, byteOrderMark) {
		text = byteOrderMark + text
	}
	return text, err
}

// formatChanges formats what the edits have written. A file that is not gofmt-clean keeps all its other lines as they are.
func formatChanges(old, edited string) (string, error) {
	formatted, err := format.Source([]byte(edited))
	if err != nil {
		return "", err
	}
	if base, err := format.Source([]byte(old)); err != nil || string(base) == old {
		return string(formatted), err
	}
	written := udiff.Lines(edited, old) // their ranges are the lines that are new
	layout := slices.DeleteFunc(udiff.Lines(edited, string(formatted)), func(change udiff.Edit) bool {
		// Lines that gofmt moves, as it does imports, would be moved by halves.
		return !slices.Equal(tokens(change.New), tokens(edited[change.Start:change.End])) ||
			!slices.ContainsFunc(written, func(lines udiff.Edit) bool { return lines.Start <= change.Start && change.End <= lines.End })
	})
	return udiff.Apply(edited, layout)
}

// tokens returns a text without its white space.
func tokens(text string) []rune { return slices.DeleteFunc([]rune(text), unicode.IsSpace) }
