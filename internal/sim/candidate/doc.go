// Package candidate finds the places that may be retries, without running anything.
//
// Those are the loops, the calls that lead back to their function, and the calls of a library's runner, of a
// helper or of something that is handed a retrying client. Slices of a loop show what its exits depend on.
package candidate
