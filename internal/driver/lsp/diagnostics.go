package lsp

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/rule"
	yamldoc "github.com/retrylint/retrylint/internal/settings/document"
)

// name is the server's, and the source of its diagnostics.
const name = "retrylint"

// A trouble is why a module cannot be analyzed: a wrong configuration, a broken go.mod, a bug of ours.
type trouble struct {
	message string
	file    string // the configuration or the policy that is at fault, or ""
	line    int
	folders []string // of the packages that were asked for
}

// adopt takes in the outcome of a job. A package that it has no report for keeps its last.
func (s *server) adopt(j *job, o outcome) {
	open := s.openFolders()
	for folder, r := range o.reports {
		if slices.Contains(open, folder) {
			s.reports[folder] = r
		}
	}
	if o.err != nil {
		s.complain(j, o.err)
	} else if !slices.ContainsFunc(s.troubles[j.module].folders, func(folder string) bool {
		return slices.Contains(open, folder) && !slices.Contains(j.folders, folder)
	}) {
		delete(s.troubles, j.module) // a folder that this job left out may have a configuration of its own
	}
	s.log(o.problems)
	s.publish()
}

// complain tells the user of a trouble, once for as long as it lasts.
func (s *server) complain(j *job, err error) {
	t := trouble{message: err.Error(), folders: j.folders}
	if mistake, ok := errors.AsType[*yamldoc.Error](err); ok && filepath.IsAbs(mistake.Name) {
		t.file, t.line = mistake.Name, mistake.Line
	}
	if s.troubles[j.module].message != t.message {
		message := &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: name + ": " + t.message}
		_ = s.client.ShowMessage(s.ctx, message)
	}
	s.troubles[j.module] = t
}

// log writes problems to the client's log. Most are compile errors, which gopls shows.
func (s *server) log(problems []load.Problem) {
	var lines []string
	for _, p := range problems {
		lines = append(lines, strings.TrimPrefix(p.Pos+": "+p.Message, ": "))
	}
	if len(lines) > 0 {
		message := &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: strings.Join(lines, "\n")}
		_ = s.client.LogMessage(s.ctx, message)
	}
}

// publish sends the diagnostics of every file that has any, has had any, or is open in a package with a report.
// If sending fails, the connection has ended and the session with it.
func (s *server) publish() {
	byFile := s.diagnostics()
	files := maps.Clone(s.published)
	for path := range byFile {
		files[path] = true
	}
	for path := range s.documents {
		if s.reports[filepath.Dir(path)] != nil {
			files[path] = true
		}
	}
	clear(s.published)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(path), Diagnostics: []protocol.Diagnostic{}}
		if len(byFile[path]) > 0 {
			params.Diagnostics, s.published[path] = byFile[path], true
		}
		if doc := s.documents[path]; doc != nil {
			params.Version = protocol.NewOptional(doc.version)
		}
		_ = s.client.PublishDiagnostics(s.ctx, params)
	}
}

func (s *server) diagnostics() map[string][]protocol.Diagnostic {
	byFile := map[string][]protocol.Diagnostic{}
	add := func(path string, d protocol.Diagnostic) { byFile[path] = append(byFile[path], d) }
	open := s.openFolders()
	for _, folder := range open {
		v := s.view(folder)
		for _, f := range finding.Group(v.findings) {
			add(f.Start.Filename, v.diagnostic(f))
		}
		for _, g := range v.gaps {
			add(g.span.Start.Filename, newDiagnostic(v.head(g.span), protocol.DiagnosticSeverityInformation, g.message))
		}
	}
	for _, module := range slices.Sorted(maps.Keys(s.troubles)) {
		t := s.troubles[module]
		if t.file != "" && slices.ContainsFunc(t.folders, func(folder string) bool { return slices.Contains(open, folder) }) {
			line := uint32(max(t.line-1, 0))
			whole := protocol.Range{Start: protocol.Position{Line: line}, End: protocol.Position{Line: line + 1}}
			add(t.file, newDiagnostic(whole, protocol.DiagnosticSeverityError, t.message))
		}
	}
	return byFile
}

func newDiagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: at, Severity: severity, Source: protocol.NewOptional(name), Message: protocol.String(message),
	}
}

func (v *view) diagnostic(f finding.Finding) protocol.Diagnostic {
	d := newDiagnostic(v.head(f.Span), protocol.DiagnosticSeverityError, f.Message)
	if d.Code = protocol.String(f.Rule); f.Level == rule.Warning {
		d.Severity = protocol.DiagnosticSeverityWarning
	}
	for _, step := range f.Trace {
		d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: protocol.Location{URI: v.server.uriOf(step.Start.Filename), Range: v.head(step.Span)},
			Message:  step.Message,
		})
	}
	return d
}
