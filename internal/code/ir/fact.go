package ir

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// reach is how many imports away a package's code is still followed. A driver
// hands a package the facts of its direct imports only, so each fact carries
// the code below it, and this limit keeps that from growing with the program.
const reach = 5

// A Fact holds the code of a package and of the packages that it calls into.
type Fact struct {
	version string
	parcels []parcel
}

// A parcel is a unit that is encoded and decoded at most once, and only if need be.
type parcel struct {
	path    string
	hops    int
	unit    func() *Unit
	encoded func() []byte
}

// AFact marks the type as a fact.
func (*Fact) AFact() {}

func (f *Fact) String() string { return fmt.Sprintf("code of %d packages", len(f.parcels)) }

// Version returns the version of the package's module.
func (f *Fact) Version() string { return f.version }

// Unit returns the code of the fact's own package, or nil if none of it is read.
func (f *Fact) Unit() *Unit {
	if len(f.parcels) == 0 {
		return nil
	}
	return f.parcels[0].unit()
}

type wireFact struct {
	Version string
	Parcels []wireParcel
}

type wireParcel struct {
	Path string
	Hops int
	Data []byte
}

// GobEncode implements gob.GobEncoder.
func (f *Fact) GobEncode() ([]byte, error) {
	wire := wireFact{Version: f.version}
	for _, p := range f.parcels {
		wire.Parcels = append(wire.Parcels, wireParcel{p.path, p.hops, p.encoded()})
	}
	var buf bytes.Buffer
	err := gob.NewEncoder(&buf).Encode(wire)
	return buf.Bytes(), err
}

// GobDecode implements gob.GobDecoder.
func (f *Fact) GobDecode(data []byte) error {
	var wire wireFact
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&wire); err != nil {
		return err
	}
	*f = Fact{version: wire.Version}
	for _, p := range wire.Parcels {
		f.parcels = append(f.parcels, parcel{
			path:    p.Path,
			hops:    p.Hops,
			unit:    sync.OnceValue(func() *Unit { return decode(p.Data) }),
			encoded: func() []byte { return p.Data },
		})
	}
	return nil
}

type wireUnit struct {
	Unit *Unit
	Code *code
}

func encode(u *Unit) []byte {
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(wireUnit{u, &u.code}); err != nil {
		panic(fmt.Sprintf("encoding the code of %s: %v", u.Path, err))
	}
	return buf.Bytes()
}

func decode(data []byte) *Unit {
	u := &Unit{}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&wireUnit{u, &u.code}); err != nil {
		panic(fmt.Sprintf("decoding the code of an import: %v", err))
	}
	u.link()
	return u
}

// A Program is the code that can be seen from one package.
type Program struct {
	Own     *Unit
	imports map[string]parcel
}

// NewProgram returns the program of a package, given the facts of its direct imports.
func NewProgram(own *Unit, imports []*Fact) *Program {
	p := &Program{Own: own, imports: map[string]parcel{}}
	for _, fact := range imports {
		for _, imported := range fact.parcels {
			imported.hops++
			if known, ok := p.imports[imported.path]; !ok || imported.hops < known.hops {
				p.imports[imported.path] = imported
			}
		}
	}
	return p
}

// Unit returns the code of a package, or nil if it cannot be seen.
func (p *Program) Unit(path string) *Unit {
	if path == p.Own.Path {
		return p.Own
	}
	if imported, ok := p.imports[path]; ok {
		return imported.unit()
	}
	return nil
}

// Near returns the code of the package itself and of its direct imports, in no order.
func (p *Program) Near() []*Unit {
	units := []*Unit{p.Own}
	for _, imported := range p.imports {
		if imported.hops == 1 {
			units = append(units, imported.unit())
		}
	}
	return units
}

// All returns all the code that can be seen, in no order.
func (p *Program) All() []*Unit {
	units := []*Unit{p.Own}
	for _, imported := range p.imports {
		units = append(units, imported.unit())
	}
	return units
}

// From returns the same code, with a copy of one of its units as the package that is analyzed.
func (p *Program) From(copied *Unit) *Program {
	view := &Program{Own: copied, imports: maps.Clone(p.imports)}
	view.imports[p.Own.Path] = parcel{path: p.Own.Path, hops: 1, unit: func() *Unit { return p.Own }}
	return view
}

// Export returns the fact of the program's own package.
func (p *Program) Export(version string) *Fact {
	own := p.Own
	fact := &Fact{version: version, parcels: []parcel{{
		path:    own.Path,
		unit:    func() *Unit { return own },
		encoded: sync.OnceValue(func() []byte { return encode(own) }),
	}}}
	fact.parcels = append(fact.parcels, p.passedOn()...)
	return fact
}

// passedOn returns the code of the imports that the package's importers can still reach.
func (p *Program) passedOn() []parcel {
	parcels := slices.SortedFunc(maps.Values(p.imports), func(a, b parcel) int { return cmp.Compare(a.path, b.path) })
	return slices.DeleteFunc(parcels, func(imported parcel) bool { return imported.hops >= reach })
}

// VersionOnly returns the fact of a package none of whose code is read.
func VersionOnly(version string) *Fact { return &Fact{version: version} }

// WithoutImports returns the fact with the code of its own package only, as a cache keeps it.
func (f *Fact) WithoutImports() *Fact {
	own := *f
	own.parcels = f.parcels[:min(len(f.parcels), 1)]
	return &own
}

// WithImports returns the fact with the code that the given facts of the package's direct imports pass on.
func (f *Fact) WithImports(imports []*Fact) *Fact {
	whole := *f
	if len(f.parcels) > 0 {
		whole.parcels = append(f.parcels[:1:1], NewProgram(nil, imports).passedOn()...)
	}
	return &whole
}
