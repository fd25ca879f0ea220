package retrymap

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/retrylint/retrylint/internal/output/plain"
)

// GitHub refuses a job summary of over 1 MiB, and Mermaid a graph of over 500 edges or 50,000 characters.
const (
	maxRows  = 1000
	maxEdges = 100
)

func (m *Map) markdown(w io.Writer) error {
	var out bytes.Buffer
	out.WriteString("## Retry map\n\n")
	if len(m.Sites) == 0 {
		out.WriteString("No retries were found.\n")
	} else {
		m.table(&out)
		m.graph(&out)
	}
	_, err := out.WriteTo(w)
	return err
}

func (m *Map) table(out *bytes.Buffer) {
	out.WriteString("| Site | Operation | Writes | Retried | Attempts | Pause | Worst case |\n" + strings.Repeat("| --- ", 7) + "|\n")
	for _, e := range m.Sites[:min(len(m.Sites), maxRows)] {
		fmt.Fprintf(out, "| %s<br>%s ", cell(e.Func), cell(fmt.Sprintf("%s:%d", e.File, e.Line)))
		for _, text := range []string{e.operation(), e.writes(), e.retried(), e.attempts(), e.Pause.String(), e.Worst.String()} {
			fmt.Fprintf(out, "| %s ", cell(text))
		}
		out.WriteString("|\n")
	}
	if more := len(m.Sites) - maxRows; more > 0 {
		fmt.Fprintf(out, "\nAnd %d more, which `-format text` lists.\n", more)
	}
}

// graph draws an arrow from each retry to those inside it.
func (m *Map) graph(out *bytes.Buffer) {
	var nodes, edges []string
	ids := map[string]int{}
	node := func(key string, lines ...string) int {
		if _, drawn := ids[key]; !drawn {
			ids[key] = len(ids)
			for i, line := range lines {
				lines[i] = label(line)
			}
			nodes = append(nodes, fmt.Sprintf("  n%d[\"%s\"]\n", ids[key], strings.Join(lines, "<br>")))
		}
		return ids[key]
	}
	siteNode := func(e entry) int {
		return node(fmt.Sprint(e.File, ":", e.Line, ":", e.Column), fmt.Sprintf("%s, line %d", e.Func, e.Line), "attempts: "+e.attempts(), "worst case: "+e.Worst.String())
	}

	left := 0
	for _, e := range m.Sites {
		for _, in := range e.Inner {
			if len(edges) == maxEdges {
				left++
				continue
			}
			from, to := siteNode(e), 0
			if in.site >= 0 {
				to = siteNode(m.Sites[in.site])
			} else {
				to = node(fmt.Sprint(in), in.Name, "attempts: "+entry{Attempts: in.Attempts}.attempts())
			}
			if edge := fmt.Sprintf("  n%d --> n%d\n", from, to); !slices.Contains(edges, edge) {
				edges = append(edges, edge)
			}
		}
	}
	if len(edges) > 0 {
		fmt.Fprintf(out, "\n### Nested retries\n\n```mermaid\nflowchart LR\n%s%s```\n", strings.Join(nodes, ""), strings.Join(edges, ""))
	}
	if left > 0 {
		fmt.Fprintf(out, "\nAnd %d more, which `-format text` lists.\n", left)
	}
}

// cell keeps the user's text from being read as Markdown or HTML.
func cell(text string) string {
	return escape(text, "&#%d;", " .,:;/()-")
}

// label does the same for Mermaid, which writes an entity without its ampersand.
func label(text string) string {
	return escape(text, "#%d;", " .,:/()-_")
}

func escape(text, entity, harmless string) string {
	var out strings.Builder
	for _, r := range plain.Line(text) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(harmless, r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, entity, r)
		}
	}
	return out.String()
}
