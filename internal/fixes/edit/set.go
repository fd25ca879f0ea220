package edit

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// A Set is one suggested fix that may span several declarations of a package.
type Set struct {
	pass  *analysis.Pass
	fixes []*Fix
}

// Set returns the set that the fix is part of. The first fix of a set is that of the declaration with the finding.
func (f *Fix) Set() *Set {
	if f.set == nil {
		f.set = &Set{f.Pass, []*Fix{f}}
	}
	return f.set
}

// At returns the fix of the declaration that holds pos. It returns nil if that
// lies in generated code, or in another file that only some builds have.
func (s *Set) At(pos token.Pos) *Fix {
	if i := slices.IndexFunc(s.fixes, func(f *Fix) bool { return Holds(f.Decl, pos) }); i >= 0 {
		return s.fixes[i]
	}
	f := New(s.pass, pos)
	if f == nil || f.File != s.fixes[0].File && (ast.IsGenerated(f.File) || !InEveryBuild(s.pass, f.File)) {
		return nil
	}
	f.set, s.fixes = s, append(s.fixes, f)
	return f
}

// Declaration returns the fix of a function of the package, and its syntax. Both are nil if it cannot be edited.
func (s *Set) Declaration(fn *types.Func) (*Fix, *ast.FuncDecl) {
	if fn == nil || fn.Pkg() != s.pass.Pkg {
		return nil, nil
	}
	if f := s.At(fn.Pos()); f != nil {
		if decl, ok := f.Decl.(*ast.FuncDecl); ok && decl.Name.Pos() == fn.Pos() && decl.Body != nil {
			return f, decl
		}
	}
	return nil, nil
}

// Done is [Fix.Done] for the whole set, which stands or falls as one.
func (s *Set) Done(title string) []Proposal {
	p := Proposal{Title: title, Aim: s.fixes[0].Aim}
	var files []*Fix
	declared := map[string]string{}
	for _, f := range s.fixes {
		if f.declareHelpers(declared); f.abandoned {
			return nil
		}
		p.Unsafe = cmp.Or(p.Unsafe, f.unsafe)
		if i := slices.IndexFunc(files, func(other *Fix) bool { return other.File == f.File }); i >= 0 {
			files[i].absorb(f)
		} else {
			files = append(files, f)
		}
	}
	for _, f := range files {
		if len(f.edits) == 0 {
			continue
		}
		edits := f.finish()
		if edits == nil {
			return nil
		}
		p.Edits = append(p.Edits, edits...)
	}
	if len(p.Edits) == 0 {
		return nil
	}
	return []Proposal{p}
}

// absorb takes over another fix of the same file, so that the imports are settled once for both.
func (f *Fix) absorb(other *Fix) {
	f.edits = append(f.edits, other.edits...)
	for name, importPath := range other.imports {
		if mine, ok := f.imports[name]; ok && mine != importPath {
			f.Abandon()
		}
		f.imports[name] = importPath
	}
}
