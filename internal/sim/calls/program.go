package calls

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/guess"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// A Program is the code that can be seen from one package, with what the catalog knows of it.
// It remembers what it works out, and is not safe for concurrent use.
type Program struct {
	Code    *ir.Program
	Catalog *catalog.Catalog
	Words   catalog.Words
	Guess   *guess.Guesser
	Wiring  Wiring // may be nil

	// PosOf returns the position of an instruction in any of the user's packages, or none.
	PosOf func(*ir.Func, *ir.Instr) token.Pos

	Cache  *machine.Cache
	Serial int // of the latest fresh value

	BySymbol map[string]*state.Callee // the callees that have been asked about
	Initial  map[string]*value.Value  // of package variables and fields, by symbol; nil if it is not known

	callees   map[*ir.Callee]*state.Callee
	values    map[funcValue]*state.Callee
	methods   map[dynamicCall]*ir.Callee
	roles     map[*state.Callee]Roles
	keyNames  map[string]guess.Hit
	keyUsers  map[search]bool
	upserters map[*ir.Func]guess.Hit
	summaries map[*ir.Func]Summary
	retries   map[*ir.Func]*Retry
	statuses  map[*ir.Callee][]Status
	endsAtEOF map[*ir.Instr]bool
	schemas   map[*ir.Unit][][]string
	marking   map[*ir.Unit]bool
	mentions  map[mention]bool
}

// NewProgram returns the program of one package.
func NewProgram(code *ir.Program, c *catalog.Catalog) *Program {
	return &Program{
		PosOf: func(*ir.Func, *ir.Instr) token.Pos { return token.NoPos },
		Code:  code, Catalog: c, Words: c.Words(), Guess: guess.New(c.Words()), Cache: machine.NewCache(code.Own),

		BySymbol:  map[string]*state.Callee{},
		Initial:   map[string]*value.Value{},
		callees:   map[*ir.Callee]*state.Callee{},
		values:    map[funcValue]*state.Callee{},
		methods:   map[dynamicCall]*ir.Callee{},
		roles:     map[*state.Callee]Roles{},
		keyNames:  map[string]guess.Hit{},
		keyUsers:  map[search]bool{},
		upserters: map[*ir.Func]guess.Hit{},
		summaries: map[*ir.Func]Summary{},
		retries:   map[*ir.Func]*Retry{},
		statuses:  map[*ir.Callee][]Status{},
		endsAtEOF: map[*ir.Instr]bool{},
		schemas:   map[*ir.Unit][][]string{},
		marking:   map[*ir.Unit]bool{},
		mentions:  map[mention]bool{},
	}
}

// Know returns what directives, the catalog and the code say of a name in some version of a package.
func (e *Program) Know(pkg, name, version string) *state.Callee {
	symbol := pkg + "." + name
	if k := e.BySymbol[symbol]; k != nil {
		return k
	}
	k := &state.Callee{Name: name, Short: LastName(name)}
	e.BySymbol[symbol] = k
	for _, library := range e.Catalog.Package(pkg, version) {
		if library.Module != "std" || pkg != e.Code.Own.Path {
			consult(k, library, name)
		}
	}
	unit := e.Code.Unit(pkg)
	if unit != nil {
		if i := slices.IndexFunc(unit.Marks, func(m ir.Mark) bool { return m.Name == name }); i >= 0 {
			k.Entry = &catalog.Call{Effect: catalog.Effect(unit.Marks[i].Effect)}
			k.Reach, k.Library = catalog.Remote, nil
		}
		if goesByBody(k, unit) {
			k.Body = unit.Func(name)
		}
	}
	k.Prompts = pkg == "fmt" && strings.HasPrefix(name, "Scan")
	k.Exits = symbol == "os.Exit" || symbol == "runtime.Goexit"
	return k
}

// goesByBody reports whether a function is better known from its body than from the catalog.
func goesByBody(k *state.Callee, unit *ir.Unit) bool {
	switch {
	case k.Entry != nil, k.Runner != nil, k.Marker != nil, k.Option != nil:
		return false
	case unit.Own:
		return k.Library == nil || k.Library.Module != "std"
	}
	return k.Library == nil && k.Retrier == nil
}

