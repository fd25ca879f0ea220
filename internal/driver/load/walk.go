package load

import (
	"runtime"
	"sync"

	"golang.org/x/tools/go/packages"
)

// Walk visits the packages at and below the roots on all cores, each after its imports.
func Walk(roots []*packages.Package, visit func(*packages.Package)) {
	walk(roots, func(pkg *packages.Package) map[string]*packages.Package { return pkg.Imports }, visit)
}

// walk is [Walk] with the imports that a function gives. Packages with the same ID are one.
func walk(roots []*packages.Package, imports func(*packages.Package) map[string]*packages.Package, visit func(*packages.Package)) {
	type task struct {
		pkg       *packages.Package
		waiting   int // for so many imports
		importers []*task
	}
	tasks := map[string]*task{}
	var ready []*task
	var add func(*packages.Package) *task
	add = func(pkg *packages.Package) *task {
		if t := tasks[pkg.ID]; t != nil {
			return t
		}
		t := &task{pkg: pkg, waiting: len(imports(pkg))}
		tasks[pkg.ID] = t
		for _, imported := range imports(pkg) {
			below := add(imported)
			below.importers = append(below.importers, t)
		}
		if t.waiting == 0 {
			ready = append(ready, t)
		}
		return t
	}
	for _, root := range roots {
		add(root)
	}

	// A few long-lived goroutines spare each package the growing of a stack for the type checker.
	queue := make(chan *task, len(tasks))
	for _, t := range ready {
		queue <- t
	}
	var mu sync.Mutex
	var left sync.WaitGroup
	left.Add(len(tasks))
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for t := range queue {
				visit(t.pkg)
				mu.Lock()
				for _, importer := range t.importers {
					if importer.waiting--; importer.waiting == 0 {
						queue <- importer
					}
				}
				mu.Unlock()
				left.Done()
			}
		}()
	}
	left.Wait()
	close(queue)
}
