package run

import (
	"go/types"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/suite"
)

// Memoize makes a suite analyze each package once, however many programs share
// it. The rounds of fixing then pay only for the packages that have changed.
func Memoize(s *suite.Suite) {
	seen := map[*analysis.Analyzer]bool{}
	var visit func(*analysis.Analyzer)
	visit = func(a *analysis.Analyzer) {
		if seen[a] {
			return
		}
		seen[a] = true
		a.Run = (&memo{run: a.Run, passes: map[string]*recording{}}).replay
		for _, required := range a.Requires {
			visit(required)
		}
	}
	visit(s.Model)
	visit(s.Judge)
}

// A memo remembers one analyzer's latest pass over each package.
type memo struct {
	run    func(*analysis.Pass) (any, error)
	mu     sync.Mutex
	passes map[string]*recording // by import path
}

type recording struct {
	pkg     *types.Package
	result  any
	err     error
	exports []func(*analysis.Pass)
}

func (m *memo) replay(pass *analysis.Pass) (any, error) {
	m.mu.Lock()
	r := m.passes[pass.Pkg.Path()]
	m.mu.Unlock()
	if r != nil && r.pkg == pass.Pkg {
		for _, export := range r.exports {
			export(pass)
		}
		return r.result, r.err
	}

	r = &recording{pkg: pass.Pkg}
	recorded := *pass
	recorded.ExportPackageFact = func(fact analysis.Fact) {
		r.exports = append(r.exports, func(pass *analysis.Pass) { pass.ExportPackageFact(fact) })
		pass.ExportPackageFact(fact)
	}
	recorded.ExportObjectFact = func(object types.Object, fact analysis.Fact) {
		r.exports = append(r.exports, func(pass *analysis.Pass) { pass.ExportObjectFact(object, fact) })
		pass.ExportObjectFact(object, fact)
	}
	r.result, r.err = m.run(&recorded)
	m.mu.Lock()
	m.passes[pass.Pkg.Path()] = r
	m.mu.Unlock()
	return r.result, r.err
}
