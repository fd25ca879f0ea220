package retrymap

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/output/plain"
	"github.com/retrylint/retrylint/internal/site"
)

const unknown = "unknown"

func (m *Map) text(w io.Writer) error {
	var out bytes.Buffer
	for i, e := range m.Sites {
		if i > 0 {
			out.WriteByte('\n')
		}
		fmt.Fprintf(&out, "%s:%d:%d: %s", plain.Line(e.File), e.Line, e.Column, m.Describe(i))
	}
	if len(m.Sites) > 0 && len(m.Rejected) > 0 {
		out.WriteByte('\n')
	}
	for _, r := range m.Rejected {
		fmt.Fprintln(&out, plain.Line(fmt.Sprintf("%s:%d:%d: no retry in %s: %s", r.File, r.Line, r.Column, r.Func, r.Because.text)))
	}
	_, err := out.WriteTo(w)
	return err
}

// Describe returns the lines of text for one site, without its place.
func (m *Map) Describe(i int) string {
	var out strings.Builder
	e := m.Sites[i]
	fmt.Fprintln(&out, plain.Line(fmt.Sprintf("%s in %s (%s)", e.Kind, e.Func, e.form())))
	for _, row := range [][2]string{
		{"because", e.Because.text},
		{"operation", e.operation()},
		{"writes", e.writes()},
		{"retried", e.retried()},
		{"stops on", strings.Join(e.Stopped, ", ")},
		{"undecided", strings.Join(e.Undecided, ", ")},
		{"attempts", e.attempts()},
		{"pause", e.Pause.String()},
		{"inner", e.inner()},
		{"worst case", e.Worst.String()},
	} {
		if row[1] != "" {
			fmt.Fprintf(&out, "  %-10s  %s\n", row[0], plain.Line(row[1]))
		}
	}
	return out.String()
}

// phrase joins the parts that are not empty.
func phrase(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

// when returns the text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func (e entry) form() string {
	if e.Form == site.Library {
		return cmp.Or(e.Library, string(e.Form))
	}
	return phrase(string(e.Form), e.Library)
}

func (e entry) operation() string {
	return e.Operation + " (" + phrase(cmp.Or(string(e.Effect), "effect unknown"), string(e.Reach)) + ")"
}

func (e entry) writes() string {
	keys := map[site.KeyState]string{site.NoKey: "no key", site.StableKey: "one key", site.FreshKey: "a new key on each attempt"}
	var writes []string
	for _, w := range e.Writes {
		writes = append(writes, w.What+" with "+cmp.Or(keys[w.Key], "a key that may be there")+when(w.Key != site.NoKey && w.Slot != "", " in "+w.Slot))
	}
	return strings.Join(writes, "; ")
}

func (e entry) retried() string {
	if e.blind {
		return "every failure"
	}
	return cmp.Or(strings.Join(e.Retried, ", "), when(len(e.Undecided) > 0, unknown), "nothing")
}

func (e entry) attempts() string {
	limits := map[site.Limit]string{
		site.Count: "a count of unknown size", site.Deadline: "until a deadline", site.Caller: "until the caller stops it", site.None: "no limit",
	}
	limit := phrase(when(e.Attempts > 0, strconv.Itoa(e.Attempts)), when(e.Deadline > 0, "for "+e.Deadline.String()))
	return phrase(cmp.Or(limit, limits[e.Limit], unknown), string(e.Broken))
}

func (e entry) inner() string {
	var names []string
	for _, in := range e.Inner {
		names = append(names, in.Name+when(in.Attempts > 0, fmt.Sprintf(" (%d attempts)", in.Attempts)))
	}
	return strings.Join(names, ", ")
}

func (p pause) String() string {
	growth := cmp.Or(string(p.Growth), unknown)
	if p.First > 0 {
		growth += when(p.Growth != catalog.Constant, " from") + " " + p.First.String()
	}
	grows := p.Growth != catalog.Constant && p.Growth != catalog.NoPause
	return phrase(growth, when(grows && p.Cap > 0, "up to "+p.Cap.String()), when(p.Uncapped, "no cap"),
		when(p.NoJitter && p.Growth != catalog.NoPause, "no jitter"))
}

func (w worst) String() string {
	if w.Endless {
		return "endless"
	}
	var waiting string
	if w.Waiting != nil {
		waiting = cmp.Or(when(*w.Waiting == 0, "no"), w.Waiting.String()+" of") + " waiting"
	}
	return cmp.Or(phrase(when(w.Attempts == 1, "1 attempt"), when(w.Attempts > 1, fmt.Sprintf("%d attempts", w.Attempts)), waiting), unknown)
}

func (s seconds) String() string {
	const year = 365 * 24 * 60 * 60
	if s >= year {
		return fmt.Sprintf("%.3g years", s/year)
	}
	d := time.Duration(float64(s)*1e9 + 0.5)
	if d >= time.Second {
		d = d.Round(10 * time.Millisecond)
	}
	return d.String()
}
