package inject

import (
	"path"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/wiring"
	"github.com/retrylint/retrylint/internal/sim/calls"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// MaxVariants is how many sources of one slot are tried.
const MaxVariants = 4

// Off is the variant of an injector that gives nothing.
const Off = -1

// An Injector implements [calls.Wiring]. It is not safe for concurrent use.
type Injector struct {
	Variant int

	program  *calls.Program
	carriers *wiring.Carriers
	record   *Record
	making   bool // a function that makes dependencies is running, and hands on what it reads
	runs     map[run]captures
	values   map[choice]*value.Value
}

// New returns an injector that is off.
func New(program *calls.Program, carriers *wiring.Carriers) *Injector {
	return &Injector{
		Variant: Off, program: program, carriers: carriers, record: newRecord(),
		runs: map[run]captures{}, values: map[choice]*value.Value{},
	}
}

// A Record is what one study has had to do with wiring.
type Record struct {
	Needs    []ir.Slot      // the slots behind which a call was not followed
	Used     []site.Binding // the injected values that it has called, or passed on
	Variants int            // the most sources that one of those had

	read    map[value.ID]ir.Slot
	given   map[value.ID]given
	foreign map[value.ID]bool
}

type given struct {
	site.Binding
	variants int
}

func newRecord() *Record {
	return &Record{read: map[value.ID]ir.Slot{}, given: map[value.ID]given{}, foreign: map[value.ID]bool{}}
}

// Watch runs a study, and returns its record.
func (j *Injector) Watch(study func()) *Record {
	outer := j.record
	defer func() { j.record = outer }()
	j.record = newRecord()
	study()
	return j.record
}

// Read implements [calls.Wiring].
func (j *Injector) Read(f *machine.Frame, slot ir.Slot, unknown *value.Value) *value.Value {
	if !isDependency(unknown.Type) {
		return nil
	}
	if !j.carriers.IsOwn(slot.Pkg) {
		// A library's variable, such as http.DefaultTransport, is itself in whichever field it is put.
		j.record.foreign[unknown.ID] = j.record.foreign[unknown.ID] || !strings.Contains(slot.Name, ".")
		return nil
	}
	if j.record.foreign[unknown.ID] {
		return nil
	}
	if _, known := j.record.read[unknown.ID]; !known {
		j.record.read[unknown.ID] = slot
	}
	v := j.give(f, slot, unknown)
	if v != nil && j.isNamedInterface(unknown.Type) && !j.making {
		return unknown.Clone() // it is given at its calls
	}
	return v
}

// Receiver implements [calls.Wiring].
func (j *Injector) Receiver(f *machine.Frame, unknown *value.Value) *value.Value {
	byType := ir.Slot{Pkg: unknown.Type.Pkg, Name: unknown.Type.Name}
	if _, read := j.record.read[unknown.ID]; !read && byType.Name != "" && j.carriers.IsOwn(byType.Pkg) && isDependency(unknown.Type) {
		j.record.read[unknown.ID] = byType
	}
	slot, read := j.record.read[unknown.ID]
	if !read {
		return nil
	}
	v := j.give(f, slot, unknown)
	if v != nil {
		j.record.use(v)
	}
	return v
}

// give returns what the current variant puts in a slot, or nil.
func (j *Injector) give(f *machine.Frame, slot ir.Slot, unknown *value.Value) *value.Value {
	if j.Variant == Off {
		return nil
	}
	choices := j.choices(j.carriers.Sources(slot), slot.Pkg == f.RootFrame().Func.Unit().Path, j.isNamedInterface(unknown.Type))
	if len(choices) == 0 {
		return nil
	}
	c := choices[j.Variant%len(choices)]
	v := j.valueOf(c)
	if v != nil {
		j.record.given[v.ID] = given{bindingOf(slot, unknown.Type, c, v), len(choices)}
	}
	return v
}

// Fills reports whether the current variant may put something in a slot, for a function of the package with that path.
func (j *Injector) Fills(slot ir.Slot, pkg string) bool {
	choices := j.choices(j.carriers.Sources(slot), slot.Pkg == pkg, true)
	return len(choices) > 0 && j.valueOf(choices[j.Variant%len(choices)]) != nil
}

// Bind gives a literal that is studied by itself what is wired into the variables that it captures.
func (j *Injector) Bind(m *machine.Machine, f *machine.Frame, s *state.State) {
	for i, free := range f.Func.Free {
		cell, t := s.Regs[len(f.Func.Params)+i], f.Func.Type(free.Type).Elem()
		if t.Kind != ir.Interface && t.Kind != ir.Signature && !j.isClient(f.Func, i) {
			continue
		}
		if v := j.Read(f, wiring.CapturedSlot(f.Func, free.Name), m.Load(&s.Path, cell, t)); v != nil {
			m.Assign(&s.Path, cell, v)
		}
	}
}

// isClient reports whether a variable that a literal captures carries a retry.
func (j *Injector) isClient(literal *ir.Func, free int) bool {
	holds, _ := j.carriers.Operand(literal, ir.Reg(len(literal.Params)+free))
	return holds
}

// Called implements [calls.Wiring].
func (j *Injector) Called(c *calls.Call, operands []*value.Value) {
	r := j.record
	if c.Logs || len(operands) == 0 || len(r.read) == 0 {
		return
	}
	if slot, read := r.read[operands[0].ID]; read && c.Body == nil && dependsOnWiring(c) && !slices.Contains(r.Needs, slot) {
		r.Needs = append(r.Needs, slot)
	}
	for _, v := range operands {
		r.use(v)
	}
}

// dependsOnWiring reports whether a call with no body could mean more if its receiver or its func value were known.
// A method of a struct is the same whatever that holds, unless it is a client or a retry's settings.
func dependsOnWiring(c *calls.Call) bool {
	isStatic := c.Target != nil && !c.Target.Dynamic
	return c.MayMatter() && (!isStatic || c.Reach == catalog.Remote || c.Retrier != nil)
}

func (r *Record) use(v *value.Value) {
	if g, ok := r.given[v.ID]; ok && !slices.Contains(r.Used, g.Binding) {
		r.Used, r.Variants = append(r.Used, g.Binding), max(r.Variants, g.variants)
	}
}

func isDependency(t *ir.Type) bool {
	return wiring.MayHold(t) && (t.Kind == ir.Interface || t.Kind == ir.Signature || t.Base().Kind == ir.Struct)
}

// A choice is one thing that a slot may hold.
type choice struct {
	wiring.Source
	variant  int
	retries  bool
	typeOnly bool // there are several instances, and nothing says which of them is meant
}

// choices returns the different things that the sources of a slot make, those that retry first.
//
// The dependencies of the function under study are tried one by one. A struct of another package has other users,
// whose instances say nothing of this one. There a source counts only if it holds for all of them.
func (j *Injector) choices(sources []wiring.Source, own, namedInterface bool) (choices []choice) {
	for _, s := range sources {
		c := choice{Source: s, variant: j.Variant, retries: j.carriers.Source(s)}
		othersOnly := !own && s.Passed && (len(sources) > 1 || !j.carriers.IsMain())
		switch {
		case s.Default:
			continue
		case othersOnly && c.retries && (s.Type == nil || j.carriers.IsOwn(s.Type.Base().Pkg)):
			return nil
		case othersOnly, c.retries && s.Local:
			c.typeOnly, c.retries = true, false
		}
		if i := slices.IndexFunc(choices, c.isLike); i < 0 {
			choices = append(choices, c)
		} else if !c.retries {
			choices[i].typeOnly = true
		}
	}
	ambiguous := !own && len(choices) > 1 && !namedInterface
	if ambiguous || len(choices) > MaxVariants {
		return nil
	}
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.retries }); i > 0 {
		choices[0], choices[i] = choices[i], choices[0]
	}
	return choices
}

