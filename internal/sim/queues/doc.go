// Package queues finds the handlers that a queue, a job runner or a controller runs again.
//
// It reads the code without running it, and says only where a handler is, whose it is, and what limit the
// code around it sets. What the handler does about a failure is for a trial to find out.
//
// A framework that goes by the error that a handler returns has a signature, and that is how its handlers
// are known. A function with that signature which the package calls for its own ends is a helper, as its
// caller has the last word on the error. A framework that goes by a call, such as Nak, has a type of message:
// a handler is a function that takes one, or a loop that receives them, from which that call is reached.
package queues
