// Package scenario is the contract between the models of calls and the trials that drive them.
//
// A trial asks one question of one retry, the [Subject]: what follows if this operation fails in this way?
// Its assumptions are a [Scenario], which the models read to decide a test of an error or the result of a
// call, and into which they write what they find out, such as a failure that the code asks about.
// A [Mode] is the trial's side: the models tell it of each operation, and it says whether that fails.
//
// A [Run] holds the machine, the program and the scenario that every layer of models works on, and
// the log of the guesses and the limits that its result rests on.
package scenario
