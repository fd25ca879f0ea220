// Package inject gives the simulator the dependencies that a module wires in.
//
// A study starts in one function, and knows nothing of its receiver. When it reads a field, or calls a method of an
// interface, an [Injector] asks the wiring graph where the values there come from. It then runs the function that
// makes one, such as main, up to the place where the value is handed on, and takes the value from that run. So two
// services that hold the same client type, one of them set up to retry, are told apart.
//
// Of the value it keeps only what stays true while the program runs: dynamic types, functions, retry settings, and
// constants that are never set again. Everything else is unknown, as it is without an injector.
//
// # Variants
//
// A slot may have several sources: a switch on the configuration, or two instances of one service. The injector then
// gives the one that its variant numbers, and says how many there are, so that its user can study each in turn.
// A slot with more than [MaxVariants] is a registry of plugins, and stays unknown. An injector that is off gives
// nothing, and only notes what was needed.
package inject
