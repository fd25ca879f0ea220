package lsp

import (
	"cmp"
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/driver/run"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/output/retrymap"
)

// A report is the last analysis of one package. It holds no syntax and no types.
type report struct {
	findings []finding.Finding // one for each call, where several share a cause
	retries  []retry
	gaps     []gap
	texts    map[string]text // as they were analyzed: the package's files, and those that the rest points into
}

// A retry is what hovering over a site shows.
type retry struct {
	spans       []finding.Span // its statement, and the call of its operation
	description string
}

// A gap is code that was left out of an analysis.
type gap struct {
	span    finding.Span
	message string
}

// addReports adds the report of each package that compiles.
func addReports(reports map[string]*report, program *load.Program, result *run.Result, open map[string]text) {
	byFile := map[string]*report{}
	for _, pkg := range program.Listed() {
		if !result.Covers(pkg.PkgPath) {
			continue
		}
		r := cmp.Or(reports[pkg.Dir], &report{texts: map[string]text{}}) // the external tests share the folder
		reports[pkg.Dir] = r
		for _, name := range pkg.GoFiles {
			if byFile[name] = r; open[name] != "" {
				r.keep(program, name)
			}
		}
	}
	for _, f := range result.Findings {
		if r := reports[f.Dir]; r != nil {
			r.addFinding(program, f)
		}
	}
	sites := make([]retrymap.Site, len(result.Sites))
	for i, s := range result.Sites {
		sites[i] = retrymap.Site(s)
	}
	described := retrymap.New(sites, "")
	for i, s := range result.Sites {
		if r := byFile[s.Span.Start.Filename]; r != nil {
			r.keep(program, s.Span.Start.Filename)
			r.retries = append(r.retries, retry{r.spansOf(s), described.Describe(i)})
		}
	}
	for _, problem := range result.Problems {
		if at, ok := parsePosition(problem.Pos); ok && byFile[at.Filename] != nil {
			r := byFile[at.Filename]
			r.keep(program, at.Filename)
			r.gaps = append(r.gaps, gap{finding.Span{Start: at, End: at}, problem.Message})
		}
	}
}

func (r *report) addFinding(program *load.Program, f finding.Finding) {
	r.findings = append(r.findings, f)
	r.keep(program, f.Start.Filename)
	r.keep(program, f.Cause.Start.Filename)
	for _, step := range f.Trace {
		r.keep(program, step.Start.Filename)
	}
	for _, fix := range f.Fixes {
		for _, e := range fix.Edits {
			r.keep(program, e.Start.Filename)
		}
	}
}

// keep notes the text of a file. A //line directive may name one that is not there.
func (r *report) keep(program *load.Program, name string) {
	if _, kept := r.texts[name]; !kept {
		if content, err := program.ReadFile(name); err == nil {
			r.texts[name] = text(content)
		}
	}
}

// spansOf returns the statement of a site, and the first call in it that is written as its operation is.
// A cached site has no syntax.
func (r *report) spansOf(s run.Site) []finding.Span {
	t := r.texts[s.Span.Start.Filename]
	start := t.goOffset(s.Span.Start)
	before, _, found := strings.Cut(string(t[start:max(start, t.goOffset(s.Span.End))]), s.Attempt.Name+"(")
	if !found {
		return []finding.Span{s.Span}
	}
	call := token.Position{Filename: s.Span.Start.Filename, Line: s.Span.Start.Line + strings.Count(before, "\n")}
	call.Column = start + len(before) - strings.LastIndexByte(string(t[:start+len(before)]), '\n')
	return []finding.Span{s.Span, {Start: call}}
}

var positionSyntax = regexp.MustCompile(`^(.+?):(\d+)(?::(\d+))?$`)

func parsePosition(written string) (at token.Position, ok bool) {
	parts := positionSyntax.FindStringSubmatch(written)
	if parts == nil {
		return at, false
	}
	at.Filename = filepath.Clean(parts[1])
	at.Line, _ = strconv.Atoi(parts[2])
	at.Column, _ = strconv.Atoi(parts[3])
	return at, true
}

// A view is a report as it lies on the present text of the documents.
type view struct {
	*report
	server *server
	shifts map[string]*shift
}

// view returns that of the package in a folder. It is empty if the package has no report.
func (s *server) view(folder string) *view {
	return &view{cmp.Or(s.reports[folder], &report{}), s, map[string]*shift{}}
}

func (v *view) shift(name string) *shift {
	if v.shifts[name] == nil {
		current := v.texts[name]
		if doc := v.server.documents[name]; doc != nil {
			current = doc.text
		}
		v.shifts[name] = newShift(v.texts[name], current)
	}
	return v.shifts[name]
}

// head returns where the first line of a span now is. An empty span reaches to the end of its line.
func (v *view) head(span finding.Span) protocol.Range {
	if _, kept := v.texts[span.Start.Filename]; !kept {
		at := protocol.Position{Line: uint32(max(span.Start.Line-1, 0))}
		return protocol.Range{Start: at, End: at}
	}
	s := v.shift(span.Start.Filename)
	start := s.from.goOffset(span.Start)
	end := s.from.lineEnd(start)
	if span.End.Line == span.Start.Line && span.End.Column > span.Start.Column {
		end = s.from.goOffset(span.End)
	}
	start = s.carry(start)
	return s.to.rangeOf(start, min(s.carry(end), s.to.lineEnd(start)))
}
