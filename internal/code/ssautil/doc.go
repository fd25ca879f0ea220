// Package ssautil holds the walks over go/ssa and go/types that several analyzers need, once each: the loops and
// branches of a function, the components of a graph, the methods behind an interface, and the names of declarations.
//
// It knows nothing of retries, and no result depends on the order of a package's declarations.
package ssautil
