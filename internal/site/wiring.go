package site

import "go/token"

// A Binding is one thing that a module wires in, and that a site's description rests on.
type Binding struct {
	Slot    string // the field, the variable or the interface: "Service.gateway"
	Value   string // the type or the function: "acquirer.Plain"
	Maker   string // the function that makes it, where Value does not tell it from others
	Hidden  bool   // the slot's own type does not show it: that is an interface or a func type
	Retries bool   // it is a retrying client or a retry helper, or holds one
}

func (b Binding) String() string {
	text := b.Slot + " is " + b.Value
	if b.Maker != "" {
		text = b.Slot + " is the " + b.Value + " from " + b.Maker
	}
	return text
}

// A Rewiring is some sites of one package, which may be an imported one, studied again with what the analyzed
// package knows of their dependencies. The positions of an imported package's sites are valid too, but their
// statements are of type *ast.BadStmt.
type Rewiring struct {
	Package string
	Before  []*Site   // knowing nothing of what is wired in
	After   [][]*Site // for each of the things that are

	// For an imported package.
	Ignores   []Ignore
	Generated []string // the names of its generated files
}

// An Ignore is a stretch of code in which a directive silences a rule.
type Ignore struct {
	Rule     string
	From, To token.Pos
}
