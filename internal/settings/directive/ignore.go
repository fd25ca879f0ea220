package directive

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/settings/spelling"
)

// Rule is the name under which bad and unused directives are reported.
const Rule = "directive"

// Doc is the help text of Rule.
//
//go:embed doc.md
var Doc string

// A Set is the directives of one package.
type Set struct {
	ignores  []*ignore
	mistakes []analysis.Diagnostic
}

// An ignore silences one rule in a stretch of code.
type ignore struct {
	comment *ast.Comment
	rule    string
	scope   span
	used    bool
}

// Read returns the directives in the files. The rules are those that can be ignored.
func Read(fset *token.FileSet, files []*ast.File, rules []string) *Set {
	s := &Set{}
	for _, file := range files {
		directives := scan(file)
		if len(directives) == 0 {
			continue
		}
		code, placed := newLayout(fset, file), s.checkMarks(file)
		for _, d := range directives {
			switch {
			case d.verb == "ignore":
				s.addIgnore(d, code.scope(d.Comment), rules)
			case !isMark(d.verb):
				s.complain(d.Comment, "unknown directive %.80q%s", prefix+d.verb, spelling.Hint(d.verb, []string{"ignore", "write", "idempotent", redelivered}))
			case !placed[d.Comment]:
				s.complain(d.Comment, "//%s%s has no effect here; put it in the comment above a function or an interface method", prefix, d.verb)
			}
		}
	}
	return s
}

// checkMarks returns the effect directives that stand where they should, and notes those that contradict another.
func (s *Set) checkMarks(file *ast.File) map[*ast.Comment]bool {
	placed, first := map[*ast.Comment]bool{}, map[*ast.Ident]string{}
	for name, d := range marks(file) {
		placed[d.Comment] = true
		if d.verb == redelivered {
			continue
		}
		if first[name] == "" {
			first[name] = d.verb
		} else if first[name] != d.verb {
			s.complain(d.Comment, "%s is marked as both a write and idempotent; remove one of the directives", name.Name)
		}
	}
	return placed
}

func (s *Set) addIgnore(d directive, scope span, rules []string) {
	names, reason := splitRules(d.rest)
	if len(names) == 0 {
		s.complain(d.Comment, "//%signore names no rule, so it silences nothing; write //%[1]signore RULE reason", prefix)
		return
	}
	for _, name := range names {
		switch {
		case !slices.Contains(rules, name):
			s.complain(d.Comment, "//%signore names the unknown rule %.80q%s", prefix, name, spelling.Hint(name, rules))
		case reason == "":
			s.complain(d.Comment, "//%signore %s gives no reason, so it silences nothing; say after the rule why the code is right", prefix, name)
		default:
			s.ignores = append(s.ignores, &ignore{comment: d.Comment, rule: name, scope: scope})
		}
	}
}

// splitRules splits "a,b reason", in which spaces may stand around the commas. Mere punctuation is no reason.
func splitRules(text string) (names []string, reason string) {
	for more := true; more; {
		end := strings.IndexFunc(text, func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) })
		if end < 0 {
			end = len(text)
		}
		if end > 0 {
			names = append(names, text[:end])
		}
		text, more = strings.CutPrefix(strings.TrimSpace(text[end:]), ",")
		text = strings.TrimSpace(text)
	}
	slices.Sort(names)
	return slices.Compact(names), strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (s *Set) complain(comment *ast.Comment, format string, args ...any) {
	s.mistakes = append(s.mistakes, diagnostic(comment, format, args...))
}

func diagnostic(comment *ast.Comment, format string, args ...any) analysis.Diagnostic {
	return analysis.Diagnostic{Pos: comment.Pos(), End: comment.End(), Message: fmt.Sprintf(format, args...)}
}

// Silence reports whether a finding is ignored, and notes the directives that ignore it as used.
func (s *Set) Silence(rule string, pos token.Pos) bool {
	silenced := false
	for _, i := range s.ignores {
		if i.rule == rule && i.scope.pos <= pos && pos < i.scope.end {
			i.used, silenced = true, true
		}
	}
	return silenced
}

// Mistakes returns the directives that are wrong, and those that silenced no
// finding of a rule that ran. It is called once all findings are through Silence.
func (s *Set) Mistakes(ran func(rule string) bool) []analysis.Diagnostic {
	mistakes := slices.Clone(s.mistakes)
	for _, i := range s.ignores {
		if !i.used && ran(i.rule) {
			mistakes = append(mistakes, diagnostic(i.comment,
				"//%signore %s silences nothing; remove it, or move it to the line, the retry statement or the function that is reported", prefix, i.rule))
		}
	}
	return mistakes
}
