package suite

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/retrylint/retrylint/internal/settings/config"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// A View is what a driver knows of the packages that configured names may point into.
type View struct {
	Packages map[string]string            // their names, by import path
	Declares func(path, name string) bool // asked only of those packages
	Absent   func(path string) bool       // there is certainly no such package
}

// Unmatched words a warning for each name that the view shows to be wrong.
// One in a package that the run does not reach may well be right.
func (v View) Unmatched(names []config.Name) (warnings []string) {
	seen := func(r symbol.Reading) bool { return v.Packages[r.Package] != "" }
	for _, name := range names {
		readings := name.Readings()
		if slices.ContainsFunc(readings, func(r symbol.Reading) bool { return seen(r) && v.Declares(r.Package, r.Name) }) {
			continue
		}
		possible := slices.ContainsFunc(readings, func(r symbol.Reading) bool { return !v.Absent(r.Package) })
		if meant := v.meant(readings); meant != "" {
			warnings = append(warnings, fmt.Sprintf("%v; did you mean %s?", name.Unmatched, meant))
		} else if !possible || slices.ContainsFunc(readings, seen) {
			warnings = append(warnings, name.Unmatched.Error())
		}
	}
	return warnings
}

// meant returns the symbol of the same name in a package whose path is cut short or mistyped in a reading, or "".
func (v View) meant(readings []symbol.Reading) (meant string) {
	for _, r := range readings {
		for path, name := range v.Packages {
			short := r.Package == name || strings.HasSuffix(path, "/"+r.Package)
			candidate := path + "." + r.Name
			if (short || isSlip(r.Package, path)) && (meant == "" || candidate < meant) && v.Declares(path, r.Name) {
				meant = candidate
			}
		}
	}
	return meant
}

// isSlip reports whether a path differs from another by case or by one letter. Digits tell versions and siblings apart.
func isSlip(typed, path string) bool {
	if max(len(typed)-len(path), len(path)-len(typed)) > 1 {
		return false
	}
	letters := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsDigit), "") }
	return letters(typed) != letters(path) && levenshtein.ComputeDistance(strings.ToLower(typed), strings.ToLower(path)) <= 1
}
