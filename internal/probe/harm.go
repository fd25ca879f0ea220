package probe

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

const someHarm = "take effect twice"

// harmOf returns what it costs to repeat the operation with that name, if the name plainly says.
func (e *Engine) harmOf(name string) string {
	switch w := e.words; {
	case lookups.Ends(name) && !w.Messages.Starts(name):
	case w.Payments.Starts(name) && charges.In(name):
		return "charge twice"
	case w.Payments.Starts(name):
		return "move the money twice"
	case w.Orders.Starts(name):
		return "place the order twice"
	case w.Messages.Starts(name) && !artifacts.In(name):
		return "send the message twice"
	}
	return ""
}

// harmOfRequest returns what it costs to repeat a POST or a PATCH, or "" if
// its path or the names of its functions show it to be harmless.
func (m *machine) harmOfRequest(path string, names []string) string {
	harmless, segment := m.words.Harmless, lastSegment(path)
	if method := lastName(segment); m.harmOf(method) != "" {
		segment = method // as in chat.postMessage
	}
	named := ""
	for _, name := range names {
		if named = m.harmOf(lastName(name)); named != "" {
			break
		}
	}
	if m.harmOf(segment) == "" && (harmless.Starts(segment) || harmless.Ends(segment) || slices.ContainsFunc(strings.Split(path, "/"), m.words.Reads.Is)) {
		if multiplexers.In(segment) {
			return named
		}
		return ""
	}
	if named != "" {
		return named
	}
	byPath := cmp.Or(m.harmOf(segment), m.harmOf("create "+strings.TrimSuffix(segment, "s")))
	for i, name := range names[:len(names)-1] {
		name = lastName(name)
		if byPath != "" && !m.words.Reads.Starts(name) && !setters.Starts(name) {
			continue
		}
		if harmless.Starts(name) || i < 3 && harmless.In(name) && !creators.Starts(name) {
			return ""
		}
	}
	return cmp.Or(byPath, someHarm)
}

// needsSign reports whether a request of no known harm lacks the sign that would make it a write.
func (m *machine) needsSign(method, path string, names []string) bool {
	if method == http.MethodPatch {
		// Most patches set fields, which does no harm twice.
		return !accumulators.In(lastSegment(path)) && !slices.ContainsFunc(names, func(name string) bool { return accumulators.In(lastName(name)) })
	}
	if effectless.In(path) || slices.ContainsFunc(names, effectless.In) {
		return !creators.In(lastSegment(path)) && !slices.ContainsFunc(names, func(name string) bool { return creators.Starts(lastName(name)) })
	}
	// A client repeats every request, and many a POST only asks.
	return m.trial != nil && m.trial.isClient() && !creates(path, names)
}

// expectsConflict holds for a function that asks whether what it creates exists already, so that the server refuses a second one.
func (e *Engine) expectsConflict(fn *ir.Func) bool {
	expects, ok := e.upserters[fn]
	if !ok {
		expects = slices.ContainsFunc(fn.Blocks, func(block ir.Block) bool {
			return slices.ContainsFunc(block.Instrs, func(in ir.Instr) bool { return in.Op == ir.Call && conflicts.Ends(in.Name) })
		})
		e.upserters[fn] = expects
	}
	return expects
}

// creates reports whether a POST goes to a collection, or its path or a function says that it makes something.
func creates(path string, names []string) bool {
	segment := lastSegment(path)
	return isPlural(segment) || creators.In(segment) ||
		slices.ContainsFunc(names[:len(names)-1], func(name string) bool {
			// A function such as sendRequest or openPOST says how it talks, and not what about.
			sends := name == names[0] && (senders.Starts(lastName(name)) || sendings.In(lastName(name))) && !protocol.Ends(lastName(name))
			return sends || creators.Starts(lastName(name))
		})
}

func isPlural(word string) bool {
	return strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") && !strings.HasSuffix(word, "is")
}

// harmOfUnseen judges an interface method, a stub or a func field by its name.
func (m *machine) harmOfUnseen(c *call) string {
	if c.callee != nil && strings.HasPrefix(c.short, "Send") && wires.In(strings.TrimSuffix(c.callee.Name, c.short)) {
		return ""
	}
	if c.callee == nil && c.value.from(fromParam) && producers.Is(c.short) {
		return ""
	}
	if harm := m.harmOf(c.short); harm != "" {
		return harm
	}
	if c.short != "Send" && c.short != "SendContext" || c.callee == nil {
		return ""
	}
	about := c.callee.Name
	for _, param := range c.sig.Vars {
		about += " " + c.sig.Of(param.Type).Base().Name
	}
	if notices.In(about) && c.context() != nil || mail.In(about) {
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
	return strings.TrimLeft(url, hole)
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
