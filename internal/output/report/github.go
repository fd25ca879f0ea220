package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/retrylint/retrylint/internal/output/plain"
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
		fmt.Fprintf(&out, "::%s title=retrylint::%s\n", levelOf(p), githubData.Replace(plain.Lines(Describe(p, r.Dir), "\n")))
	}
	for _, f := range r.errorsFirst() {
		path, _ := r.path(f.Start.Filename)
		lines := append([]string{plain.Line(f.Message)}, r.details(r.Root, f)...)
		fmt.Fprintf(&out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n",
			f.Level, githubProperty.Replace(plain.Line(path)), f.Start.Line, r.column(f.Start),
			githubProperty.Replace("retrylint "+f.Rule), githubData.Replace(strings.Join(lines, "\n")))
	}
	_, err := out.WriteTo(w)
	return err
}
