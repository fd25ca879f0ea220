package faults

import (
	"regexp/syntax"
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// CallRegexp runs a function of package regexp, or returns nil. A compiled expression stands as its pattern.
// What it finds in a failure's text is open, unless the pattern is a choice of phrases.
func (m Observer) CallRegexp(c *calls.Call) *value.Value {
	if len(c.Args) == 0 {
		return nil
	}
	pattern, known := c.Args[0].Exact()
	switch {
	case c.Short == "MustCompile" && known:
		return c.Args[0]
	case len(c.Args) < 2 || !m.examinesFailure(c):
		return nil
	case c.Target.Name == "Regexp.MatchString" && known:
		if holds := m.match(c, pattern); holds != nil {
			return holds
		}
	}
	return value.TupleOf(c.Results(value.Provenance{Taint: value.FromFailure | value.FromBody}, value.Nil)...)
}

// examinesFailure reports whether a call is given a failure's text, or tests some text between a failure and the next pass.
func (m Observer) examinesFailure(c *calls.Call) bool {
	text := c.Args[1]
	return c.Trace.Failed != nil && (text.Aspect == value.ErrorText || text.DependsOn(value.FromFailure|value.FromCause) ||
		c.ResultType().Kind == ir.Bool && c.Trace.FailedPass == m.Scenario.Pass)
}

// match takes a pattern for tests that a text contains one of its phrases. It returns nil if that cannot be decided.
func (m Observer) match(c *calls.Call, pattern string) *value.Value {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil
	}
	var holds *value.Value
	for _, phrase := range phrasesOf(parsed) {
		found := m.TestText(&c.Path, "Contains", c.Args[1], value.TextOf(phrase))
		switch {
		case found == nil:
			return nil
		case holds == nil:
			holds = found
		default:
			holds = value.Either(holds, found)
		}
	}
	return holds
}

// phrasesOf returns the texts that an expression matches, if it is only literals, alternatives and anchors. Otherwise nil.
func phrasesOf(re *syntax.Regexp) (phrases []string) {
	const most = 16
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(re.Rune))}
		}
		return []string{string(re.Rune)}
	case syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpWordBoundary, syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpAnyCharNotNL:
		return []string{"."} // in a message, it is a full stop that nobody has escaped
	case syntax.OpCapture:
		return phrasesOf(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			more := phrasesOf(sub)
			if more == nil {
				return nil
			}
			phrases = append(phrases, more...)
		}
	case syntax.OpConcat:
		phrases = []string{""}
		for _, sub := range re.Sub {
			var longer []string
			for _, end := range phrasesOf(sub) {
				for _, start := range phrases {
					longer = append(longer, start+end)
				}
			}
			if phrases = longer; len(phrases) > most {
				return nil
			}
		}
	}
	return phrases
}
