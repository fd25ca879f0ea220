package run

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/suite"
)

// An engine runs the analyzers one package at a time. It takes the place of go/analysis/checker,
// which can take no facts from a cache, and holds every package's SSA form to the end.
type engine struct {
	program   *load.Program
	suite     *suite.Suite
	exporters []*analysis.Analyzer // those that have facts
	facts     *facts
	roots     map[string]bool // the IDs of the packages whose findings are to be worked out

	mu       sync.Mutex
	outcomes map[string]outcome // by package ID
}

// An outcome is how the analysis of a package has ended.
type outcome struct {
	result *Result // nil unless the patterns name the package
	err    error
}

func (e *engine) record(pkg *packages.Package, o outcome) {
	e.mu.Lock()
	defer e.mu.Unlock()
	// The result may have come from the cache, and only the facts be new.
	o.result = cmp.Or(o.result, e.outcomes[pkg.ID].result)
	e.outcomes[pkg.ID] = o
}

// ready reports whether a package compiles, and all its imports have been analyzed.
func (e *engine) ready(pkg *packages.Package) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, imported := range pkg.Imports {
		if o, done := e.outcomes[imported.ID]; !done || o.err != nil {
			return false
		}
	}
	return !pkg.IllTyped
}

func newEngine(program *load.Program, s *suite.Suite) *engine {
	e := &engine{program: program, suite: s, facts: newFacts(), roots: map[string]bool{}, outcomes: map[string]outcome{}}
	var visit func(*analysis.Analyzer)
	visit = func(a *analysis.Analyzer) {
		for _, required := range a.Requires {
			visit(required)
		}
		if len(a.FactTypes) > 0 && !slices.Contains(e.exporters, a) {
			e.exporters = append(e.exporters, a)
		}
	}
	visit(s.Judge)
	return e
}

// results holds what the analyzers have returned for one package.
type results map[*analysis.Analyzer]any

// A job is the analysis of one package.
type job struct {
	*engine
	pkg     *packages.Package
	done    results
	reading *ir.Reading
}

// analyze works out the facts of a package that is ready, and the result of a root.
// The reading is told what that takes of the code of other packages.
func (e *engine) analyze(pkg *packages.Package, reading *ir.Reading) (*Result, error) {
	j := &job{e, pkg, results{}, reading}
	if err := j.runAll(e.exporters); err != nil || !e.roots[pkg.ID] {
		return nil, err
	}
	if err := j.runAll([]*analysis.Analyzer{e.suite.Judge}); err != nil {
		return nil, err
	}
	return e.describe(pkg, j.done), nil
}

func (j *job) runAll(analyzers []*analysis.Analyzer) error {
	for _, a := range analyzers {
		if _, ok := j.done[a]; ok {
			continue
		}
		if err := j.runAll(a.Requires); err != nil {
			return err
		}
		result, err := a.Run(j.pass(a))
		if err != nil {
			return fmt.Errorf("%s failed on %s: %w", a.Name, j.pkg.PkgPath, err)
		}
		j.done[a] = result
	}
	return nil
}

func (j *job) pass(a *analysis.Analyzer) *analysis.Pass {
	e, pkg := j.engine, j.pkg
	pass := &analysis.Pass{
		Analyzer: a, Fset: pkg.Fset, Files: pkg.Syntax, OtherFiles: pkg.OtherFiles, IgnoredFiles: pkg.IgnoredFiles,
		Pkg: pkg.Types, TypesInfo: pkg.TypesInfo, TypesSizes: pkg.TypesSizes, Module: moduleOf(pkg.Module),
		ResultOf: results{},
		ReadFile: e.program.ReadFile,
		Report:   func(analysis.Diagnostic) {}, // findings are the judge's result

		ImportObjectFact:  func(object types.Object, fact analysis.Fact) bool { return e.facts.get(object.Pkg(), object, fact) },
		ImportPackageFact: j.importPackageFact,
		ExportObjectFact:  func(object types.Object, fact analysis.Fact) { e.facts.set(pkg.Types, object, fact) },
		ExportPackageFact: func(fact analysis.Fact) { e.setFact(pkg.Types, nil, fact) },
		AllObjectFacts:    func() []analysis.ObjectFact { return e.facts.allOfObjects(pkg, a) },
		AllPackageFacts:   func() []analysis.PackageFact { return e.facts.allOfPackages(pkg, a) },
	}
	if pass.Module == nil {
		pass.Module = &analysis.Module{}
	}
	if a == e.suite.Judge {
		pass.IgnoredFiles = leftOut(pkg)
	}
	for _, required := range a.Requires {
		pass.ResultOf[required] = j.done[required]
	}
	return pass
}

func (j *job) importPackageFact(of *types.Package, fact analysis.Fact) bool {
	found := j.facts.get(of, nil, fact)
	if code, ok := fact.(*ir.Fact); ok && found && of != j.pkg.Types {
		*code = *j.reading.Watch(code)
	}
	return found
}

func moduleOf(m *packages.Module) *analysis.Module {
	if m == nil {
		return nil
	}
	return &analysis.Module{Path: m.Path, Version: m.Version, Replace: moduleOf(m.Replace), Main: m.Main, Dir: m.Dir, GoVersion: m.GoVersion}
}
