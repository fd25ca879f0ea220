// Package retries is the analyzer that finds retry sites and describes them.
package retries

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/code/ssautil"
	"github.com/retrylint/retrylint/internal/settings/directive"
	"github.com/retrylint/retrylint/internal/sim/study"
	"github.com/retrylint/retrylint/internal/site"
)

// Options are the settings that the model needs. They are asked for on first use, after flags are parsed.
type Options struct {
	Catalog  *catalog.Catalog
	Strict   bool
	Pace     site.Pace
	Failures []catalog.Failure // tried on every site besides the standard ones
}

// New returns the analyzer whose result is a *site.Package. It reads the code
// that src, made by source.New, provides.
func New(src *analysis.Analyzer, options func() Options) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "retrymodel",
		Doc:        "find and describe retry sites",
		Requires:   []*analysis.Analyzer{src},
		ResultType: reflect.TypeFor[*site.Package](),
		FactTypes:  []analysis.Fact{new(ir.Fact)},
		Run: func(pass *analysis.Pass) (any, error) {
			return run(pass, pass.ResultOf[src].(*source.Package), options()), nil
		},
	}
}

func run(pass *analysis.Pass, src *source.Package, options Options) *site.Package {
	result := &site.Package{Strict: options.Strict, Pace: options.Pace, Catalog: options.Catalog}
	version := ""
	if pass.Module != nil {
		version = pass.Module.Version
	}
	if src.Fault != "" && src.Own {
		result.Faults = append(result.Faults, site.Fault{Pos: src.Files[0].Package, Func: "package " + pass.Pkg.Name(), Cause: src.Fault})
	}
	if src.SSA == nil {
		if version != "" {
			pass.ExportPackageFact(ir.VersionOnly(version))
		}
		return result
	}

	f := &finder{pass: pass, src: src, result: result, found: map[retry]*study.Observation{}}
	var program *ir.Program
	if !f.contain(src.Files[0].Package, "package "+pass.Pkg.Name(), func() { program, f.origins = lower(pass, src) }) {
		return result
	}
	f.unit, f.engine = program.Own, study.New(program, options.Catalog, options.Failures)
	f.engine.PosOf = (&locator{pass, program.Own, map[*ir.Instr]token.Pos{}, map[string]string{}}).pos
	f.unedited = uneditedUnit(pass, src)
	f.findAll()
	pass.ExportPackageFact(program.Export(version))
	if !src.Own {
		return &site.Package{Strict: options.Strict, Pace: options.Pace, Catalog: options.Catalog}
	}
	slices.SortStableFunc(result.Sites, func(a, b *site.Site) int { return cmp.Compare(a.Stmt.Pos(), b.Stmt.Pos()) })
	linkCallers(result.Sites)
	slices.SortStableFunc(result.Candidates, func(a, b site.Candidate) int { return cmp.Compare(a.Stmt.Pos(), b.Stmt.Pos()) })
	slices.SortStableFunc(result.SharedKeys, func(a, b site.SharedKey) int { return cmp.Compare(a.Set, b.Set) })
	return result
}

// lower returns the package's code with that of its imports. It reads the facts
// of direct imports only, as no driver but the standalone one has any others.
func lower(pass *analysis.Pass, src *source.Package) (*ir.Program, map[*ir.Func]ir.Origin) {
	var facts []*ir.Fact
	versions := map[*types.Package]string{}
	for _, imported := range pass.Pkg.Imports() {
		if fact := new(ir.Fact); pass.ImportPackageFact(imported, fact) {
			facts, versions[imported] = append(facts, fact), fact.Version()
		}
	}
	unit, origins := ir.Lower(ir.Input{
		Package: src.SSA, Funcs: src.Funcs, Files: src.Files, Info: pass.TypesInfo, Own: src.Own,
		Version: func(pkg *types.Package) string { return versions[pkg] },
	})
	for fn, effect := range directive.Effects(src.Files, pass.TypesInfo) {
		unit.Marks = append(unit.Marks, ir.Mark{Name: ssautil.FuncName(fn), Effect: string(effect)})
	}
	for _, fn := range directive.Handlers(src.Files, pass.TypesInfo) {
		unit.Handlers = append(unit.Handlers, ssautil.FuncName(fn))
	}
	slices.SortFunc(unit.Marks, func(a, b ir.Mark) int { return cmp.Compare(a.Name, b.Name) })
	if src.Own {
		locate(pass, src, unit, origins)
	}
	return ir.NewProgram(unit, facts), origins
}

// locate gives a unit what an importer needs to speak of its code.
func locate(pass *analysis.Pass, src *source.Package, unit *ir.Unit, origins map[*ir.Func]ir.Origin) {
	if unit.Main = pass.Pkg.Name() == "main"; pass.Module != nil {
		unit.Module = pass.Module.Path
	}
	l := unit.Locate(pass.Fset, src.Files, origins)
	for _, ignore := range directive.Ignores(pass.Fset, src.Files) {
		span := ir.Span{From: l.Offset(ignore.From), To: l.Offset(ignore.To)}
		unit.Layout().Ignores = append(unit.Layout().Ignores, ir.Ignore{Rule: ignore.Rule, Span: span})
	}
}

// linkCallers tells each helper which sites of its package call it.
func linkCallers(sites []*site.Site) {
	for _, s := range sites {
		if s.Helper != nil && s.Helper.Stmt != nil {
			s.Helper.Callers = append(s.Helper.Callers, s)
		}
	}
}
