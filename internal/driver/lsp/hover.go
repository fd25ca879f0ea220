package lsp

import (
	"context"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
)

// Hover describes the retry whose first line, or whose operation, is at a position.
// The rest of a loop is left to gopls, whose text this would follow at every name.
func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	path, at := pathOf(params.TextDocument.URI), params.Position
	v := s.view(filepath.Dir(path))
	for _, r := range slices.Backward(v.retries) { // the innermost first
		for _, span := range r.spans {
			if span.Start.Filename != path {
				continue
			}
			if head := v.head(span); at.Line == head.Start.Line && at.Character <= head.End.Character {
				return &protocol.Hover{Contents: s.markup(r.description), Range: &head}, nil
			}
		}
	}
	return nil, nil
}

// markup keeps the columns of a description, and the user's names in it as they are.
// Each of its lines starts with a word of ours, so none can end the block.
func (s *server) markup(description string) *protocol.MarkupContent {
	if s.abilities.markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: "```text\n" + description + "```"}
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: description}
}
