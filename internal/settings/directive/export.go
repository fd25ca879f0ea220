package directive

import (
	"go/ast"
	"go/token"
)

// An Ignore is the code in which a directive silences a rule.
type Ignore struct {
	Rule     string
	From, To token.Pos
}

// Ignores returns what the files' directives silence, for the findings that an importer makes in them.
func Ignores(fset *token.FileSet, files []*ast.File) (ignores []Ignore) {
	for _, file := range files {
		directives := scan(file)
		if len(directives) == 0 {
			continue
		}
		code := newLayout(fset, file)
		for _, d := range directives {
			rules, reason := splitRules(d.rest)
			if d.verb != "ignore" || reason == "" {
				continue
			}
			scope := code.scope(d.Comment)
			for _, rule := range rules {
				ignores = append(ignores, Ignore{rule, scope.pos, scope.end})
			}
		}
	}
	return ignores
}
