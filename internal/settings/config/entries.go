package config

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// entries returns the team's catalog: the short forms written out, and then the full entries.
func (f *file) entries(doc *document.Document) (catalog.File, error) {
	if err := f.checkShortForms(doc); err != nil {
		return catalog.File{}, err
	}
	if err := f.Catalog.Validate(); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		place, cause, _ := strings.Cut("catalog."+first, ": ")
		return catalog.File{}, doc.Errorf(locate(doc.Root, place, cause), "%s: %s", place, cause)
	}
	short := shortForms{byPackage: map[string]*catalog.Library{}}
	for _, w := range f.Writes {
		short.addCall(w.Func, catalog.Call{Effect: catalog.Write, Harm: w.Harm, Key: catalog.KeySlot{Arg: w.KeyArg, Field: w.KeyField}})
	}
	for _, name := range f.Idempotent {
		short.addCall(name, catalog.Call{Effect: catalog.Idempotent})
	}
	short.addErrors(f.Errors.Transient, catalog.Error{Class: catalog.Transient})
	short.addErrors(f.Errors.Ambiguous, catalog.Error{Class: catalog.Transient, Ambiguous: true})
	short.addErrors(f.Errors.Permanent, catalog.Error{Class: catalog.Permanent})
	short.addErrors(f.Errors.Business, catalog.Error{Class: catalog.Business})
	short.addErrors(f.Errors.Contention, catalog.Error{Class: catalog.Contended})
	for _, h := range f.Helpers {
		short.addHelper(h)
	}
	for _, name := range f.Handlers {
		short.addHandler(name)
	}
	return catalog.File{Libraries: append(short.libraries, f.Catalog.Libraries...), Words: f.Catalog.Words}, nil
}

func (f *file) checkShortForms(doc *document.Document) error {
	writes := map[symbol.Symbol]bool{}
	for i, w := range f.Writes {
		switch writes[w.Func] = true; {
		case w.Func == "":
			return doc.Errorf(&f.Writes[i], "a write needs func")
		case w.KeyArg > 0 && w.KeyField != "":
			return doc.Errorf(&f.Writes[i], "a write has one key: give keyArg or keyField, not both")
		}
	}
	for i, name := range f.Idempotent {
		if writes[name] {
			return doc.Errorf(&f.Idempotent[i], "%s is under both writes and idempotent", name)
		}
	}
	for i, h := range f.Helpers {
		switch {
		case h.Func == "" || h.Op == 0:
			return doc.Errorf(&f.Helpers[i], "a helper needs func, and op: the argument that is the operation, counted from 1")
		case h.Attempts > 0 && h.AttemptsArg > 0:
			return doc.Errorf(&f.Helpers[i], "give attempts or attemptsArg, not both")
		case h.RetriesAll && h.RetryIfArg > 0:
			return doc.Errorf(&f.Helpers[i], "give retriesAll or retryIfArg, not both")
		}
	}
	return nil
}

// shortForms gathers catalog entries, one library for each package.
type shortForms struct {
	libraries []*catalog.Library
	byPackage map[string]*catalog.Library
}

func (s *shortForms) library(importPath string) *catalog.Library {
	if s.byPackage[importPath] == nil {
		s.byPackage[importPath] = &catalog.Library{Name: importPath, Packages: []string{importPath}}
		s.libraries = append(s.libraries, s.byPackage[importPath])
	}
	return s.byPackage[importPath]
}

func (s *shortForms) addCall(name symbol.Symbol, call catalog.Call) {
	for _, reading := range name.Readings() {
		lib := s.library(reading.Package)
		call.Names = []string{reading.Name}
		lib.Calls = append(lib.Calls, call)
	}
}

func (s *shortForms) addErrors(names []symbol.Symbol, entry catalog.Error) {
	for _, name := range names {
		for _, reading := range name.Readings() {
			lib := s.library(reading.Package)
			entry.Names = []string{reading.Name}
			lib.Errors = append(lib.Errors, entry)
		}
	}
}

func (s *shortForms) addHandler(name symbol.Symbol) {
	for _, reading := range name.Readings() {
		lib := s.library(reading.Package)
		if lib.Queue == nil {
			lib.Queue = new(*catalog.OwnQueue.Queue)
		}
		lib.Queue.Handlers = append(lib.Queue.Handlers, reading.Name)
	}
}

// addHelper leaves unknown all that the entry does not say, since unknown never yields a finding.
func (s *shortForms) addHelper(h helper) {
	sets := catalog.Settings{catalog.Attempts: "?", catalog.DelayFunc: "?"}
	switch {
	case h.Attempts > 0:
		sets[catalog.Attempts] = strconv.Itoa(h.Attempts)
	case h.AttemptsArg > 0:
		sets[catalog.Attempts] = "$" + strconv.Itoa(h.AttemptsArg)
	}
	switch {
	case h.RetryIfArg > 0:
		sets[catalog.RetryIf] = "$" + strconv.Itoa(h.RetryIfArg)
	case !h.RetriesAll:
		sets[catalog.RetryIf] = "?"
	}
	for _, reading := range h.Func.Readings() {
		lib := s.library(reading.Package)
		if lib.Retry == nil {
			lib.Retry = &catalog.Retry{}
		}
		option := catalog.Option{Names: []string{reading.Name}, Sets: sets, Zero: catalog.Default, Negative: catalog.Default}
		lib.Retry.Runners = append(lib.Retry.Runners, catalog.Runner{Option: option, Protocol: catalog.AnyError, Op: h.Op})
	}
}

// locate returns the node that is nearest to a place such as "catalog.libraries[0].calls[2].effect",
// or the value below it with which the cause begins.
func locate(node *yaml.Node, place, cause string) *yaml.Node {
	for step := range strings.FieldsFuncSeq(place, func(r rune) bool { return strings.ContainsRune(".[]", r) }) {
		if i, err := strconv.Atoi(step); err == nil && node.Kind == yaml.SequenceNode && i < len(node.Content) {
			node = node.Content[i]
			continue
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if len(pair) == 2 && pair[0].Value == step {
				node = pair[1]
			}
		}
	}
	for queue := []*yaml.Node{node}; len(queue) > 0; queue = append(queue[1:], queue[0].Content...) {
		if queue[0].Kind == yaml.ScalarNode && strings.HasPrefix(cause, strconv.Quote(queue[0].Value)) {
			return queue[0]
		}
	}
	return node
}
