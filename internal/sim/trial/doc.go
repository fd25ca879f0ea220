// Package trial runs the passes of something that may be a retry.
//
// A loop, a function that calls itself, a call of a library's runner and a queue's handler all become a [Cycle]:
// a state, and a function that runs one pass. A [Trial] runs those passes with every operation working, or with
// one failing in one way. It keeps the paths that come back to an operation and those that leave.
package trial
