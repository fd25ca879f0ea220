package policy

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/spelling"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

const (
	budgetKey = "retry_budget"
	schemaKey = "$schema"

	maxCodes  = 500           // each is one more failure that every site is tried with
	maxNumber = math.MaxInt32 // in milliseconds, about 25 days
	maxDelay  = maxNumber * time.Millisecond
)

// backoffs are in order of steepness.
var backoffs = []catalog.Growth{catalog.Constant, catalog.Linear, catalog.Exponential}

// The built-in dead letters.
const (
	manualReview = "queue_for_manual_review"
	alertOncall  = "alert_oncall"
	notifyUser   = "notify_user"
	failVisible  = "fail_visible"
)

var deadLetters = []string{manualReview, alertOncall, notifyUser, failVisible}

// Terms are what a configuration adds to the language of a policy.
type Terms struct {
	DeadLetters map[string][]symbol.Symbol // with the functions that carry each out
	Catalog     *catalog.Catalog           // whose words give a team's own codes their class
}

// entryFields is an entry as it is written.
type entryFields struct {
	Retry      *bool  `yaml:"retry"`
	Attempts   number `yaml:"max_attempts"`
	Backoff    choice `yaml:"backoff"`
	First      number `yaml:"initial_delay_ms"`
	Cap        number `yaml:"max_delay_ms"`
	DeadLetter choice `yaml:"dead_letter"`
	Match      Match  `yaml:"match"`
}

// Parse reads the text of a policy file.
func Parse(name string, text []byte, terms Terms) (*Policy, error) {
	doc, err := document.ParseJSON(name, text)
	if err != nil {
		return nil, err
	}
	return Decode(doc, doc.Root, terms)
}

// Decode reads a policy from a part of a document.
func Decode(doc *document.Document, node *yaml.Node, terms Terms) (*Policy, error) {
	pairs, err := doc.Pairs("a policy", node)
	if err != nil {
		return nil, err
	}
	l := loader{doc: doc, terms: terms, claimed: map[string]string{}}
	for _, pair := range pairs {
		if err := l.add(pair); err != nil {
			return nil, err
		}
	}
	return &l.policy, nil
}

type loader struct {
	doc     *document.Document
	terms   Terms
	policy  Policy
	claimed map[string]string // what is matched → the code that matches it
}

func (l *loader) add(pair document.Pair) error {
	code := pair.Key.Value
	switch {
	case code == schemaKey:
		return l.doc.Decode(code, pair.Value, new(string))
	case code == budgetKey:
		if isNone(pair.Value) {
			return nil
		}
		var budget number
		err := l.doc.Decode(code, pair.Value, &budget)
		l.policy.Budget = new(int(budget))
		return err
	case pair.Value.Kind != yaml.MappingNode && spelling.Nearest(code, []string{budgetKey}) != "":
		return l.doc.Errorf(pair.Key, "unknown key %s; did you mean %q?", document.Describe(pair.Key), budgetKey)
	case !isName(code):
		return l.doc.Errorf(pair.Key, "%s is no error code: write a name without spaces, such as %q", document.Describe(pair.Key), NetworkTimeout)
	case len(l.policy.Entries) == maxCodes:
		return l.doc.Errorf(pair.Key, "a policy may have at most %d codes", maxCodes)
	}
	var fields entryFields
	if err := l.doc.Decode(code, pair.Value, &fields); err != nil {
		return err
	}
	if fields.Retry == nil {
		return l.doc.Errorf(pair.Key, `%s does not say whether it is retried; add "retry": true or false`, code)
	}
	if err := l.check(code, &fields); err != nil {
		return err
	}
	entry := &Entry{
		Code: code, Line: pair.Key.Line, Retry: *fields.Retry, Attempts: int(fields.Attempts),
		Backoff: catalog.Growth(fields.Backoff), First: fields.First.milliseconds(), Cap: fields.Cap.milliseconds(),
		DeadLetter: string(fields.DeadLetter), Sinks: l.terms.DeadLetters[string(fields.DeadLetter)], Match: fields.Match,
	}
	if entry.Backoff == "" {
		entry.Backoff = catalog.Constant
	}
	entry.Class = entry.classify(guess.New(l.terms.Catalog.Words()))
	l.policy.Entries = append(l.policy.Entries, entry)
	return nil
}

func isName(code string) bool {
	return code != "" && !strings.ContainsFunc(code, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
}

func (l *loader) check(code string, fields *entryFields) error {
	if backoff := catalog.Growth(fields.Backoff); backoff != "" && !slices.Contains(backoffs, backoff) {
		names := []string{string(catalog.Constant), string(catalog.Linear), string(catalog.Exponential)}
		return l.doc.Errorf(&fields.Backoff, "unknown backoff %.80q%s", backoff, spelling.Hint(string(backoff), names))
	}
	if letter := string(fields.DeadLetter); letter != "" && !slices.Contains(deadLetters, letter) {
		if _, declared := l.terms.DeadLetters[letter]; !declared {
			known := slices.Concat(deadLetters, slices.Sorted(maps.Keys(l.terms.DeadLetters)))
			return l.doc.Errorf(&fields.DeadLetter, "dead_letter %.80q is neither built in nor declared under deadLetters in the configuration%s", letter, spelling.Hint(letter, known))
		}
	}
	if *fields.Retry && fields.Cap > 0 && fields.Cap < fields.First {
		return l.doc.Errorf(&fields.Cap, "max_delay_ms is less than initial_delay_ms")
	}
	for i, status := range fields.Match.Statuses {
		if status < 300 || status > 599 {
			return l.doc.Errorf(&fields.Match.Statuses[i], "%d is not the HTTP status of a failure", status)
		}
	}
	return l.claim(code, &fields.Match)
}

// claim records what a code matches. A failure under two codes would have two entries to obey.
func (l *loader) claim(code string, match *Match) error {
	var names []string
	for _, status := range match.Statuses {
		names = append(names, fmt.Sprint("status ", status))
	}
	for _, grpc := range match.Codes {
		names = append(names, "gRPC code "+string(grpc))
	}
	for _, name := range match.Errors {
		names = append(names, string(name))
	}
	for _, name := range names {
		if other := l.claimed[name]; other != "" && other != code {
			return l.doc.Errorf(match, "%s matches %s, and so does %s; keep it under one code", code, name, other)
		}
		l.claimed[name] = code
	}
	return nil
}
