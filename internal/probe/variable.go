package probe

import (
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// A watch collects the addresses of one field while its constructor runs.
type watch struct {
	pkg, name string
	addrs     []*value
}

func (m *machine) fieldAddr(f *frame, base *value, t *ir.Type) *value {
	owner := f.fn.Type(f.at.Owner)
	if base.kind == ref && base.pkg != "" && base.path == nil {
		m.initialize(base)
	}
	addr := inside(base, f.at.Name, t)
	if owner.Name == "" {
		return addr
	}
	addr.pkg, addr.str = owner.Pkg, owner.Name+"."+f.at.Name
	if m.watch != nil && m.watch.pkg == addr.pkg && m.watch.name == addr.str {
		m.watch.addrs = append(m.watch.addrs, addr)
	}
	return addr
}

// loadVariable is load, with what is known of package variables and of fields that only a constructor sets.
func (m *machine) loadVariable(f *frame, w *world, addr *value, t *ir.Type) *value {
	isGlobal := addr.kind == ref && addr.pkg != "" && addr.path == nil
	if isGlobal && t.Error && m.root(w, addr).val.kind != null && w.heap.get(addr.obj) == nil {
		return sentinelOf(addr.pkg, addr.str, t)
	}
	if isGlobal {
		m.initialize(addr)
	}
	v := m.load(w, addr, t)
	switch {
	case isGlobal && v.from(fromGlobal):
		return v.inheriting(lineage{origin: f.fn})
	case isGlobal:
		return m.describedVariable(w, addr, v)
	case addr.kind == ref && addr.pkg != "" && v.kind == unknown && v.aspect == plain && v.from(fromShared) && w.heap.get(v.id) == nil:
		if made := m.constructed(addr.pkg, addr.str); made != nil && !m.written(w, addr) {
			return made
		}
	}
	return v
}

// written reports whether this path has stored to the field at an address.
func (m *machine) written(w *world, addr *value) bool {
	content := m.root(w, addr).val
	for _, name := range addr.path {
		f := content.field(name)
		if f == nil {
			return false
		}
		content = f.val
	}
	return true
}

// describedVariable adds what the catalog says of a library's variable.
func (m *machine) describedVariable(w *world, addr, v *value) *value {
	switch k := m.know(addr.pkg, addr.str, ""); {
	case k.option != nil:
		return v.inheriting(lineage{settings: m.apply(w, k.retrier, k.option, nil)})
	case addr.pkg == "os" && addr.str == "Stdin":
		return v.tainted(fromPerson)
	case k.effect() == catalog.Fresh:
		return v.tainted(fromRandom)
	}
	return v
}

// initialize runs the initializer of a package variable that nothing else changes.
func (m *machine) initialize(global *value) {
	symbol := global.pkg + "." + global.str
	if _, done := m.made[symbol]; done {
		return
	}
	m.made[symbol] = nil
	w, ok := m.runMaker(global.pkg, global.str, nil)
	if !ok || w.heap.get(global.obj) == nil {
		return
	}
	content := w.heap.get(global.obj).val
	if content.kind == record && content.rest != nil {
		content = content.clone()
		content.rest = nil
	}
	m.made[symbol] = content
	if content = m.lasting(&w, content, true); content != nil {
		m.keep(w)
		m.fixed[global.obj] = &object{val: content.tainted(fromGlobal)}
	}
}

// constructed returns the value that a field has wherever its struct is, if that is known.
func (m *machine) constructed(pkg, name string) *value {
	symbol := pkg + "." + name
	if v, done := m.made[symbol]; done {
		return v
	}
	m.made[symbol] = nil
	watched := &watch{pkg: pkg, name: name}
	w, ok := m.runMaker(pkg, name, watched)
	if !ok {
		return nil
	}
	var v *value
	for _, addr := range watched.addrs {
		if w.heap.get(addr.obj) != nil {
			v = join(v, m.load(&w, addr, noType), fromShared)
		}
	}
	if v != nil {
		if v = m.lasting(&w, v, false); v != nil && v.kind != text {
			m.keep(w)
			m.made[symbol] = v
		}
	}
	return m.made[symbol]
}

func (m *machine) runMaker(pkg, name string, watched *watch) (world, bool) {
	unit := m.program.Unit(pkg)
	if unit == nil || unit.Maker(name) == nil {
		return world{}, false
	}
	maker := m.newMachine()
	maker.watch, maker.fuel = watched, 4*fuelPerSetup
	outcomes := maker.start(unit.Maker(name), fromShared)
	if len(outcomes) == 0 || maker.halted() {
		return world{}, false
	}
	merged := &state{world: outcomes[0].world}
	for _, o := range outcomes[1:] {
		maker.mergeInto(merged, &state{world: o.world}, nil)
	}
	return merged.world, true
}

// lasting returns as much of an initial value as stays true while the program
// runs, or nil. What a pointer leads to can change, unless it is a retry's settings.
func (m *machine) lasting(w *world, v *value, tables bool) *value {
	switch {
	case v.kind == number, v.kind == float, v.kind == text, v.kind == closure && v.fields == nil:
		return v
	case m.gather(w, v).chosen() || m.hasOwnTransport(w, v):
		return v
	case tables && (v.kind == record || v.kind == ref && v.typ.Kind != ir.Pointer || v.draw != nil):
		return v
	case v.boxed && v.kind != fault:
		return &value{id: v.id.with(1), typ: v.typ, boxed: true, lineage: lineage{taint: fromShared}}
	}
	return nil
}

// keep makes the objects of a maker's world visible to every path.
func (m *machine) keep(w world) {
	w.heap.diff(nil, func(name id, o, _ *object) bool {
		if o.local || o.val.kind == record && o.val.rest != nil && o.val.rest.settings != nil || o.val.settings != nil {
			m.fixed[name] = &object{val: o.val}
		}
		return true
	})
}

// message returns the text of a sentinel, if its initializer shows it.
func (m *machine) message(pkg, name string) string {
	global := id(0).named(pkg).named(name)
	m.initialize(&value{obj: global, pkg: pkg, str: name})
	if v := m.made[pkg+"."+name]; v != nil && v.kind == fault {
		return v.template()
	}
	return hole
}
