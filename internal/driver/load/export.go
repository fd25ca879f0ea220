package load

import (
	"bytes"
	"embed"
	"go/constant"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/cgo"
)

//go:embed check.go export.go parse.go
var checkerSource embed.FS

// checkerKey stands for the code that makes export data. That is far less than
// all of retrylint, so the types of dependencies outlive most upgrades and rebuilds.
var checkerKey = sync.OnceValue(func() cache.Key {
	h := cache.NewHash("checker").Strings(runtime.Version())
	for _, code := range []embed.FS{checkerSource, cgo.Source, source.GateSource} {
		names, _ := fs.Glob(code, "*")
		for _, name := range names {
			text, _ := code.ReadFile(name)
			h.Bytes(text)
		}
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "golang.org/x/tools" && module.Sum != "" {
				return h.Strings(module.Sum).Sum()
			}
		}
	}
	return h.Key(cache.Build()).Sum()
})

func typesKey(u *unit) cache.Key { return cache.NewHash("types").Key(checkerKey()).Key(u.key).Sum() }

// importTypes gives a dependency the types that an earlier run has stored, and reports whether there are any.
func (p *Program) importTypes(u *unit) bool {
	data, ok := p.Store().Get(typesKey(u))
	return ok && decodeTypes(u.checked, data)
}

// exportTypes stores the types of a dependency none of whose code is read, and reads them back in place of those
// that were checked. So analyzers see the same with the cache as without: no positions, and no unexported
// declarations but those that exported ones lead to. That takes less memory too.
func (p *Program) exportTypes(u *unit) {
	var data bytes.Buffer
	if !exportable(u.checked.Types) || gcexportdata.Write(&data, token.NewFileSet(), u.checked.Types) != nil {
		return
	}
	if decodeTypes(u.checked, data.Bytes()) && !p.Changed() {
		p.Store().Put(typesKey(u), data.Bytes())
	}
}

// exportable reports whether export data can stand for a package. It cannot hold what is only guessed of C.
func exportable(pkg *types.Package) bool {
	return !slices.ContainsFunc(pkg.Imports(), cgo.IsC) && !slices.ContainsFunc(pkg.Scope().Names(), func(name string) bool {
		c, ok := pkg.Scope().Lookup(name).(*types.Const)
		return ok && c.Val().Kind() == constant.Unknown
	})
}

// decodeTypes reads export data into a package whose imports have their types.
// What the data repeats of those is skipped, so that each object exists once.
func decodeTypes(pkg *packages.Package, data []byte) bool {
	var imports []*types.Package
	for _, path := range slices.Sorted(maps.Keys(pkg.Imports)) {
		imports = append(imports, pkg.Imports[path].Types)
	}
	below := map[string]*types.Package{}
	var add func([]*types.Package)
	add = func(imports []*types.Package) {
		for _, imported := range imports {
			if below[imported.Path()] == nil {
				below[imported.Path()] = imported
				add(imported.Imports())
			}
		}
	}
	add(imports)
	decoded, err := gcexportdata.Read(bytes.NewReader(data), token.NewFileSet(), below, pkg.PkgPath)
	if err != nil {
		return false
	}
	decoded.SetImports(imports)
	pkg.Types = decoded
	return true
}
