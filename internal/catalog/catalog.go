package catalog

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/mod/semver"
)

//go:embed data/*.yml
var data embed.FS

// A File is the content of one data file, or of a configuration's catalog section.
type File struct {
	Libraries []*Library `yaml:"libraries"`
	Words     Words      `yaml:"words"`
}

// A Catalog answers questions about symbols and names. It is safe for concurrent use.
type Catalog struct {
	load      func() File
	byPackage sync.Map // import path → []*Library
}

// New returns the embedded catalog with a user's entries, which take precedence.
// The data is parsed on first use, so that packages that need none pay nothing.
func New(extra File) *Catalog {
	return &Catalog{load: sync.OnceValue(func() File {
		builtIn := embedded()
		return File{
			Libraries: slices.Concat(extra.Libraries, builtIn.Libraries),
			Words:     builtIn.Words.with(extra.Words),
		}
	})}
}

var embedded = sync.OnceValue(func() (all File) {
	names, _ := fs.Glob(data, "data/*.yml")
	for _, name := range names {
		text, _ := data.ReadFile(name)
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		var file File
		if err := decoder.Decode(&file); err != nil {
			panic(fmt.Sprintf("embedded catalog %s: %v", name, err))
		}
		all.Libraries = append(all.Libraries, file.Libraries...)
		all.Words = all.Words.with(file.Words)
	}
	return all
})

// Libraries returns every entry, the user's first.
func (c *Catalog) Libraries() []*Library { return c.load().Libraries }

// Words returns the word lists.
func (c *Catalog) Words() Words { return c.load().Words }

// Package returns the entries that describe a package at a version of its module, which may be empty.
func (c *Catalog) Package(importPath, version string) []*Library {
	key := importPath + "@" + version
	if cached, ok := c.byPackage.Load(key); ok {
		return cached.([]*Library)
	}
	var found []*Library
	for _, lib := range c.Libraries() {
		if lib.Covers(importPath) && lib.Versions.hold(version) {
			found = append(found, lib)
		}
	}
	c.byPackage.Store(key, found)
	return found
}

// Covers reports whether the entry describes the package.
func (l *Library) Covers(importPath string) bool {
	return slices.ContainsFunc(l.Packages, func(pattern string) bool {
		candidate := importPath
		if root, tree := strings.CutSuffix(pattern, "/..."); tree {
			elements := strings.Split(importPath, "/")
			pattern, candidate = root, strings.Join(elements[:min(len(elements), strings.Count(root, "/")+1)], "/")
		}
		ok, _ := path.Match(pattern, candidate)
		return ok
	})
}

// AnyVersion asks [Catalog.Package] for the entries of all versions.
const AnyVersion = "*"

func (v Versions) hold(version string) bool {
	if !semver.IsValid(version) {
		return v.Before == "" || version == AnyVersion
	}
	return (v.From == "" || semver.Compare(version, v.From) >= 0) && (v.Before == "" || semver.Compare(version, v.Before) < 0)
}

// Match reports whether one of an entry's patterns matches a name such as "Client.Do".
func Match(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		ok, _ := path.Match(strings.ReplaceAll(pattern, ".", "/"), strings.ReplaceAll(name, ".", "/"))
		return ok
	})
}
