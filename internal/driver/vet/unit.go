package vet

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/retrylint/retrylint/internal/suite"
)

// factsFile is where the facts of a run that is not to be cached lie, in the directory that stands for their file.
const factsFile = "facts"

// prepare checks the settings for the package that the go command describes in the named file, and amends that description.
// It reports whether the go command wants the facts alone.
func prepare(name string, s *suite.Suite, settings *suite.Settings, warnings *warner) (factsOnly bool, err error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return false, err
	}
	var unit unitchecker.Config
	if err := json.Unmarshal(text, &unit); err != nil {
		return false, fmt.Errorf("%s: %w", name, err)
	}
	ambiguousKey := unit.Module == nil
	describeModule(&unit)
	if err := checkSettings(&unit, s, settings); err != nil {
		return false, err
	}
	if err := guardCache(&unit, settings, ambiguousKey); err != nil {
		return false, err
	}
	warnings.attach(&unit)
	if unit.VetxOnly && !isOwn(&unit) {
		if err := abridge(&unit, filepath.Dir(name)); err != nil {
			return false, err
		}
	}
	if text, err = json.Marshal(unit); err != nil {
		return false, err
	}
	return unit.VetxOnly, os.WriteFile(name, text, 0o666)
}

// guardCache keeps a run out of the cache where that would mislead.
//
// The go command caches a run if it can read the facts that the run writes. Given
// a directory in their place, it caches nothing, and still hands its name to importers.
func guardCache(unit *unitchecker.Config, settings *suite.Settings, ambiguousKey bool) error {
	// Of a file that a flag names, the cache's key holds only the name.
	uncached := isOwn(unit) && (settings.Config != "" || settings.Policy != "" || ambiguousKey && hidesFindings(unit))
	for path, facts := range unit.PackageVetx {
		if info, err := os.Stat(facts); err == nil && info.IsDir() {
			// The key of this run lacks the hash of those facts.
			unit.PackageVetx[path], uncached = filepath.Join(facts, factsFile), true
		}
	}
	if !uncached || unit.VetxOutput == "" {
		return nil
	}
	if unit.VetxOnly {
		unit.Stdout = "" // an empty one would replace the cached findings of the same package
	}
	dir := unit.VetxOutput
	unit.VetxOutput = filepath.Join(dir, factsFile)
	return os.Mkdir(dir, 0o777)
}

func checkSettings(unit *unitchecker.Config, s *suite.Suite, settings *suite.Settings) error {
	if !isOwn(unit) {
		// A mistake is then told of once for each of the user's packages, and not for each dependency.
		settings.Config, settings.Policy = "", ""
		return nil
	}
	for _, path := range []string{settings.Config, settings.Policy} {
		if path != "" && !filepath.IsAbs(path) {
			return fmt.Errorf("go vet runs retrylint in each package's directory, so %s must be an absolute path", path)
		}
	}
	return s.Check(unit.Dir)
}

// hidesFindings reports whether caching this run would hide the package's
// findings from a later one. Before Go 1.27, which is also the first to fill in
// Module, the key does not say whether a package was asked for or only
// imported, unless its own test files make the two differ.
func hidesFindings(unit *unitchecker.Config) bool {
	if !unit.VetxOnly || len(unit.GoFiles) == 0 {
		return false
	}
	entries, _ := os.ReadDir(unit.Dir) // in doubt, nothing is cached
	name := packageName(unit.GoFiles[0])
	return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		file := filepath.Join(unit.Dir, entry.Name())
		return strings.HasSuffix(file, "_test.go") && !strings.ContainsAny(entry.Name()[:1], "._") &&
			!slices.Contains(unit.IgnoredFiles, file) && !slices.Contains(unit.GoFiles, file) && packageName(file) == name
	})
}

func packageName(file string) string {
	tree, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.PackageClauseOnly)
	if err != nil {
		return ""
	}
	return tree.Name.Name
}
