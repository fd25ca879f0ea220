// Package machine is a path-sensitive abstract interpreter for the lowered form of Go in package ir.
//
// It knows the language: control flow, memory, containers, arithmetic and deferred calls. It knows nothing of
// retries or libraries. Two interfaces supply those. [Models] give a meaning to calls, channels, errors and package
// variables, and decide which callees are entered. A [Mode] says what the run is for: it is told what happens, and
// may take over a function or a loop. The values are those of package value, and the paths those of package state.
//
// # Running a function
//
// [Machine.Start] runs a function on unknown arguments, and [Machine.Enter] runs a [Frame] on given ones. Both
// return an [Outcome] for each way in which it returns. A callee is interpreted anew at each call, with the caller's
// values; there are no summaries. A path that panics or selects a field of nil has no outcome.
//
// Blocks are numbered in reverse postorder, and [Machine.Region] takes them in that order, with all the paths that
// have reached a block at once. So each block runs once in a pass, after everything that leads to it. A branch on a
// known condition goes one way. A branch on an unknown one forks the path, records the way taken in each path
// condition, and describes the condition in an [Atom].
//
// What an instruction makes is named by [Frame.Name]: a hash of the calls that lead to the frame, the passes of the
// loops around them, and the instruction. The same allocation in two passes is thus two objects, while two paths
// through one pass agree on it.
//
// # Merging
//
// Forking at every branch is exponential, and merging at every join forgets that "err != nil" went with
// "retry == true". [Machine.Settle] takes a middle course wherever paths meet:
//
//   - paths that follow different failures never merge;
//   - paths merge at once if their live registers and objects are alike, that is, if they agree on flags, on errors
//     and on what is nil;
//   - of the rest, maxPaths are kept apart, and any more are merged into the last of them.
//
// Objects of one type that the two paths have each made for themselves, such as a request with a body and one without,
// are joined as one object.
//
// A value that differs between merged paths takes the taint of the conditions on which they differ. That turns
// control dependence into data dependence: after "if n > 3 { done = true }", done depends on the counter.
//
// # Loops and widening
//
// [Machine.Unroll] runs a loop pass by pass for as long as its conditions are decided, so a loop over a short known
// list is exact. When one path leaves while a like one stays, the number of passes is not known. The machine then
// widens what the last pass changed, runs one more pass that stands for all the later ones, and drops the paths that
// would go round again. It does the same at the limit of the [Unrolling]. [Machine.AnyPass] skips the exact passes.
// Jumps backwards that form no natural loop are not followed.
//
// # Fuel
//
// Every run ends, because it has a fixed amount of fuel. One instruction on one path burns one unit, and merging,
// forking and walking the heap burn in proportion to their work. Fuel counts steps and not time, so a result is the
// same on every computer. When it is gone the machine drops all paths, and the caller must ask [Machine.OutOfFuel]
// before it takes the absence of an outcome for a fact.
//
// One heavy callee should not hide the code around it. [Machine.Weigh] runs a callee on an allowance. If the callee
// exceeds it, it is cut short, its fuel is given back, and it is marked as costly, so that the models
// treat it as unseen from then on. Fuel that is given back still counts as spent, which bounds the whole run.
package machine
