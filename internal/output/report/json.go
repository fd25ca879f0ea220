package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/retrylint/retrylint/internal/output/plain"
)

// These types have the shape of go vet's -json output, with a few more fields.
type (
	vetTree       map[string]map[string][]vetDiagnostic // by package, then by rule
	vetDiagnostic struct {
		Category string `json:"category"`
		vetNote
		SuggestedFixes []vetFix  `json:"suggested_fixes,omitempty"`
		Related        []vetNote `json:"related,omitempty"`
		Advice         string    `json:"advice,omitempty"`
	}
	vetNote struct {
		Posn    string `json:"posn"`
		End     string `json:"end"`
		Message string `json:"message"`
	}
	vetFix struct {
		Message string    `json:"message"`
		Unsafe  bool      `json:"unsafe,omitempty"`
		Edits   []vetEdit `json:"edits"`
	}
	vetEdit struct {
		Filename string `json:"filename"`
		Start    int    `json:"start"`
		End      int    `json:"end"`
		New      string `json:"new"`
	}
)

func (r *Report) json(w io.Writer) error {
	tree := vetTree{}
	for _, f := range r.Findings {
		d := vetDiagnostic{Category: string(f.Level), Advice: f.Advice, vetNote: vetNote{f.Start.String(), f.End.String(), f.Message}}
		for _, fix := range f.Fixes {
			suggested := vetFix{Message: fix.Caption(), Unsafe: fix.Unsafe != ""}
			for _, e := range fix.Edits {
				suggested.Edits = append(suggested.Edits, vetEdit{e.Start.Filename, e.Start.Offset, e.End.Offset, e.Text})
			}
			d.SuggestedFixes = append(d.SuggestedFixes, suggested)
		}
		for _, step := range f.Trace {
			d.Related = append(d.Related, vetNote{step.Start.String(), step.End.String(), step.Message})
		}
		if tree[f.Package] == nil {
			tree[f.Package] = map[string][]vetDiagnostic{}
		}
		tree[f.Package][f.Rule] = append(tree[f.Package][f.Rule], d)
	}
	return WriteJSON(w, tree)
}

// WriteJSON writes a value as all of retrylint's JSON is written.
func WriteJSON[T any](w io.Writer, value T) error {
	var encoded, out strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder escapes only what JSON forbids. The rest can stand only in strings.
	for _, r := range strings.ReplaceAll(encoded.String(), "##[", `##\u005b`) {
		if r > ' ' && plain.IsControl(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}
