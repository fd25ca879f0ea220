package policy

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// The built-in codes.
const (
	NetworkTimeout  = "network_timeout"
	RateLimit       = "rate_limit_exceeded"
	InvalidResponse = "invalid_response_format"
	unauthorized    = "unauthorized"
	businessFailure = "business_validation_failed"
)

type builtIn struct {
	code     string
	class    catalog.Class
	failures []string // the standard failures that stand for it
}

var builtIns = []builtIn{
	{NetworkTimeout, catalog.Transient, []string{catalog.Timeout}},
	{RateLimit, catalog.Transient, []string{"429"}},
	{InvalidResponse, catalog.Permanent, []string{catalog.Malformed}},
	{unauthorized, catalog.Permanent, []string{"401", "403"}},
	{businessFailure, catalog.Business, []string{"422"}},
}

func (e *Entry) builtIn() (builtIn, bool) {
	for _, b := range builtIns {
		if b.code == e.Code {
			return b, true
		}
	}
	return builtIn{}, false
}

// classify returns the class of a code: the one that it is built in with, the
// one that its name tells, or the one that all that it matches agrees on.
func (e *Entry) classify(guesser *guess.Guesser) catalog.Class {
	if b, ok := e.builtIn(); ok {
		return b.class
	}
	if named, hit := guesser.Class(e.Code); hit.Fired() {
		return named.Class
	}
	var classes []catalog.Class
	for _, f := range e.Match.failures() {
		if f.Symbol != "" {
			f, _ = guesser.Class(lastName(f.Symbol))
		}
		classes = append(classes, f.Class)
	}
	if classes = slices.Compact(classes); len(classes) == 1 {
		return classes[0]
	}
	return ""
}

func lastName(symbol string) string { return symbol[strings.LastIndex(symbol, ".")+1:] }

func (m Match) failures() []catalog.Failure {
	var failures []catalog.Failure
	for _, status := range m.Statuses {
		failures = append(failures, catalog.StatusFailure(status))
	}
	for _, code := range m.Codes {
		failures = append(failures, catalog.CodeFailure(string(code)))
	}
	for _, name := range m.Errors {
		failures = append(failures, catalog.Failure{Name: name.Short(), Symbol: string(name)})
	}
	return failures
}

// Spelled returns the failure that bears the code itself as its text or code string.
func (e *Entry) Spelled() catalog.Failure {
	return catalog.Failure{Name: "policy:" + e.Code, Text: e.Code, Class: e.Class}
}

// Failures returns what sites must be tried with, besides the standard failures, to be held to the policy.
func (p *Policy) Failures() []catalog.Failure {
	if p == nil {
		return nil
	}
	seen := map[string]bool{}
	for _, f := range catalog.StandardFailures() {
		seen[f.Name] = true
	}
	var failures []catalog.Failure
	for _, e := range p.Entries {
		for _, f := range append(e.Match.failures(), e.Spelled()) {
			if f.Symbol != "" {
				f.Class = e.Class
			}
			if !seen[f.Name] {
				seen[f.Name] = true
				failures = append(failures, f)
			}
		}
	}
	return failures
}

// Governing returns the entry for a failure, or nil if the policy does not speak of it.
// A failure that arrives via gRPC is matched by its code, and any other by its status.
func (p *Policy) Governing(f catalog.Failure, viaGRPC bool) *Entry {
	guesser := guess.New(catalog.Words{})
	// A match comes first, so that a team's own code can take a status from a built-in one.
	for _, governs := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Match.holds(f, viaGRPC) },
		func(e *Entry) bool { return f == e.Spelled() },
		func(e *Entry) bool { b, _ := e.builtIn(); return slices.Contains(b.failures, f.Name) },
		func(e *Entry) bool { return f.Status == 0 && !f.Context && guesser.SpellsCode(f.Name, e.Code).Fired() },
		func(e *Entry) bool { return e.Code == businessFailure && f.Class == catalog.Business },
	} {
		if i := slices.IndexFunc(p.Entries, governs); i >= 0 {
			return p.Entries[i]
		}
	}
	return nil
}

func (m Match) holds(f catalog.Failure, viaGRPC bool) bool {
	if slices.Contains(m.Errors, symbol.Symbol(f.Symbol)) {
		return true
	}
	if viaGRPC {
		return !f.Context && slices.Contains(m.Codes, grpcCode(f.Code))
	}
	return slices.Contains(m.Statuses, f.Status)
}
