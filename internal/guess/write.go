package guess

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

var (
	amounts     = custom("amounts")
	payingVerbs = custom("payingVerbs")
	relays      = custom("relays")
	remarks     = custom("remarks")
)

var (
	effectProbe    = define("effect.probe", site.ByName, "the call checks whether something is up", declare)
	effectRead     = define("effect.read", site.ByName, "the call only looks", declare)
	effectPayment  = define("effect.payment", site.ByName, "the call moves money", declare)
	effectOrder    = define("effect.order", site.ByName, "the call places an order", declare)
	effectMessage  = define("effect.message", site.ByName, "the call sends a message", declare)
	effectFrame    = define("effect.frame", site.ByName, "the call writes to a stream, and sends no message", declare)
	effectProducer = define("effect.producer", site.ByName, "the callback yields results, and sends none", declare)
	effectRelay    = define("effect.relay", site.ByName, "the call hands a message to a queue or a subscriber", declare)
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
	return g.fire(effectProbe, path, g.words.Probes.In(LastSegment(path)))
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
	case amounts.Ends(name) && !payingVerbs.Starts(name) && !w.Messages.Starts(name):
	case lookups.Ends(name) && !amounts.Ends(name) && !w.Messages.Starts(name):
	case w.Payments.Starts(name) && charges.In(name):
		guess, harm = effectPayment, chargeHarm
	case w.Payments.Starts(name):
		guess, harm = effectPayment, moneyHarm
	case w.Orders.Starts(name):
		guess, harm = effectOrder, orderHarm
	case !w.Messages.Starts(name), artifacts.In(name):
	case (relays.Starts(name) || remarks.In(name)) && !mail.In(name):
		guess, harm = effectRelay, messageHarm
	default:
		guess, harm = effectMessage, messageHarm
	}
	if hit := g.fire(guess, name, guess != nil); hit.Fired() {
		return harm, hit
	}
	return "", Hit{}
}

// IsGrave reports whether a hit says that a write moves money, places an order or sends a person a message.
func (h Hit) IsGrave() bool {
	return h.Guess == effectPayment || h.Guess == effectOrder || h.Guess == effectMessage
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
