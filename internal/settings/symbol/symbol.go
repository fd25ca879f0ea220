// Package symbol reads and writes the names by which users point at their Go code.
package symbol

import (
	"fmt"
	"go/token"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/module"

	"github.com/retrylint/retrylint/internal/settings/document"
)

// A Symbol is "import/path.Name" or "import/path.Type.Member".
type Symbol string

// pointers removes what Go's tools print around a receiver: (*pay.Client).Charge, pay.(*Client).Charge.
var pointers = strings.NewReplacer("(*", "", "(", "", ")", "")

// UnmarshalYAML reads and checks a symbol.
func (s *Symbol) UnmarshalYAML(node *yaml.Node) error {
	*s = Symbol(strings.TrimPrefix(pointers.Replace(strings.TrimSpace(node.Value)), "*"))
	if len(s.Readings()) == 0 {
		return fmt.Errorf(`must be a Go name with its import path, such as "example.com/shop/pay.Client.Charge", not %s`, document.Describe(node))
	}
	return nil
}

// A Reading is one way to split a symbol.
type Reading struct{ Package, Name string }

// Readings returns the ways to split a symbol. A method has two, since the
// last element of an import path may hold a dot: "gopkg.in/yaml.v3.Marshal".
func (s Symbol) Readings() []Reading {
	var readings []Reading
	path := string(s)
	for range 2 {
		dot := strings.LastIndex(path, ".")
		if dot < 0 || !token.IsIdentifier(path[dot+1:]) {
			break
		}
		if path = path[:dot]; module.CheckImportPath(path) == nil {
			readings = append(readings, Reading{path, string(s[dot+1:])})
		}
	}
	return readings
}

// Short returns the symbol as code names it: "pay.Client.Charge".
func (s Symbol) Short() string { return string(s[strings.LastIndex(string(s), "/")+1:]) }
