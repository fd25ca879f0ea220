package probe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// An Engine studies the retries of one package. It is not safe for concurrent use.
type Engine struct {
	program  *ir.Program
	catalog  *catalog.Catalog
	words    catalog.Words
	failures []catalog.Failure

	serial int            // of the latest draw
	fixed  map[id]*object // what package variables and constructors have made

	knowledge map[string]*knowledge
	callees   map[*ir.Callee]*knowledge
	values    map[funcValue]*knowledge
	methods   map[dynamicCall]*ir.Callee
	made      map[string]*value
	consts    map[*ir.Func][]*value
	live      map[*ir.Func][][]ir.Reg
	keyNames  map[string]bool
	keyUsers  map[search]bool
	upserters map[*ir.Func]bool
	studied   map[id]*precedent
	givenUp   map[*ir.Func]bool
	spans     map[*ir.Func]span
	marking   map[*ir.Unit]bool
	mentions  map[mention]bool

	seesClients bool
}

// New returns an engine that tries each site with the standard failures and with the extra ones.
func New(program *ir.Program, c *catalog.Catalog, extra []catalog.Failure) *Engine {
	e := &Engine{
		program: program, catalog: c, words: c.Words(), failures: slices.Concat(catalog.StandardFailures(), extra),
		fixed: map[id]*object{}, knowledge: map[string]*knowledge{}, made: map[string]*value{},
		consts: map[*ir.Func][]*value{}, live: map[*ir.Func][][]ir.Reg{}, keyNames: map[string]bool{}, keyUsers: map[search]bool{},
		callees: map[*ir.Callee]*knowledge{}, methods: map[dynamicCall]*ir.Callee{}, givenUp: map[*ir.Func]bool{}, upserters: map[*ir.Func]bool{},
		marking: map[*ir.Unit]bool{}, mentions: map[mention]bool{}, spans: map[*ir.Func]span{}, studied: map[id]*precedent{},
		values: map[funcValue]*knowledge{},
	}
	e.seesClients = e.seeClients(program.Near())
	return e
}

func (e *Engine) liveIn(fn *ir.Func) [][]ir.Reg {
	if e.live[fn] == nil {
		e.live[fn] = fn.LiveIn()
	}
	return e.live[fn]
}

func (e *Engine) constants(fn *ir.Func) []*value {
	values, ok := e.consts[fn]
	if !ok {
		for _, c := range fn.Consts {
			values = append(values, constant(fn, c))
		}
		e.consts[fn] = values
	}
	return values
}

func constant(fn *ir.Func, c ir.Const) *value {
	t := fn.Type(c.Type)
	switch c.Kind {
	case ir.Zero:
		return zeroOf(t)
	case ir.Number:
		return numberOf(c.Int)
	case ir.Real:
		return floatOf(c.Float)
	case ir.Truth:
		return yes
	case ir.Text:
		return textOf(c.Str).inheriting(lineage{origin: fn})
	case ir.Sentinel:
		return sentinelOf(c.Pkg, c.Str, t)
	case ir.Global:
		name := id(0).named(c.Pkg).named(c.Str)
		return &value{kind: ref, id: name, obj: name, typ: t, num: -1, pkg: c.Pkg, str: c.Str, rest: someValue(name, t, 0)}
	case ir.Function:
		callee := fn.Callee(c.Callee)
		return &value{kind: closure, id: id(0).named(callee.Symbol()), typ: t, callee: callee}
	}
	return absent
}

// knowledge is what is known of a callee before it is called.
type knowledge struct {
	name    string // within its package
	short   string // its last name
	purpose catalog.Purpose
	body    *ir.Func

	library *catalog.Library
	entry   *catalog.Call
	reach   catalog.Reach

	retrier *catalog.Library // the entry that describes its library's retries
	option  *catalog.Option
	runner  *catalog.Runner
	marker  *catalog.Marker
	stepper *catalog.Stepper
	policy  bool

	logs, pauses, exits, prompts, takes bool // by its name
}

func (k *knowledge) effect() catalog.Effect {
	if k.entry == nil {
		return ""
	}
	return k.entry.Effect
}

