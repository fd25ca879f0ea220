// Package model is the analyzer that finds retry sites and describes them.
package model

import (
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// Options are the settings that the model needs. They are asked for on first use, after flags are parsed.
type Options struct {
	Catalog  *catalog.Catalog
	Strict   bool
	Pace     site.Pace
	Failures []catalog.Failure // tried on every site besides the standard ones
}

// New returns the analyzer whose result is a *site.Package. It reads the code
// that src, made by source.New, provides.
func New(src *analysis.Analyzer, options func() Options) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:       "retrymodel",
		Doc:        "find and describe retry sites",
		Requires:   []*analysis.Analyzer{src},
		ResultType: reflect.TypeFor[*site.Package](),
		Run: func(*analysis.Pass) (any, error) {
			o := options()
			return &site.Package{Strict: o.Strict, Pace: o.Pace, Catalog: o.Catalog}, nil
		},
	}
}
