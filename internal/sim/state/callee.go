package state

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// Callee is what is known of a callee before it is called.
type Callee struct {
	Name    string // within its package
	Short   string // its last name
	Purpose catalog.Purpose
	Body    *ir.Func

	Library *catalog.Library
	Entry   *catalog.Call
	Reach   catalog.Reach

	Retrier *catalog.Library // the entry that describes its library's retries
	Option  *catalog.Option
	Runner  *catalog.Runner
	Marker  *catalog.Marker
	Stepper *catalog.Stepper
	Policy  bool

	Logs, Pauses, Exits, Prompts, Takes bool // by its name
}

// Effect returns what the catalog says that the callee does, or "".
func (k *Callee) Effect() catalog.Effect {
	if k.Entry == nil {
		return ""
	}
	return k.Entry.Effect
}
