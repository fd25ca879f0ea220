package guess

import (
	"strings"

	"github.com/retrylint/retrylint/internal/site"
)

// describeIt overrules a guess about a library's type or function.
const describeIt = "an entry under catalog in the configuration"

var (
	seekers     = custom("seekers")
	stores      = custom("stores")
	bookkeeping = custom("bookkeeping")
	gateways    = custom("gateways")
)

var (
	callCloser      = define("call.closer", site.ByName, "the call only closes something", declare)
	callGenerator   = define("call.generator", site.ByName, "the call returns a new ID each time", describeIt)
	callEncoder     = define("call.encoder", site.ByName, "the call encodes its arguments, and changes none", describeIt)
	callRepeater    = define("call.repeater", site.ByName, "the call runs its callback more than once", describeIt)
	callTransaction = define("call.transaction", site.ByName, "the call belongs to a transaction", describeIt)
	callBegin       = define("call.begin", site.ByName, "the call begins a transaction", describeIt)
	callPrepare     = define("call.prepare", site.ByName, "the call prepares a statement, and runs none", describeIt)
	callDatabase    = define("call.database", site.ByName, "a transaction can roll the write back", describeIt)
	callRewinder    = define("call.rewinder", site.ByName, "the call rewinds or refills a reader", describeIt)
	callDrainer     = define("call.drainer", site.ByName, "the call reads a reader to its end", describeIt)
	callEncodesTo   = define("call.encodes-to", site.ByName, "the result writes to the writer that it is given", describeIt)
	callRequester   = define("call.requester", site.ByName, "the call hands over a response as it came", describeIt)
	callTransport   = define("call.transport", site.ByName, "the function is given requests of every kind", describeIt)
	typeRequest     = define("type.request", site.ByName, "the type builds an HTTP request", describeIt)
	typeResponse    = define("type.response", site.ByName, "the type holds an operation's answer", describeIt)
)

// receiverOf returns the type in "Type.Method", or "" for a function.
func receiverOf(name string) string { return name[:max(strings.LastIndex(name, "."), 0)] }

// lastName returns the method in "Type.Method", or the whole name of a function.
func lastName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// Closer fires for a function whose error is no failure to retry, as it only closes something.
func (g *Guesser) Closer(short string) Hit { return g.fire(callCloser, short, short == "Close") }

// Generator fires for a function without parameters that makes a new ID.
func (g *Guesser) Generator(short string) Hit {
	return g.fire(callGenerator, short, generators.Is(short))
}

// Encoder fires for a function whose result holds all that its arguments do.
func (g *Guesser) Encoder(short string) Hit {
	return g.fire(callEncoder, short, strings.HasPrefix(short, "Marshal") || strings.HasPrefix(short, "Encode"))
}

// OnlyEncodes fires for a function that only reads what its arguments point to.
func (g *Guesser) OnlyEncodes(short string) Hit {
	return g.fire(callEncoder, short, strings.HasPrefix(short, "Marshal") || short == "Encode")
}

// Repeater fires for a function that runs its callback for each of several things, or until it works.
func (g *Guesser) Repeater(short string) Hit { return g.fire(callRepeater, short, repeaters.In(short)) }

// TransactionName fires for a type that is a transaction, or a function that runs one.
func (g *Guesser) TransactionName(name string) Hit {
	return g.fire(callTransaction, name, transactionWords.In(name))
}

// Begin fires for a function that begins a transaction.
func (g *Guesser) Begin(short string) Hit {
	return g.fire(callBegin, short, strings.HasPrefix(short, "Begin"))
}

// Prepare fires for a function that takes a statement to be run later.
func (g *Guesser) Prepare(short string) Hit {
	return g.fire(callPrepare, short, strings.HasPrefix(short, "Prepare"))
}

// Database fires for a function of a database.
func (g *Guesser) Database(name string) Hit { return g.fire(callDatabase, name, databases.In(name)) }

// Bookkeeping fires for an unseen write within a transaction, given by its name and as it is written, that only changes rows.
func (g *Guesser) Bookkeeping(name, text string) Hit {
	receiver := receiverOf(name) + " " + receiverOf(text)
	keepsRows := databases.In(receiver) || stores.In(receiver) || transactionWords.In(receiver)
	return g.fire(callDatabase, text, keepsRows || bookkeeping.Starts(lastName(name)) && !gateways.In(receiver))
}

// Rewinder fires for a method after which its receiver can be read again.
func (g *Guesser) Rewinder(short string) Hit {
	return g.fire(callRewinder, short, rewinders.Starts(short))
}

// RewindsArgument fires for a function that makes the reader that it is given whole again.
func (g *Guesser) RewindsArgument(short string) Hit {
	return g.fire(callRewinder, short, seekers.Starts(short))
}

// Drainer fires for a function that does what its namesake in package io does.
func (g *Guesser) Drainer(short string) Hit {
	return g.fire(callDrainer, short, short == "ReadAll" || short == "Copy")
}

// WriterWrapper fires for a function that is given a writer, and returns an encoder on it.
func (g *Guesser) WriterWrapper(short string) Hit {
	return g.fire(callEncodesTo, short, strings.HasPrefix(short, "New"))
}

// Requester fires for a method that sends any request, unlike an SDK's method for one resource.
func (g *Guesser) Requester(name string) Hit {
	return g.fire(callRequester, name, requesters.Is(lastName(name)) && !resourceServices.Ends(receiverOf(name)))
}

// Transport fires for the method of an http.RoundTripper.
func (g *Guesser) Transport(name string) Hit {
	return g.fire(callTransport, name, lastName(name) == "RoundTrip")
}

// RequestType fires for a type that is an HTTP request, or builds one.
func (g *Guesser) RequestType(name string) Hit { return g.fire(typeRequest, name, name == "Request") }

// NamesResponse reports whether a type, which may have a field StatusCode, is named as a response with a status is.
func NamesResponse(name string, hasStatusCode bool) bool {
	return name == "Response" || hasStatusCode && strings.HasSuffix(name, "Response")
}

// ResponseType fires for a type that is named as the answer of an operation.
func (g *Guesser) ResponseType(name string) Hit {
	return g.fire(typeResponse, name, strings.HasSuffix(name, "Response"))
}

// ResponseMember fires for a field or a method of a response that leads to the response within it.
func (g *Guesser) ResponseMember(name string) Hit {
	return g.fire(typeResponse, name, strings.Contains(name, "Response"))
}
