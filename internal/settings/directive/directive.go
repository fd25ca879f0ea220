// Package directive reads the comments by which code speaks to retrylint:
//
//	//retrylint:ignore RULE[,RULE] reason
//	//retrylint:write
//	//retrylint:idempotent
//	//retrylint:redelivered
package directive

import (
	"go/ast"
	"strings"
	"unicode"
)

const prefix = "retrylint:"

// A directive is one comment, split after its verb.
type directive struct {
	*ast.Comment
	verb, rest string
}

// parse reads a comment as a directive. It allows a space after the slashes,
// which people type and which gofmt adds to what it takes for prose.
func parse(comment *ast.Comment) (directive, bool) {
	text, ok := strings.CutPrefix(comment.Text, "//")
	if !ok {
		return directive{}, false
	}
	spaced := strings.HasPrefix(text, " ")
	if text, ok = strings.CutPrefix(strings.TrimPrefix(text, " "), prefix); !ok {
		return directive{}, false
	}
	verb, rest := cutWord(text)
	if spaced && verb == "" {
		return directive{}, false // prose: "// retrylint: this is fine"
	}
	return directive{comment, verb, rest}, true
}

// cutWord splits text at its first white space.
func cutWord(text string) (word, rest string) {
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}

func parseAll(groups []*ast.CommentGroup) []directive {
	var directives []directive
	for _, group := range groups {
		if group == nil {
			continue
		}
		for _, comment := range group.List {
			if d, ok := parse(comment); ok {
				directives = append(directives, d)
			}
		}
	}
	return directives
}

// scan returns the directives of a file, in source order.
func scan(file *ast.File) []directive { return parseAll(file.Comments) }
