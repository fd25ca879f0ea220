// Package options works out how a library is set to retry.
//
// The catalog names the functions and fields that choose settings. A call of one gives a value that
// carries its choice as [value.Settings], and the choice then travels as any provenance does: into a
// client, through a constructor, on a context. Where the library finally runs the attempts, a [Reader]
// gathers all that reaches the call, and the library's defaults complete it to a [Policy].
//
// Settings are open when some of them may have been chosen out of sight. An open policy says nothing
// of what it has not seen chosen, so that no default is claimed for a client that is built elsewhere.
package options
