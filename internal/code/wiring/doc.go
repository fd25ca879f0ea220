// Package wiring finds out what a module puts behind its interfaces, func fields and clients.
//
// A service seldom names the code that it runs. It holds an interface, a func value or a client in a field, a
// constructor stores its parameter there, and some other package calls the constructor or hands it to a container.
// A [Graph] follows that way backwards, over the lowered code that is visible from one package:
//
//	a field or a package variable   to the stores to it
//	a parameter                     to the arguments of the function's callers
//	a captured variable             to the stores to it in the enclosing function
//	a call of a factory             to what it returns, if that is a choice between types
//
// The way ends at a [Source]: a conversion to an interface, a function, an allocation or some other call. The
// analysis is on demand, ignores the order of statements, and takes all structs of one type for one, as variable
// type analysis does. It is the simulator that tells instances apart, by running the function that holds a source.
//
// # Containers
//
// A container such as fx or dig calls constructors by reflection, and finds their arguments by type. So does the
// graph where a way ends at a parameter that nobody passes, a field that nobody sets, or a call that is not read. A
// provider is any function that is converted to an empty interface. It provides its first result, and the interfaces
// whose new(I) is passed along with it, as in fx.As. An interface of the user's that has no provider is taken to hold
// the types that are converted to it or, if none is in sight, its own package's runner of callbacks.
// Code generators such as wire write ordinary calls, and need nothing more.
//
// # Carriers
//
// [Carriers] answers a cheaper question, for any register: may it hold, at any depth, something that retries what
// it is given? That picks the calls that are worth simulating although no retry is in sight of them.
package wiring
