package guess

import (
	"sync"

	"github.com/retrylint/retrylint/internal/catalog"
)

// A list is one of [catalog.Customs], which is read on first use.
type list func() catalog.List

var listNames []string

func custom(name string) list {
	listNames = append(listNames, name)
	return sync.OnceValue(func() catalog.List { return catalog.Customs()[name] })
}

func (l list) In(name string) bool     { return l().In(name) }
func (l list) Starts(name string) bool { return l().Starts(name) }
func (l list) Ends(name string) bool   { return l().Ends(name) }
func (l list) Is(name string) bool     { return l().Is(name) }