// isNamedInterface holds for an interface that the user declares. Whatever is converted to it is meant to be called.
func (j *Injector) isNamedInterface(t *ir.Type) bool {
	return t.Kind == ir.Interface && j.carriers.IsOwn(t.Pkg)
}

func (c choice) isLike(other choice) bool {
	return c.retries == other.retries && c.Symbol() == other.Symbol()
}

func bindingOf(slot ir.Slot, t *ir.Type, c choice, v *value.Value) site.Binding {
	b := site.Binding{Slot: slot.Name[strings.LastIndex(slot.Name, " ")+1:], Value: shortName(v.Type.Symbol()), Retries: c.retries}
	b.Hidden = t.Base().Kind != ir.Struct
	if v.Callee != nil {
		b.Value = shortName(v.Callee.Symbol())
	}
	if c.retries || strings.Contains(b.Value, "$") {
		b.Maker = path.Base(c.Func.Unit().Path) + "." + calls.Declared(c.Func.Name)
	}
	if strings.Contains(b.Value, "$") {
		b.Value = "function"
	}
	return b
}

// shortName returns a symbol with the last element of its import path that is no major version.
func shortName(symbol string) string {
	dir, name := path.Split(symbol)
	if first, rest, _ := strings.Cut(name, "."); dir != "" && strings.TrimRight(first, "0123456789") == "v" {
		return path.Base(dir) + "." + rest
	}
	return name
}
