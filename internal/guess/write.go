package guess

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

var (
	effectProbe    = define("effect.probe", site.ByName, "the call checks whether something is up", declare)
	effectRead     = define("effect.read", site.ByName, "the call only looks", declare)
	effectPayment  = define("effect.payment", site.ByName, "the call moves money", declare)
	effectOrder    = define("effect.order", site.ByName, "the call places an order", declare)
	effectMessage  = define("effect.message", site.ByName, "the call sends a message", declare)
	effectFrame    = define("effect.frame", site.ByName, "the call writes to a stream, and sends no message", declare)
	effectProducer = define("effect.producer", site.ByName, "the callback yields results, and sends none", declare)
	effectHarmless = define("effect.harmless", site.ByName, "the request is a query, a login, an upload or a setting", declare)
	effectPatch    = define("effect.patch", site.ByName, "the PATCH sets fields, which does no harm twice", declare)
	effectNone     = define("effect.none", site.ByName, "the service keeps nothing of a request", declare)
	effectAsks     = define("effect.asks", site.ByName, "nothing says that the POST creates something", declare)
	effectPassedOn = define("effect.passed-on", site.ByThreshold, "the caller chooses what the request does", declare)
)

// What a repeated write can do. Each completes "it can ...".
const (
	SomeHarm    = "take effect twice"
	chargeHarm  = "charge twice"
	moneyHarm   = "move the money twice"
	orderHarm   = "place the order twice"
	messageHarm = "send the message twice"
)

// Probe fires for a function such as Ping. One named Connect that returns a response is a request.
func (g *Guesser) Probe(short string, returnsResponse bool) Hit {
	return g.fire(effectProbe, short, g.words.Probes.Starts(short) && (short != "Connect" || !returnsResponse))
}

// ProbePath fires for the path of a health check.
func (g *Guesser) ProbePath(path string) Hit {
	return g.fire(effectProbe, path, g.words.Probes.In(lastSegment(path)))
}

// Network fires for the first argument of a call that dials.
func (g *Guesser) Network(text string) Hit {
	return g.fire(effectProbe, text, slices.Contains(networks(), text))
}

// Read fires for a function that only looks.
func (g *Guesser) Read(short string) Hit {
	return g.fire(effectRead, short, g.words.Reads.Starts(short))
}

// Harm returns what it costs to repeat the operation with that name, and fires if the name plainly says.
func (g *Guesser) Harm(name string) (string, Hit) {
	var guess *Guess
	var harm string
	switch w := &g.words; {
	case lookups.Ends(name) && !w.Messages.Starts(name):
	case w.Payments.Starts(name) && charges.In(name):
		guess, harm = effectPayment, chargeHarm
	case w.Payments.Starts(name):
		guess, harm = effectPayment, moneyHarm
	case w.Orders.Starts(name):
		guess, harm = effectOrder, orderHarm
	case w.Messages.Starts(name) && !artifacts.In(name):
		guess, harm = effectMessage, messageHarm
	}
	if hit := g.fire(guess, name, guess != nil); hit.Fired() {
		return harm, hit
	}
	return "", Hit{}
}

// Frame fires for a method such as Stream.SendMsg.
func (g *Guesser) Frame(name string) Hit {
	return g.fire(effectFrame, name, strings.HasPrefix(lastName(name), "Send") && wires.In(receiverOf(name)))
}

// Producer fires for a callback that shares its name with a broker's method.
func (g *Guesser) Producer(short string) Hit {
	return g.fire(effectProducer, short, producers.Is(short))
}

// Notice is Harm for a method that is only named Send, whose receiver and parameter types say what.
func (g *Guesser) Notice(name string, paramTypes []string, takesContext bool) (string, Hit) {
	if short := lastName(name); short != "Send" && short != "SendContext" {
		return "", Hit{}
	}
	about := name + " " + strings.Join(paramTypes, " ")
	if hit := g.fire(effectMessage, name, takesContext && notices.In(about) || mail.In(about)); hit.Fired() {
		return messageHarm, hit
	}
	return "", Hit{}
}

