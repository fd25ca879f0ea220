package lsp

import (
	"context"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/retrylint/retrylint/internal/driver/apply"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/settings/directive"
)

// edits are the changes of one action, by file.
type edits = map[uri.URI][]protocol.TextEdit

// CodeAction offers the fixes of the findings on some lines, and then a comment that ignores each.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	fixes, ignores := []protocol.CommandOrCodeAction{}, []protocol.CommandOrCodeAction{}
	if only := params.Context.Only; len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return fixes, nil
	}
	path := pathOf(params.TextDocument.URI)
	v := s.view(filepath.Dir(path))
	// Where calls are shown as one finding, each keeps its actions, and their cause has the fix of the first.
	for _, f := range finding.Sort(append(finding.Group(v.findings), v.findings...)) {
		if f.Start.Filename != path {
			continue
		}
		d := v.diagnostic(f)
		if line := d.Range.Start.Line; line < params.Range.Start.Line || line > params.Range.End.Line {
			continue
		}
		for i, fix := range f.Fixes {
			if changes := v.changes(fix); changes != nil {
				action := newAction(fix.Caption(), d, changes)
				action.IsPreferred = new(i == 0 && fix.Unsafe == "")
				fixes = append(fixes, action)
			}
		}
		if changes := v.ignore(f, d.Range.Start); changes != nil {
			ignores = append(ignores, newAction("Ignore "+f.Rule+" here, with a reason", d, changes))
		}
	}
	return append(fixes, ignores...), nil
}

func newAction(title string, d protocol.Diagnostic, changes edits) *protocol.CodeAction {
	return &protocol.CodeAction{
		Title: title, Kind: new(protocol.CodeActionKindQuickFix),
		Diagnostics: []protocol.Diagnostic{d}, Edit: &protocol.WorkspaceEdit{Changes: changes},
	}
}

// changes returns a fix as -fix would make it, formatted, or nil if the code has changed since it was written.
// An edit anywhere in the package may have taken a name that the fix declares.
func (v *view) changes(fix finding.Fix) edits {
	for name := range v.texts {
		if s := v.shift(name); s.from != s.to {
			return nil
		}
	}
	byFile := map[string][]udiff.Edit{}
	for _, e := range fix.Edits {
		name := e.Start.Filename
		byFile[name] = append(byFile[name], udiff.Edit{Start: e.Start.Offset, End: e.End.Offset, New: e.Text})
	}
	changes := edits{}
	for name, written := range byFile {
		old := v.texts[name]
		fixed, err := apply.Edits(string(old), written)
		if err != nil || v.server.documents[name] == nil && !isSaved(name, old) {
			return nil
		}
		target := v.server.uriOf(name)
		for _, e := range udiff.Lines(string(old), fixed) {
			changes[target] = append(changes[target], protocol.TextEdit{Range: old.rangeOf(e.Start, e.End), NewText: e.New})
		}
	}
	return changes
}

func isSaved(name string, t text) bool {
	saved, err := os.ReadFile(name)
	return err == nil && text(saved) == t
}

// placeholder stands for the reason, without which a comment ignores nothing.
const placeholder = "TODO: say why this is right"

// ignore returns the comment that silences a finding, on a new line above it, or nil if none can.
func (v *view) ignore(f finding.Finding, at protocol.Position) edits {
	doc := v.server.documents[f.Start.Filename]
	isGroup := !slices.ContainsFunc(v.findings, func(call finding.Finding) bool { return finding.Compare(call, f) == 0 })
	if doc == nil || f.Rule == directive.Rule || isGroup {
		return nil
	}
	at.Character = 0
	start := doc.text.offset(at)
	if insideToken(doc.text, start) {
		return nil
	}
	end, next := doc.text.nextLine(start)
	line, ending := string(doc.text[start:end]), "\n"
	if next > 0 {
		ending = string(doc.text[end:next])
	}
	indent := strings.TrimSuffix(line, strings.TrimLeft(line, " \t"))
	comment := indent + "//retrylint:ignore " + f.Rule + " " + placeholder + ending
	return edits{doc.uri: {{Range: protocol.Range{Start: at, End: at}, NewText: comment}}}
}

// insideToken reports whether a line starts in the middle of a raw string or a block comment.
func insideToken(t text, lineStart int) (inside bool) {
	var s scanner.Scanner
	// Cut off there, such a token is not terminated.
	unterminated := func(_ token.Position, message string) {
		inside = inside || message == "raw string literal not terminated" || message == "comment not terminated"
	}
	s.Init(token.NewFileSet().AddFile("", -1, lineStart), []byte(t[:lineStart]), unterminated, 0)
	for {
		if _, kind, _ := s.Scan(); kind == token.EOF {
			return inside
		}
	}
}
