package suite

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/source"
)

// A history holds the passes that the analyzers have had over one package, in an order that
// suits their dependencies. Only its own pass shows an analyzer the facts of the package's imports.
type history struct {
	mu     sync.Mutex
	stages []stage
}

type stage struct {
	analyzer *analysis.Analyzer
	run      func(*analysis.Pass) (any, error)
	pass     analysis.Pass
}

// recordHistory returns the analyzer whose result is the *history of the given ones.
func recordHistory(analyzers ...*analysis.Analyzer) *analysis.Analyzer {
	recorder := &analysis.Analyzer{
		Name:       "retryhistory",
		Doc:        "keep what it takes to analyze a package again, with its fixes made",
		ResultType: reflect.TypeFor[*history](),
		Run:        func(*analysis.Pass) (any, error) { return &history{}, nil },
	}
	for _, a := range analyzers {
		run := a.Run
		a.Requires = append(slices.Clip(a.Requires), recorder)
		a.Run = func(pass *analysis.Pass) (any, error) {
			h := pass.ResultOf[recorder].(*history)
			h.mu.Lock()
			h.stages = append(h.stages, stage{a, run, *pass})
			h.mu.Unlock()
			return run(pass)
		}
	}
	return recorder
}

// replay runs the analyzers on an edited version of their package, and leaves their results in its pass.
func (h *history) replay(edited *analysis.Pass, focus func(token.Pos) bool) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	edited.ResultOf = map[*analysis.Analyzer]any{}
	for _, stage := range h.stages {
		if edited.ResultOf[stage.analyzer], err = stage.run(stage.over(edited)); err != nil {
			return err
		}
		if read, ok := edited.ResultOf[stage.analyzer].(*source.Package); ok {
			read.Focus = focus
		}
	}
	return nil
}

// over returns the stage's pass over other code. The facts that it exports never reach the driver,
// and the package's own fact is that of the unedited code.
func (s stage) over(edited *analysis.Pass) *analysis.Pass {
	type subject struct {
		obj  types.Object
		kind reflect.Type
	}
	exported := map[subject]analysis.Fact{}
	pass := s.pass
	pass.Files, pass.Pkg, pass.TypesInfo = edited.Files, edited.Pkg, edited.TypesInfo
	pass.ResultOf, pass.ReadFile = edited.ResultOf, edited.ReadFile
	pass.ExportPackageFact = func(analysis.Fact) {}
	pass.ImportPackageFact = func(pkg *types.Package, fact analysis.Fact) bool {
		if pkg == edited.Pkg {
			pkg = s.pass.Pkg
		}
		return s.pass.ImportPackageFact(pkg, fact)
	}
	pass.ExportObjectFact = func(obj types.Object, fact analysis.Fact) { exported[subject{obj, reflect.TypeOf(fact)}] = fact }
	pass.ImportObjectFact = func(obj types.Object, fact analysis.Fact) bool {
		if own, ok := exported[subject{obj, reflect.TypeOf(fact)}]; ok {
			reflect.ValueOf(fact).Elem().Set(reflect.ValueOf(own).Elem())
			return true
		}
		return obj.Pkg() != edited.Pkg && s.pass.ImportObjectFact(obj, fact)
	}
	return &pass
}
