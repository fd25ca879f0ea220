package report

import (
	"bytes"
	"fmt"
	"go/token"
	"io"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/driver/load"
)

const (
	bold  = "1"
	faint = "2"
	red   = "31"
)

// text writes each finding as compilers do, with its source line below it.
func (r *Report) text(w io.Writer) error {
	var out bytes.Buffer
	for _, f := range r.Findings {
		fmt.Fprintf(&out, "%s %s %s\n", r.paint(bold, r.place(f.Start)+":"), r.paint(red, f.Rule+":"), Printable(f.Message))
		if line := strings.TrimSpace(r.line(f.Start)); line != "" {
			fmt.Fprintf(&out, "%s %s\n", r.paint(faint, fmt.Sprintf("%6d |", f.Start.Line)), Printable(line))
		}
	}
	_, err := out.WriteTo(w)
	return err
}

func (r *Report) place(pos token.Position) string {
	pos.Filename = Relative(r.Dir, pos.Filename)
	return Printable(pos.String())
}

func (r *Report) paint(style, text string) string {
	if !r.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// Printable puts spaces for control characters, so that the user's text cannot steer a terminal or start a line of a log.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Describe returns a problem as one message, with its path from dir.
func Describe(p load.Problem, dir string) string {
	if p.Pos == "" {
		return p.Message
	}
	return Relative(dir, p.Pos) + ": " + p.Message
}