// A Request is what can be read off a POST or a PATCH.
type Request struct {
	Path  string
	Names []string // of the functions that lead to it, the outermost first, and last the call that sends it
}

func (r Request) callers() []string { return r.Names[:len(r.Names)-1] }

func (r Request) anyName(holds func(short string) bool) bool {
	return slices.ContainsFunc(r.Names, func(name string) bool { return holds(lastName(name)) })
}

// RequestHarm returns what it costs to repeat a request, or "" if it is harmless. It fires unless the cost is SomeHarm.
func (g *Guesser) RequestHarm(r Request) (string, Hit) {
	segment := lastSegment(r.Path)
	if harm, _ := g.Harm(lastName(segment)); harm != "" {
		segment = lastName(segment) // as in chat.postMessage
	}
	named, byName := "", Hit{}
	for _, name := range r.Names {
		if named, byName = g.Harm(lastName(name)); named != "" {
			break
		}
	}
	harm, byPath := g.Harm(segment)
	if hit := g.fire(effectHarmless, r.Path, harm == "" && g.isHarmlessPath(r.Path, segment)); hit.Fired() {
		if named != "" && multiplexers.In(segment) {
			return named, byName
		}
		return "", hit
	}
	if named != "" {
		return named, byName
	}
	if harm == "" {
		harm, byPath = g.Harm("create " + strings.TrimSuffix(segment, "s"))
		byPath.Subject = r.Path
	}
	if hit := g.harmlessCaller(r, harm != ""); hit.Fired() {
		return "", hit
	}
	return cmp.Or(harm, SomeHarm), byPath
}

func (g *Guesser) isHarmlessPath(path, segment string) bool {
	harmless := g.words.Harmless
	return harmless.Starts(segment) || harmless.Ends(segment) || slices.ContainsFunc(strings.Split(path, "/"), g.words.Reads.Is)
}

// harmlessCaller fires for a function that shows its request to be harmless. Only a read or a setter overrules a path.
func (g *Guesser) harmlessCaller(r Request, pathHarms bool) Hit {
	const near = 3
	for i, name := range r.callers() {
		name = lastName(name)
		if pathHarms && !g.words.Reads.Starts(name) && !setters.Starts(name) {
			continue
		}
		if g.words.Harmless.Starts(name) || i < near && g.words.Harmless.In(name) && !creators.Starts(name) {
			return g.fire(effectHarmless, name, true)
		}
	}
	return Hit{}
}

// PlainPatch fires for a PATCH of which nothing says that it adds to a thing.
func (g *Guesser) PlainPatch(r Request) Hit {
	return g.fire(effectPatch, r.Path, !accumulators.In(lastSegment(r.Path)) && !r.anyName(accumulators.In))
}

// OnlyAsks fires for a POST that lacks the sign that would make it a write: at a service that keeps
// nothing, or through a client, which repeats every request, of which many only ask.
func (g *Guesser) OnlyAsks(r Request, byClient bool) Hit {
	segment := lastSegment(r.Path)
	if effectless.In(r.Path) || slices.ContainsFunc(r.Names, effectless.In) {
		return g.fire(effectNone, r.Path, !creators.In(segment) && !r.anyName(creators.Starts))
	}
	if !byClient || isPlural(segment) || creators.In(segment) {
		return Hit{}
	}
	creates := func(name string) bool {
		// A function such as sendRequest or openPOST says how it talks, and not what about.
		short := lastName(name)
		sends := name == r.Names[0] && (senders.Starts(short) || sendings.In(short)) && !protocol.Ends(short)
		return sends || creators.Starts(short)
	}
	return g.fire(effectAsks, r.Path, !slices.ContainsFunc(r.callers(), creates))
}

// PassedOnPath fires for a path that ends in a parameter, and says too little before it to tell what is done.
func (g *Guesser) PassedOnPath(path string) Hit {
	open := path == "" || strings.HasSuffix(path, "\x00")
	return g.fire(effectPassedOn, path, open && len(catalog.Split(path)) < 2)
}

func isPlural(word string) bool {
	stem, plural := strings.CutSuffix(word, "s")
	return plural && (stem == "" || !strings.ContainsAny(stem[len(stem)-1:], "sui"))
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
