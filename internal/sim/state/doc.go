// Package state holds what the simulator knows along one path through a program.
//
// A [Path] is the part that goes with control from frame to frame: the heap, the path condition and the trace. A
// [State] adds the registers and the deferred calls of one frame. The three parts of a path are persistent, so a
// path is forked by copying three pointers, and a change to one copy is never seen by another.
//
// # The heap
//
// The heap maps an object's ID to its [Object]. It holds what the path has allocated or written. Any other memory,
// such as what a parameter points to, is absent, and reads as an unknown whose ID derives from the pointer's.
// Pointers with different IDs are taken not to alias.
//
// # The path condition
//
// The path condition maps the ID of each unknown condition that the path has branched on to a [Polarity]. There is
// no solver. A condition is known only if that same condition has been tested before, which is enough to keep
// "if err != nil" consistent with a later "if err == nil". When two paths merge, their polarities are united. A
// condition that still has a single polarity then held on all the merged paths, so it is one that control depends
// on. Trials read that to learn what sends a failure round again, and what ends a retry.
//
// # The trace
//
// A [Trace] records the events that matter to a retry: which [Operation] failed and in which pass, what was sent,
// how long the path paused, whether the cause was reported. Library models write it, trials read it, and the machine
// only asks it two things. [Trace.Apart] says that two paths must never merge, because they follow different
// failures. [Trace.Merge] combines the traces of two that do. It errs on the side of silence, so that a finding
// which rests on a merged trace holds for the paths that went into it.
//
// A trace is shared between forks like the rest. [Path.Note] copies it, and is the only way to change one.
package state
