package machine

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/sim/value"
)

// Where one value or instruction gives rise to several things, these tell their IDs apart.
// Each only has to differ from the others of its group.
const (
	// Of a value.
	contentPart value.ID = 1 // what an unknown reference points to
	foundPart   value.ID = 2 // whether a map has a key
	lengthPart  value.ID = 3

	// Of a step of an iterator.
	keyPart     value.ID = 1
	elementPart value.ID = 2

	restPart      value.ID = 1 // the elements of a list or an iterator that are not named
	characterPart value.ID = 1 // the string that an integer converts to
)

// GlobalID returns the ID of a package variable, which is the same on every path.
func GlobalID(pkg, name string) value.ID { return value.ID(0).Named(pkg).Named(name) }

// EqualID returns the ID of the condition a == b, which is that of b == a too.
func EqualID(a, b value.ID) value.ID { return value.ID(token.EQL).With(min(a, b)).With(max(a, b)) }

func lessID(a, b value.ID) value.ID { return value.ID(token.LSS).With(a).With(b) }
