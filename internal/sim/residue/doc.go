// Package residue finds what one attempt leaves to the next: a list that has grown, a file that is half written, an
// object that is out of date, a context that has ended, a count that is never reset.
//
// A [Watcher] is laid over the mode of a trial. The run tells it which code an attempt consists of, which memory was
// there before the first attempt, and in what order things happen. The rest is read from the code itself, since a
// reset may lie on any path, and one that is missed would make a finding false.
//
// Something is left behind if an attempt changes it, and a call that is retried can fail afterwards. It is not held
// against the site if any code of the attempt resets it, or if the attempt keeps track of how far it has got, so
// that the next one can go on from there.
package residue
