package run

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/output/finding"
	"github.com/retrylint/retrylint/internal/site"
	"github.com/retrylint/retrylint/internal/suite"
)

// Upstream returns the edit of another root after which a finding of the result may have a fix: the
// package that its retry calls keeps an HTTP status, where it now turns that into text. No analyzer
// can offer it, as a pass edits only its own package. It changes no behavior by itself.
func Upstream(program *load.Program, s *suite.Suite, result *Result, f finding.Finding) (Offer, bool) {
	i := slices.IndexFunc(result.Sites, func(s Site) bool { return s.Span.Start == f.Start })
	if i < 0 || f.Rule != "blindretry" {
		return Offer{}, false
	}
	for _, pkg := range program.Roots {
		if pkg.PkgPath == f.Package || pkg.IllTyped {
			continue
		}
		if f.Fixes = exportStatuses(program, s, pkg, result.Sites[i].Site); len(f.Fixes) > 0 {
			return Offer{Finding: f, In: pkg}, true
		}
	}
	return Offer{}, false
}

func exportStatuses(program *load.Program, s *suite.Suite, pkg *packages.Package, of *site.Site) []finding.Fix {
	pass := &analysis.Pass{
		Fset: pkg.Fset, Files: pkg.Syntax, Pkg: pkg.Types, TypesInfo: pkg.TypesInfo,
		ReadFile: program.ReadFile, IgnoredFiles: leftOut(pkg),
	}
	proposals := suite.ExportStatuses(pass, of)
	if len(proposals) == 0 {
		return nil
	}
	return newIndex(program).fixes(pkg, slices.DeleteFunc(proposals, func(p edit.Proposal) bool {
		return slices.ContainsFunc(p.Edits, func(e analysis.TextEdit) bool {
			file := fileAt(pkg, e.Pos-1) // an edit may be at its end
			return file == nil || ast.IsGenerated(file) || !s.Reports(pkg.Fset, file)
		})
	})...)
}
