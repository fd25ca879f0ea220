package catalog

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"
)

// Words are the lists by which names, paths and messages are understood.
type Words struct {
	// Errors get the class of their longest matching phrase.
	Transient  List `yaml:"transient"`
	Ambiguous  List `yaml:"ambiguous"` // transient, and a write may have happened
	Permanent  List `yaml:"permanent"`
	Business   List `yaml:"business"`
	Contention List `yaml:"contention"`
	Absent     List `yaml:"absent"`

	Keys       List `yaml:"keys"`       // headers, fields and parameters that a server deduplicates by
	Identities List `yaml:"identities"` // whole field names that identify what a write creates

	Payments List `yaml:"payments"` // operations that move money
	Orders   List `yaml:"orders"`   // operations that place an order
	Messages List `yaml:"messages"` // operations that send a message
	Reads    List `yaml:"reads"`    // verbs that only look
	Harmless List `yaml:"harmless"` // what shows a POST to be a query, a login, an upload or the setting of a state
	Probes   List `yaml:"probes"`   // operations that check whether something is up
	Commands List `yaml:"commands"` // operations that run a subprocess or unmount something
	Waits    List `yaml:"waits"`    // functions that wait for something to come up
	Sessions List `yaml:"sessions"` // operations that last until shutdown
	Items    List `yaml:"items"`    // operations that take the next item
	Prompts  List `yaml:"prompts"`  // packages and calls that ask a person
	Pauses   List `yaml:"pauses"`   // calls that may pause
	Logs     List `yaml:"logs"`     // calls that only record
	Counters List `yaml:"counters"` // variables that count or limit attempts
}

func (w *Words) lists() []*List {
	return []*List{
		&w.Transient, &w.Ambiguous, &w.Permanent, &w.Business, &w.Contention, &w.Absent, &w.Keys, &w.Identities,
		&w.Payments, &w.Orders, &w.Messages, &w.Reads, &w.Harmless, &w.Probes, &w.Commands, &w.Waits, &w.Sessions, &w.Items, &w.Prompts,
		&w.Pauses, &w.Logs, &w.Counters,
	}
}

func (w Words) with(more Words) Words {
	added := more.lists()
	for i, list := range w.lists() {
		*list = slices.Concat(*list, *added[i])
	}
	return w
}

// Classify returns the failure that a sentinel, type, predicate or message stands for, judged by its words.
func (w Words) Classify(name string) Failure {
	f, best := Failure{Name: name}, 0
	for _, class := range []struct {
		list      List
		class     Class
		ambiguous bool
	}{
		{w.Contention, Contended, false}, {w.Ambiguous, Transient, true}, {w.Transient, Transient, false},
		{w.Absent, Absent, false}, {w.Business, Business, false}, {w.Permanent, Permanent, false},
	} {
		if _, length := class.list.find(wordsOf(name)); length > best {
			f.Class, f.Ambiguous, best = class.class, class.ambiguous, length
		}
	}
	return f
}

// A List holds phrases of lower-case words. A final * stands for any ending of the last word,
// and a * by itself, first, for any word.
type List []string

// In reports whether a phrase occurs in the name.
func (l List) In(name string) bool {
	_, length := l.find(wordsOf(name))
	return length > 0
}

// Starts reports whether the name begins with a phrase.
func (l List) Starts(name string) bool {
	words := wordsOf(name)
	return slices.ContainsFunc(l, func(phrase string) bool { return prefix(words, phrase) > 0 })
}

// Ends reports whether the name ends with a phrase.
func (l List) Ends(name string) bool {
	words := wordsOf(name)
	for i := range words {
		if l.is(words[i:]) {
			return true
		}
	}
	return false
}

// Is reports whether the name is a phrase and nothing more.
func (l List) Is(name string) bool { return l.is(wordsOf(name)) }

func (l List) is(words []string) bool {
	return len(words) > 0 && slices.ContainsFunc(l, func(phrase string) bool { return prefix(words, phrase) == len(words) })
}

// find returns the place and the length, in words, of the longest phrase.
func (l List) find(words []string) (at, length int) {
	for i := range words {
		for _, phrase := range l {
			if n := prefix(words[i:], phrase); n > length {
				at, length = i, n
			}
		}
	}
	return at, length
}

// prefix returns the number of words in the phrase if the words begin with it, and otherwise 0.
func prefix(words []string, phrase string) int {
	for n, word := range words {
		if phrase != "" && phrase[0] != word[0] && phrase[0] != '*' {
			return 0 // nearly every call ends here, and the interpreter makes millions
		}
		want, rest, more := strings.Cut(phrase, " ")
		if stem, open := strings.CutSuffix(want, "*"); word != want && (!open || !strings.HasPrefix(word, stem)) {
			return 0
		}
		if !more {
			return n + 1
		}
		phrase = rest
	}
	return 0
}

// recentSplits holds the words of the latest name with each hash. The simulator asks about the same few at every pass.
var (
	recentSplits [4096]atomic.Pointer[split]
	splitSeed    = maphash.MakeSeed()
)

type split struct {
	name  string
	words []string
}

// wordsOf is [Split] for a caller that does not change the result.
func wordsOf(name string) []string {
	recent := &recentSplits[maphash.String(splitSeed, name)%uint64(len(recentSplits))]
	s := recent.Load()
	if s == nil || s.name != name {
		s = &split{name, Split(name)}
		recent.Store(s)
	}
	return s.words
}

// Split returns the lower-case words of an identifier, a header, a path or a sentence.
func Split(name string) []string {
	words := make([]string, 0, 4)
	for field := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		start, afterUpper := 0, false
		for i, r := range field {
			upper, rest := unicode.IsUpper(r), field[i+utf8.RuneLen(r):]
			if i > 0 && upper {
				if next, _ := utf8.DecodeRuneInString(rest); !afterUpper || unicode.IsLower(next) && rest != "s" {
					words, start = append(words, strings.ToLower(field[start:i])), i
				}
			}
			afterUpper = upper
		}
		words = append(words, strings.ToLower(field[start:]))
	}
	return words
}
