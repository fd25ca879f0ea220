package models

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/value"
)

const someConsequence = "take effect twice"

// consequenceOfRequest returns what it costs to repeat a POST or a PATCH, or "" if
// its path or the names of its functions show it to be harmless.
func (m *Interpreter) consequenceOfRequest(path string, names []string) string {
	harmless, segment := m.Words.Harmless, lastSegment(path)
	if method := calls.LastName(segment); m.ConsequenceOf(method) != "" {
		segment = method // as in chat.postMessage
	}
	named := ""
	for _, name := range names {
		if named = m.ConsequenceOf(calls.LastName(name)); named != "" {
			break
		}
	}
	if m.ConsequenceOf(segment) == "" && (harmless.Starts(segment) || harmless.Ends(segment) || slices.ContainsFunc(strings.Split(path, "/"), m.Words.Reads.Is)) {
		if guess.Multiplexers.In(segment) {
			return named
		}
		return ""
	}
	if named != "" {
		return named
	}
	byPath := cmp.Or(m.ConsequenceOf(segment), m.ConsequenceOf("create "+strings.TrimSuffix(segment, "s")))
	for i, name := range names[:len(names)-1] {
		name = calls.LastName(name)
		if byPath != "" && !m.Words.Reads.Starts(name) && !guess.Setters.Starts(name) {
			continue
		}
		if harmless.Starts(name) || i < 3 && harmless.In(name) && !guess.Creators.Starts(name) {
			return ""
		}
	}
	return cmp.Or(byPath, someConsequence)
}

// needsSign reports whether a request of no known harm lacks the sign that would make it a write.
func (m *Interpreter) needsSign(method, path string, names []string) bool {
	if method == http.MethodPatch {
		// Most patches set fields, which does no harm twice.
		return !guess.Accumulators.In(lastSegment(path)) && !slices.ContainsFunc(names, func(name string) bool { return guess.Accumulators.In(calls.LastName(name)) })
	}
	if guess.Effectless.In(path) || slices.ContainsFunc(names, guess.Effectless.In) {
		return !guess.Creators.In(lastSegment(path)) && !slices.ContainsFunc(names, func(name string) bool { return guess.Creators.Starts(calls.LastName(name)) })
	}
	// A client repeats every request, and many a POST only asks.
	return m.inTrial() && m.Scenario.IsClient() && !creates(path, names)
}

// creates reports whether a POST goes to a collection, or its path or a function says that it makes something.
func creates(path string, names []string) bool {
	segment := lastSegment(path)
	return isPlural(segment) || guess.Creators.In(segment) ||
		slices.ContainsFunc(names[:len(names)-1], func(name string) bool {
			// A function such as sendRequest or openPOST says how it talks, and not what about.
			sends := name == names[0] && (guess.Senders.Starts(calls.LastName(name)) || guess.Sendings.In(calls.LastName(name))) && !guess.Protocol.Ends(calls.LastName(name))
			return sends || guess.Creators.Starts(calls.LastName(name))
		})
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") && !strings.HasSuffix(word, "is")
}

// consequenceOfUnseen judges an interface method, a stub or a func field by its name.
func (m *Interpreter) consequenceOfUnseen(c *calls.Call) string {
	if c.Target != nil && strings.HasPrefix(c.Short, "Send") && guess.Wires.In(strings.TrimSuffix(c.Target.Name, c.Short)) {
		return ""
	}
	if c.Target == nil && c.FuncValue.DependsOn(value.FromParam) && guess.Producers.Is(c.Short) {
		return ""
	}
	if harm := m.ConsequenceOf(c.Short); harm != "" {
		return harm
	}
	if c.Short != "Send" && c.Short != "SendContext" || c.Target == nil {
		return ""
	}
	about := c.Target.Name
	for _, param := range c.Sig.Vars {
		about += " " + c.Sig.Of(param.Type).Base().Name
	}
	if guess.Notices.In(about) && c.Context() != nil || guess.Mail.In(about) {
		return "send the message twice"
	}
	return ""
}

// pathOf returns the path of a URL, from its first known part on.
func pathOf(url string) string {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, found := strings.Cut(url, "://"); found {
		_, path, _ := strings.Cut(rest, "/")
		return "/" + path
	}
	return strings.TrimLeft(url, value.Hole)
}

// lastSegment returns the last part of a path that has a word in it.
func lastSegment(path string) string {
	for _, segment := range slices.Backward(strings.Split(path, "/")) {
		if len(catalog.Split(segment)) > 0 {
			return segment
		}
	}
	return ""
}
