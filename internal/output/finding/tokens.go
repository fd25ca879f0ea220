package finding

import (
	"go/scanner"
	"go/token"
	"strings"
)

// Separator stands before and after each token in the result of [Tokens].
const Separator = "\x00"

// Tokens returns Go source in a form that is the same whatever its comments
// and layout. The form of a statement is a substring of the form of its file.
func Tokens(source []byte) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	var form strings.Builder
	form.WriteString(Separator)
	for {
		_, tok, literal := s.Scan()
		switch {
		case tok == token.EOF:
			return form.String()
		case tok == token.SEMICOLON, tok == token.COMMA: // line breaks bring these and take them away
			continue
		case tok.IsLiteral():
			form.WriteString(literal)
		default:
			form.WriteString(tok.String())
		}
		form.WriteString(Separator)
	}
}
