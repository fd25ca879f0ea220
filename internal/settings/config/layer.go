package config

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/document"
)

// maxLayers is how many files one configuration may consist of.
const maxLayers = 100

// A layer is one file of a configuration, or golangci-lint's settings.
type layer struct {
	file
	doc *document.Document
	dir string // what its paths are relative to
}

// path returns the file that a layer names.
func (l *layer) path(name string) string {
	if name = filepath.FromSlash(slashes(name)); filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(l.dir, name)
}

// A stack holds layers, each after those that it extends.
type stack struct {
	config *Config
	layers []*layer
	read   []string // the files that were opened
}

// push adds a document, after what it extends. Above are the files that led to it, itself included.
func (s *stack) push(doc *document.Document, dir string, above []string) error {
	l := &layer{doc: doc, dir: dir}
	if err := checkVersion(doc); err != nil {
		return err
	}
	if err := doc.Decode("the configuration", doc.Root, &l.file); err != nil {
		return err
	}
	for _, name := range l.Extends {
		path := l.path(name.Value)
		switch identity := identify(path); {
		case strings.Contains(name.Value, "://"):
			return doc.Errorf(name, "extends takes the path of a file, since retrylint downloads nothing; check that file out first")
		case slices.Contains(above, identity):
			return doc.Errorf(name, "extends goes in a circle, back to %s", path)
		case len(s.read) >= maxLayers:
			return doc.Errorf(name, "extends leads to more than %d files", maxLayers)
		case !slices.Contains(s.read, identity):
			s.read = append(s.read, identity)
			text, err := document.Read(path, document.MaxSize)
			if err != nil {
				return doc.Errorf(name, "cannot read the file that this one extends: %v", err)
			}
			if err := s.pushText(path, text, above); err != nil {
				return err
			}
		}
	}
	s.layers = append(s.layers, l)
	return nil
}

func (s *stack) pushText(path string, text []byte, above []string) error {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return err
	}
	s.config.absorb(text)
	s.config.Dirs = append(s.config.Dirs, dir)
	doc, err := document.ParseYAML(path, text)
	if err != nil {
		return err
	}
	return s.push(doc, dir, append(slices.Clip(above), identify(path)))
}

// identify returns the same for every path to a file.
func identify(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	path, _ = filepath.Abs(path)
	return path
}

func (s *stack) pushSource(source Source) error {
	if source.File != "" {
		text, err := document.Read(source.File, document.MaxSize)
		if err != nil {
			return err
		}
		return s.pushText(source.File, text, nil)
	}
	doc, err := document.Foreign(inlineName, source.Inline)
	if err != nil {
		return err
	}
	if len(source.Inline) == 0 {
		return s.push(doc, "", nil)
	}
	dir, file := golangciFile()
	// The file serves for the lines in messages only. It may be TOML, or not the one that golangci-lint was given.
	if text, err := document.Read(file, document.MaxSize); err == nil {
		if written, err := document.ParseYAML(file, text); err == nil {
			doc.Trace(written, strings.Split(inlineKey, ".")...)
		}
	}
	text, err := yaml.Marshal(source.Inline)
	if err != nil {
		return err
	}
	s.config.absorb(text)
	s.config.Dirs = append(s.config.Dirs, dir)
	return s.push(doc, dir, nil)
}

// overlay returns the entries of two layers. The catalog takes the first entry that fits.
func overlay(under, over catalog.File) catalog.File {
	over.Libraries = slices.Concat(over.Libraries, under.Libraries)
	words, more := reflect.ValueOf(&over.Words).Elem(), reflect.ValueOf(under.Words)
	for i := range words.NumField() {
		if list := words.Field(i); list.Kind() == reflect.Slice && list.CanSet() {
			list.Set(reflect.AppendSlice(list, more.Field(i)))
		}
	}
	return over
}
