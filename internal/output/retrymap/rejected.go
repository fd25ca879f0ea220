package retrymap

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/output/report"
	"github.com/retrylint/retrylint/internal/site"
)

// A rejection is a candidate that is no site.
type rejection struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Func    string `json:"function"`
	Because reason `json:"because"`
}

type reason struct {
	ID       string     `json:"id"`
	Basis    site.Basis `json:"basis"`
	Claim    string     `json:"claim"`
	Evidence string     `json:"evidence,omitempty"`

	text string
}

func reasonOf(r site.Reason) reason {
	if !r.Holds() {
		return reason{}
	}
	r.Overrule = ""
	return reason{r.ID, r.Basis, r.Claim, r.Evidence, r.Describe("")}
}

// Reject adds a candidate that is no site, with its path from dir.
func (m *Map) Reject(at token.Position, function string, because site.Reason, dir string) {
	m.Rejected = append(m.Rejected, rejection{report.Relative(dir, at.Filename), at.Line, at.Column, function, reasonOf(because)})
}