func (e *Engine) know(pkg, name, version string) *knowledge {
	symbol := pkg + "." + name
	if k := e.knowledge[symbol]; k != nil {
		return k
	}
	k := &knowledge{name: name, short: lastName(name)}
	e.knowledge[symbol] = k
	for _, library := range e.catalog.Package(pkg, version) {
		if library.Module != "std" || pkg != e.program.Own.Path {
			k.consult(library, name)
		}
	}
	unit := e.program.Unit(pkg)
	if unit != nil {
		if i := slices.IndexFunc(unit.Marks, func(m ir.Mark) bool { return m.Name == name }); i >= 0 {
			k.entry = &catalog.Call{Effect: catalog.Effect(unit.Marks[i].Effect)}
			k.reach, k.library = catalog.Remote, nil
		}
		described := k.entry != nil || k.runner != nil || k.marker != nil || k.option != nil
		if !described && (k.library == nil && k.retrier == nil || unit.Own && (k.library == nil || k.library.Module != "std")) {
			k.body = unit.Func(name)
		}
	}
	k.prompts = pkg == "fmt" && strings.HasPrefix(name, "Scan")
	k.exits = symbol == "os.Exit" || symbol == "runtime.Goexit"
	return k
}

// consult adds what a catalog entry says of a name, unless an earlier one has said it.
func (k *knowledge) consult(library *catalog.Library, name string) {
	k.purpose = cmp.Or(k.purpose, library.Purpose)
	if k.entry == nil && k.reach == "" {
		k.entry = match(library.Calls, name, func(c *catalog.Call) []string { return c.Names })
		if k.reach = library.Reach; k.entry != nil && k.entry.Reach != "" {
			k.reach = k.entry.Reach
		}
		if k.entry != nil || k.reach != "" {
			k.library = library
		}
	} else if k.reach == "" && library.Reach != "" {
		k.reach, k.library = library.Reach, library
	}
	if retry := library.Retry; retry != nil && k.retrier == nil {
		k.retrier = library
		k.option = match(retry.Options, name, func(o *catalog.Option) []string { return o.Names })
		k.runner = match(retry.Runners, name, func(r *catalog.Runner) []string { return r.Names })
		k.marker = match(retry.Markers, name, func(m *catalog.Marker) []string { return m.Names })
		k.stepper = match(retry.Steppers, name, func(s *catalog.Stepper) []string { return s.Names })
		k.policy = catalog.Match(retry.Policies, name)
	}
}

func match[T any](entries []T, name string, names func(*T) []string) *T {
	for i := range entries {
		if catalog.Match(names(&entries[i]), name) {
			return &entries[i]
		}
	}
	return nil
}

func (e *Engine) knowCallee(c *ir.Callee) *knowledge {
	k := e.callees[c]
	if k == nil {
		k = e.know(c.Pkg, c.Name, c.Version)
		e.callees[c] = k
		e.guessRole(k, c.Signature())
	}
	return k
}

type funcValue struct {
	name string
	sig  *ir.Type
}

// knowValue is knowCallee for a func value of which only the name and the signature are known.
func (e *Engine) knowValue(name string, sig *ir.Type) *knowledge {
	key := funcValue{name, sig}
	if e.values[key] == nil {
		e.values[key] = new(*e.know("", name, ""))
		e.guessRole(e.values[key], sig)
	}
	return e.values[key]
}

type dynamicCall struct {
	method   *ir.Callee
	receiver *ir.Type
}

// implementation returns the method of a type that an interface method of that name leads to.
func (e *Engine) implementation(method *ir.Callee, receiver *ir.Type, name string) *ir.Callee {
	key := dynamicCall{method, receiver}
	if e.methods[key] == nil {
		e.methods[key] = method.Static(receiver.Pkg, receiver.Name+"."+name)
	}
	return e.methods[key]
}

func (e *Engine) errorEntry(pkg, name string) *catalog.Error {
	for _, library := range e.catalog.Package(pkg, "") {
		if entry := match(library.Errors, name, func(e *catalog.Error) []string { return e.Names }); entry != nil {
			return entry
		}
	}
	return nil
}

// ReachOf returns how far the catalog says that a function goes.
func (e *Engine) ReachOf(pkg, name string) catalog.Reach { return e.know(pkg, name, "").reach }
