package config

import (
	"maps"
	"slices"

	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// A Name is a piece of Go code that a configuration points at.
type Name struct {
	symbol.Symbol
	Unmatched error // what to say, with the file and line, if there is no such code
}

// names returns those of the short forms and the dead letters. The catalog's are patterns, which need not match.
func (f *file) names(doc *document.Document) (names []Name) {
	add := func(name *symbol.Symbol) {
		names = append(names, Name{*name, doc.Errorf(name, "%s matches nothing, so its entry has no effect", *name)})
	}
	for i := range f.Writes {
		add(&f.Writes[i].Func)
	}
	for i := range f.Helpers {
		add(&f.Helpers[i].Func)
	}
	lists := [][]symbol.Symbol{f.Idempotent, f.Handlers, f.Errors.Transient, f.Errors.Ambiguous, f.Errors.Permanent, f.Errors.Business, f.Errors.Contention}
	for _, letter := range slices.Sorted(maps.Keys(f.DeadLetters)) {
		lists = append(lists, f.DeadLetters[letter])
	}
	for _, list := range lists {
		for i := range list {
			add(&list[i])
		}
	}
	return names
}
