// Package value is the abstract domain of the simulator: what one path knows about one Go value.
//
// The simulator runs a retry with a chosen failure, and asks where control goes. So the domain is exact about the
// few things that such decisions turn on (constants, flags, nil, the identity of errors), and of everything else it
// keeps only a name and a record of what it was computed from.
//
// # Kinds
//
// A [Value] has one kind, which says which of its fields have a meaning:
//
//	Kind        Stands for                                    Fields
//	Unknown     anything of its type                          NonNil, Positive; Num is 1 for a negated condition
//	Null        nil
//	Number      an integer or a duration                      Num, Approximate
//	Float       a floating-point number                       Float, Approximate
//	Truth       true or false                                 Num
//	Text        a string, with a Hole for each unknown part   Str
//	Record      a struct, a tuple, a container's content      Fields, Rest
//	Ref         a pointer, a map or a slice                   Obj, Path, Rest; Num is a slice's length, or -1
//	Closure     a func value                                  Callee; Fields are the bindings
//	ErrorValue  an error whose type does not matter           Str; Fields are the errors that it wraps
//
// A record lists the members that have been set. Any other member is zero if Rest is nil, and is otherwise the same
// member of Rest. A store to one field of an unknown struct thus gives a record with one field, over the unknown.
//
// An interface holds its dynamic value directly. [Box] sets Boxed, which says that Type is the dynamic type.
//
// An aspect adds a role that the kind does not show, such as "the response of the failing operation" or "a context
// that never ends". Library models set aspects and give them their meaning. This package only knows which of them
// survive a join.
//
// Values are immutable once they are shared. Every operation returns its operand or a changed copy, so forking a
// path copies no value.
//
// # Identity
//
// Every value has an [ID], which is a hash of how it came about, as in value numbering: the ID of x+1 is computed
// from the operator and the IDs of x and 1. Two paths that compute the same thing agree on its ID without a shared
// table. That is how a path recognizes a condition that it has branched on before, how a join sees that nothing
// differs, and how a request in one attempt is compared with that in the next. No ID depends on an address or on
// map order, so runs are repeatable.
//
// # Provenance
//
// A [Provenance] flows from operands to results, whether or not the result is known. Its [Taint] is a set of
// origins: the failure, a counter, the clock, the next item, code that was not followed. The taint of the condition
// that leaves a loop tells a count from a deadline, and the taint of an operation's arguments tells a retry from a
// loop over items. A provenance also carries the latest fresh value (a UUID, a timestamp), the idempotency keys and
// the retry [Settings] that went into the value. They therefore survive encoding, wrapping and unseen calls.
//
// # Joining
//
// Where paths meet, [Join] gives one value for two. Equal values stay as they are, records are joined member by
// member, strings keep their common prefix and the end of a path, and anything else becomes an unknown with the provenance of both. The
// result also takes the taint of the conditions that told the paths apart, since the choice is a dependence too.
//
// A join of true and false, or of nil and an error, would lose the very thing that a retry is about to test. [Alike]
// says whether a join is harmless, and the machine keeps apart, up to a limit, the paths for which it is not.
//
// The domain is not a sound lattice, and does not try to be one. Two errors that play the same role are joined by
// keeping the first, for example, as an error's role decides more retries than its text does.
//
// # Widening
//
// A loop whose number of passes is not known is run for a few passes, and then once for all the rest. [Widen]
// prepares that last pass: what changed between two passes becomes unknown, and what did not change stays. A number
// that grew keeps its last value as a lower bound (the aspect Rising), so that "attempt > 0" is still decided.
// Errors, closures and pointers keep their latest value, because another pass makes others just like them. There is
// no iteration to a fixed point: one widening and one more pass is all that a loop gets.
//
// # The trie
//
// [Trie] is the persistent map from IDs that holds a path's heap and its path condition. Paths that were forked
// from one another share most of its nodes, and [Trie.Diff] and [Trie.Merge] skip what is shared.
package value
