// Package models gives a meaning to what the code that is run does not show.
//
// The machine runs instructions, and leaves calls, channels, errors and package variables to an
// [Interpreter]. For a call, that tries in turn:
//
//   - an intrinsic: a function of the standard library whose meaning must be exact, such as errors.Is;
//   - a retry library's runner, option or marker, as the catalog describes it;
//   - the callee's body, within limits of depth and fuel;
//   - a stand-in. A call that can fail is then an operation: package effects describes it, and the trial's
//     mode lets it succeed or fail. Any other returns unknowns that depend on its arguments.
//
// The models report what happened and judge nothing. Where they go by a name or a message, or do not follow
// a call, they leave a reason in the run's log.
package models
