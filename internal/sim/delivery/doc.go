// Package delivery models the queue of a handler that is being tried.
//
// A run of a handler ends with a reply: an answer such as Nak, the lack of one, or the error that it returns.
// The package runs those calls, says whether the reply asks for another run, and gives the state in which that
// starts: the message as it was, nothing that the last run made, and the framework's count one higher.
// It also works out how often and how soon the queue does that, where the handler leaves it to the queue.
package delivery
