package run

import (
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/output/finding"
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
	for _, step := range result.Sites[i].Attempt.Chain {
		for _, pkg := range program.Roots {
			member, ok := strings.CutPrefix(step.Symbol, pkg.PkgPath+".")
			if !ok || pkg.PkgPath == f.Package || pkg.IllTyped {
				continue
			}
			if fixes := exportStatuses(program, s, pkg, member[strings.LastIndex(member, ".")+1:]); len(fixes) > 0 {
				f.Fixes = fixes
				return Offer{Finding: f, In: pkg}, true
			}
		}
	}
	return Offer{}, false
}

func exportStatuses(program *load.Program, s *suite.Suite, pkg *packages.Package, name string) []finding.Fix {
	pass := &analysis.Pass{
		Fset: pkg.Fset, Files: pkg.Syntax, Pkg: pkg.Types, TypesInfo: pkg.TypesInfo,
		ReadFile: program.ReadFile, IgnoredFiles: leftOut(pkg),
	}
	return newIndex(program).fixes(pkg, slices.DeleteFunc(s.ExportStatuses(pass, pkg.Dir, name), func(p edit.Proposal) bool {
		return slices.ContainsFunc(p.Edits, func(e analysis.TextEdit) bool {
			file := fileAt(pkg, e.Pos-1) // an edit may be at its end
			return file == nil || ast.IsGenerated(file) || !s.Reports(pkg.Fset, file)
		})
	})...)
}
