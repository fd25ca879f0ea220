package site

import (
	"go/token"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A Write is an effect that happens twice if it is sent twice.
type Write struct {
	Name  string        // the attempt's call that makes it, in the user's words
	What  string        // "POST /orders", "INSERT", "PaymentIntents.Create"
	Harm  string        // completes "it can ...": "charge twice"
	Chain []Step        // from the attempt down to the call that writes
	Entry *catalog.Call // what the catalog knows of that call, or nil
	HTTP  bool          // the key would go in a header

	// Request is the call that builds the *http.Request, if there is one.
	Request token.Pos
	// Repeated is a failure after which this write is sent again, though it may have happened; empty if there is none.
	Repeated string
	// Later is the step that has that failure, if the write itself has succeeded.
	Later string
	// Witness is the course of that failure.
	Witness Witness
	// MayRepeat is set if some ambiguous failure is not known to stop the attempts.
	MayRepeat bool
	// Uncertain is set when the call may be a harmless one, so that only a key that changes gives it away.
	Uncertain bool
	// Minor is set when the write is neither catalogued nor declared, and nothing says that it moves money,
	// places an order or sends a person a message.
	Minor bool

	// In a handler, Checked is set if a run can find that the work is done, and end before the write.
	Checked bool
	Stake   Stake

	Key Key
}

// KeyState tells what a write's idempotency key is worth.
type KeyState string

// The states of a key.
const (
	NoKey     KeyState = "none"
	StableKey KeyState = "stable"
	FreshKey  KeyState = "fresh" // it changes from one attempt to the next
)

// A Key is the value by which a server recognizes a repeated write.
type Key struct {
	State  KeyState
	Slot   string      // the header, field or parameter that carries it, or could
	Set    token.Pos   // the call, field or map entry that puts it there
	Made   token.Pos   // for a fresh key: the call that draws it
	Via    []token.Pos // that call, and then those that lead to it
	Passed bool        // it is what a caller passes, which may be nothing
	Maker  string      // for a fresh key: "uuid.NewString", "time.Now", or empty if it is the attempt number

	Source token.Pos // the call of Maker, in any of the user's packages
}

// Sharing is the way in which different operations come to have one key.
type Sharing string

// The ways of sharing a key.
const (
	ConstantKey Sharing = "constant"
	ProcessKey  Sharing = "package variable"
	HoistedKey  Sharing = "outside the loop"
)

// A SharedKey is one idempotency key that different operations go out under.
type SharedKey struct {
	Sharing Sharing
	Func    string    // as in Site
	Op      string    // the write, in the user's words
	Slot    string    // as in Key
	Set     token.Pos // the call, field or map entry in Func that sets the key or passes it on
	Made    token.Pos // for HoistedKey: the call that draws it, if any
	Loop    token.Pos // for HoistedKey: the loop over the items
	Sent    token.Pos // the call in Func that leads to the write
}
