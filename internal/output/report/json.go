package report

import (
	"encoding/json"
	"io"
)

// These types have the shape of go vet's -json output.
type (
	vetTree       map[string]map[string][]vetDiagnostic // by package, then by rule
	vetDiagnostic struct {
		vetNote
		SuggestedFixes []vetFix  `json:"suggested_fixes,omitempty"`
		Related        []vetNote `json:"related,omitempty"`
	}
	vetNote struct {
		Posn    string `json:"posn"`
		End     string `json:"end"`
		Message string `json:"message"`
	}
	vetFix struct {
		Message string    `json:"message"`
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
		d := vetDiagnostic{vetNote: vetNote{f.Start.String(), f.End.String(), f.Message}}
		for _, fix := range f.Fixes {
			suggested := vetFix{Message: fix.Title}
			for _, e := range fix.Edits {
				suggested.Edits = append(suggested.Edits, vetEdit{e.Start.Filename, e.Start.Offset, e.End.Offset, e.Text})
			}
			d.SuggestedFixes = append(d.SuggestedFixes, suggested)
		}
		for _, step := range f.Chain {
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
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