// consult adds what a catalog entry says of a name, unless an earlier one has said it.
func consult(k *state.Callee, library *catalog.Library, name string) {
	k.Purpose = cmp.Or(k.Purpose, library.Purpose)
	if k.Entry == nil && k.Reach == "" {
		k.Entry = Match(library.Calls, name, func(c *catalog.Call) []string { return c.Names })
		if k.Reach = library.Reach; k.Entry != nil && k.Entry.Reach != "" {
			k.Reach = k.Entry.Reach
		}
		if k.Entry != nil || k.Reach != "" {
			k.Library = library
		}
	} else if k.Reach == "" && library.Reach != "" {
		k.Reach, k.Library = library.Reach, library
	}
	if retry := library.Retry; retry != nil && k.Retrier == nil {
		k.Retrier = library
		k.Option = Match(retry.Options, name, func(o *catalog.Option) []string { return o.Names })
		k.Runner = Match(retry.Runners, name, func(r *catalog.Runner) []string { return r.Names })
		k.Marker = Match(retry.Markers, name, func(m *catalog.Marker) []string { return m.Names })
		k.Stepper = Match(retry.Steppers, name, func(s *catalog.Stepper) []string { return s.Names })
		k.Policy = catalog.Match(retry.Policies, name)
	}
}

// Match returns the first of some catalog entries whose patterns match a name, or nil.
func Match[T any](entries []T, name string, names func(*T) []string) *T {
	for i := range entries {
		if catalog.Match(names(&entries[i]), name) {
			return &entries[i]
		}
	}
	return nil
}

// KnowCallee is Know for a callee, with the roles that its name and its signature suggest.
func (e *Program) KnowCallee(c *ir.Callee) *state.Callee {
	k := e.callees[c]
	if k == nil {
		k = e.Know(c.Pkg, c.Name, c.Version)
		e.callees[c] = k
		e.guessRole(k, c.Signature())
	}
	return k
}

type funcValue struct {
	name string
	sig  *ir.Type
}

// KnowValue is KnowCallee for a func value of which only the name and the signature are known.
func (e *Program) KnowValue(name string, sig *ir.Type) *state.Callee {
	key := funcValue{name, sig}
	if e.values[key] == nil {
		e.values[key] = new(*e.Know("", name, ""))
		e.guessRole(e.values[key], sig)
	}
	return e.values[key]
}

type dynamicCall struct {
	method   *ir.Callee
	receiver *ir.Type
}

// Implementation returns the method of a type that an interface method of that name leads to.
func (e *Program) Implementation(method *ir.Callee, receiver *ir.Type, name string) *ir.Callee {
	key := dynamicCall{method, receiver}
	if e.methods[key] == nil {
		e.methods[key] = method.Static(receiver.Pkg, receiver.Name+"."+name)
	}
	return e.methods[key]
}

// ErrorEntry returns what the catalog says of a sentinel, an error type or a predicate, or nil.
func (e *Program) ErrorEntry(pkg, name string) *catalog.Error {
	for _, library := range e.Catalog.Package(pkg, "") {
		if entry := Match(library.Errors, name, func(e *catalog.Error) []string { return e.Names }); entry != nil {
			return entry
		}
	}
	return nil
}

// ReachOf returns how far the catalog says that a function goes.
func (e *Program) ReachOf(pkg, name string) catalog.Reach { return e.Know(pkg, name, "").Reach }

// CallsMarker reports whether a package marks errors for a retry library anywhere.
func (e *Program) CallsMarker(unit *ir.Unit) bool {
	calls, ok := e.marking[unit]
	if !ok {
		calls = slices.ContainsFunc(unit.CalleesIn(e.HasRetries), func(c *ir.Callee) bool { return e.KnowCallee(c).Marker != nil })
		e.marking[unit] = calls
	}
	return calls
}

// HasRetries reports whether the catalog describes retries in some version of a package.
func (e *Program) HasRetries(pkg string) bool {
	return slices.ContainsFunc(e.Catalog.Package(pkg, catalog.AnyVersion), func(l *catalog.Library) bool { return l.Retry != nil })
}
