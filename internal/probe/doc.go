// Package probe finds out what a retry does by trying it.
//
// An interpreter runs the function up to the retry, and then runs its passes
// once for each kind of failure, with the operation made to fail that way. It
// follows calls into any code that it can see, knows the rest from the catalog,
// and takes both ways at a branch that it cannot decide. Watching whether
// control comes back to the operation, how often, after what pause and with
// which key answers every question that rules ask.
//
// The interpreter is not sound. Where it runs out of knowledge or fuel, the
// answer is "unknown", which never yields a finding.
package probe
