package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/repo"
)

// These escape text as the runner of GitHub Actions unescapes it.
var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// github writes workflow commands that annotate a pull request.
func (r *Report) github(w io.Writer) error {
	var out bytes.Buffer
	for _, p := range r.Problems {
		level := "error"
		if p.Warning {
			level = "warning"
		}
		fmt.Fprintf(&out, "::%s title=retrylint::%s\n", level, githubData.Replace(Describe(p, r.Dir)))
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "::error file=%s,line=%d,col=%d,title=%s::%s\n",
			githubProperty.Replace(repo.Path(r.Root, f.Start.Filename)), f.Start.Line, r.column(f.Start),
			githubProperty.Replace("retrylint "+f.Rule), githubData.Replace(f.Message))
	}
	_, err := out.WriteTo(w)
	return err
}
