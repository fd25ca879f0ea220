package novelty

import (
	"go/token"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/retrylint/retrylint/internal/output/finding"
)

// A flaw is a finding in terms that hold in both versions.
type flaw struct {
	*finding.Finding
	folder     string   // its package's, from the root
	operations []string // their names, without receivers and packages
	shape      func() shape
	twin       *flaw // the same flaw in the other version
}

func (v *version) flaws(findings []finding.Finding) []*flaw {
	var flaws []*flaw
	for i := range findings {
		f := &flaw{Finding: &findings[i], folder: v.relative(findings[i].Dir)}
		f.shape = sync.OnceValue(func() shape { return shapeOf(f.Code) })
		for operation := range strings.SplitSeq(f.Operation, ",") {
			if name := lastName(operation); name != "" {
				f.operations = append(f.operations, name)
			}
		}
		flaws = append(flaws, f)
	}
	return flaws
}

// onlyIn reports whether the flaw's code is in its declaration in its own version, and not in the other. If the
// other has as many calls of the operation there, the retry is in both, and is only mended in one.
func (f *flaw) onlyIn(own, other *version) bool {
	here := own.folder(f.folder).code[f.Func]
	there, declared := other.folder(f.folder).code[f.Func]
	if !declared {
		return true
	}
	named := slices.DeleteFunc(slices.Clone(f.operations), func(name string) bool { return occurrences(here, name) == 0 })
	if len(named) == 0 {
		return strings.Count(there, f.Code) < strings.Count(here, f.Code)
	}
	return slices.ContainsFunc(named, func(name string) bool { return occurrences(there, name) < occurrences(here, name) })
}

// mentions reports whether the flaw's code has one of the names.
func (f *flaw) mentions(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return occurrences(f.Code, name) > 0 })
}

func occurrences(code, name string) int {
	return strings.Count(code, finding.Separator+name+finding.Separator)
}

// lastName returns "Charge" for "c.bank.Charge", and "orders" for "POST /v1/orders".
func lastName(text string) string {
	names := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	if len(names) == 0 {
		return ""
	}
	return names[len(names)-1]
}

// A shape counts the pairs of adjacent tokens in some code, with all names, qualified or not, taken for the same.
type shape struct {
	pairs map[[2]string]int
	size  int
}

func shapeOf(code string) shape {
	s := shape{pairs: map[[2]string]int{}}
	var last string
	for text := range strings.SplitSeq(strings.Trim(code, finding.Separator), finding.Separator) {
		if token.IsIdentifier(text) || text == "." {
			if text = "_"; last == "_" {
				continue
			}
		}
		s.pairs[[2]string{last, text}]++
		s.size++
		last = text
	}
	return s
}

// covers returns the share of part that s has.
func (s shape) covers(part shape) float64 { return float64(s.common(part)) / float64(part.size) }

// likeness returns the Dice coefficient of two shapes: 1 if they are the same, and 0 if they share nothing.
func (s shape) likeness(other shape) float64 {
	return 2 * float64(s.common(other)) / float64(s.size+other.size)
}

func (s shape) common(other shape) (n int) {
	for pair, count := range other.pairs {
		n += min(count, s.pairs[pair])
	}
	return n
}
