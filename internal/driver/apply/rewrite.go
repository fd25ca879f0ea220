package apply

import (
	"go/format"
	"maps"
	"slices"
	"strings"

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
			text, err = apply(string(old), edits[name])
		}
		if err != nil {
			f.blame(offers, owners[name], "the result would not compile: "+err.Error())
			ok = false
		}
		files[name] = []byte(text)
	}
	return files, ok
}

// apply makes the edits and formats them. The file keeps its line endings, its
// byte order mark, and the layout of the lines that the edits leave alone.
func apply(old string, edits []udiff.Edit) (string, error) {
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

// layout removes what gofmt may add to code without moving any: white space, and empty lines in a doc comment.
var layout = strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", "//", "")

// formatChanges formats the edited text, and then puts back what gofmt would change in the old one anyway.
func formatChanges(old, edited string) (string, error) {
	formatted, err := format.Source([]byte(edited))
	if err != nil {
		return "", err
	}
	base, err := format.Source([]byte(old))
	if err != nil {
		return "", err
	}
	changes := udiff.Lines(string(base), string(formatted))
	quirks := slices.DeleteFunc(udiff.Lines(string(base), old), func(quirk udiff.Edit) bool {
		// Lines that gofmt moves, as it does imports, would be put back by halves.
		return layout.Replace(quirk.New) != layout.Replace(string(base[quirk.Start:quirk.End])) ||
			slices.ContainsFunc(changes, func(c udiff.Edit) bool { return c.Start <= quirk.End && quirk.Start <= c.End })
	})
	return udiff.Apply(string(base), append(changes, quirks...))
}
