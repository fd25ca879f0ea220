package verify

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/conflict"
	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// batches divides fixes into groups whose members can be made together, and judged apart.
func (c *checker) batches(candidates []*Candidate) [][]*Candidate {
	var batches [][]*Candidate
	var sets []*conflict.Set
next:
	for _, fix := range candidates {
		for i, batch := range batches {
			entangled := func(other *Candidate) bool { return c.disturbs(fix, other) || c.disturbs(other, fix) }
			if !slices.ContainsFunc(batch, entangled) && sets[i].Add(c.unique(fix, batch)) {
				batches[i] = append(batch, fix)
				continue next
			}
		}
		batches, sets = append(batches, []*Candidate{fix}), append(sets, conflict.NewSet(c.pass.Files))
		sets[len(sets)-1].Add(c.unique(fix, nil))
	}
	return batches
}

// unique returns a fix without the helpers that the earlier ones of its batch add, in whatever file.
func (c *checker) unique(fix *Candidate, earlier []*Candidate) analysis.SuggestedFix {
	edits := slices.DeleteFunc(slices.Clone(fix.Edits), func(e analysis.TextEdit) bool {
		return c.addsHelper(e) && slices.ContainsFunc(earlier, func(other *Candidate) bool {
			return slices.ContainsFunc(other.Edits, func(theirs analysis.TextEdit) bool {
				return bytes.Equal(theirs.NewText, e.NewText) && c.addsHelper(theirs)
			})
		})
	})
	return analysis.SuggestedFix{TextEdits: edits}
}

func (c *checker) addsHelper(e analysis.TextEdit) bool {
	file := c.pass.Fset.File(e.Pos)
	return file.Offset(e.Pos) == file.Size()
}

// disturbs reports whether one fix may change what becomes of another's finding.
func (c *checker) disturbs(fix, other *Candidate) bool {
	home := c.decls.at(other.For.Pos)
	if c.decls.at(fix.For.Pos) == home {
		return true
	}
	return slices.ContainsFunc(fix.Edits, func(e analysis.TextEdit) bool {
		shared := func(theirs analysis.TextEdit) bool { return edit.Same(e, theirs) }
		return c.decls.reach(home)[c.decls.at(e.Pos)] && !slices.ContainsFunc(other.Edits, shared)
	})
}

// affects reports whether edits lie in a declaration, or in one that it depends on.
func (c *checker) affects(edits []analysis.TextEdit, decl ast.Decl) bool {
	return slices.ContainsFunc(edits, func(e analysis.TextEdit) bool { return c.decls.reach(decl)[c.decls.at(e.Pos)] })
}

// concerned returns the declarations whose findings a batch can change: those that it edits or is about, and those
// whose studies have run one of them.
func (c *checker) concerned(batch []*Candidate) map[ast.Decl]bool {
	edited, setsUpClient := map[ast.Decl]bool{}, false
	for _, fix := range batch {
		edited[c.decls.at(fix.For.Pos)] = true
		for _, e := range fix.Edits {
			edited[c.decls.at(e.Pos)] = true
		}
		setsUpClient = setsUpClient || fix.Site != nil && isWired(fix.Site)
	}
	concerned := maps.Clone(edited)
	concerned[nil] = true // it stands for the helpers that the fixes add
	for fn, entered := range c.before.Entered {
		if slices.ContainsFunc(entered, func(pos token.Pos) bool { return edited[c.decls.at(pos)] }) {
			concerned[c.decls.at(fn)] = true
		}
	}
	for _, s := range c.before.Sites {
		// A constructor or a package variable is run once, for whichever study needs it first.
		decl := c.decls.at(s.Stmt.Pos())
		if setsUpClient && isWired(s) || slices.ContainsFunc(batch, func(fix *Candidate) bool { return c.affectsVariable(fix.Edits, decl) }) {
			concerned[decl] = true
		}
	}
	return concerned
}

// withHelpers adds to some declarations the helpers of their sites, against which those are judged.
// A helper's own findings may depend on callers that are left out, and are not to be compared.
func (c *checker) withHelpers(decls map[ast.Decl]bool) map[ast.Decl]bool {
	all := maps.Clone(decls)
	for _, s := range c.before.Sites {
		for ; all[c.decls.at(s.Stmt.Pos())] && s.Helper != nil && s.Helper.Stmt != nil; s = s.Helper {
			all[c.decls.at(s.Helper.Stmt.Pos())] = true
		}
	}
	return all
}

func isWired(s *site.Site) bool { return len(s.Wiring) > 0 || s.Form == site.Client }

// affectsVariable reports whether edits lie in a variable, a constant or a type that a declaration depends on.
func (c *checker) affectsVariable(edits []analysis.TextEdit, decl ast.Decl) bool {
	return slices.ContainsFunc(edits, func(e analysis.TextEdit) bool {
		edited, ok := c.decls.at(e.Pos).(*ast.GenDecl)
		return ok && c.decls.reach(decl)[edited]
	})
}

// declarations knows which top-level declarations of a package refer to which.
type declarations struct {
	info    *types.Info
	pkg     *types.Package
	all     []ast.Decl            // by position
	methods map[string][]ast.Decl // by name
	uses    map[ast.Decl][]ast.Decl
	reached map[ast.Decl]map[ast.Decl]bool
}

func newDeclarations(pass *analysis.Pass) *declarations {
	d := &declarations{
		info: pass.TypesInfo, pkg: pass.Pkg, methods: map[string][]ast.Decl{},
		uses: map[ast.Decl][]ast.Decl{}, reached: map[ast.Decl]map[ast.Decl]bool{},
	}
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv != nil {
				d.methods[fn.Name.Name] = append(d.methods[fn.Name.Name], fn)
			}
			if gen, ok := decl.(*ast.GenDecl); !ok || gen.Tok != token.IMPORT {
				d.all = append(d.all, decl)
			}
		}
	}
	slices.SortFunc(d.all, func(a, b ast.Decl) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return d
}

// at returns the declaration that holds a position. It is nil between declarations, and among the imports.
func (d *declarations) at(pos token.Pos) ast.Decl {
	i, _ := slices.BinarySearchFunc(d.all, pos+1, func(decl ast.Decl, pos token.Pos) int { return cmp.Compare(decl.Pos(), pos) })
	if i > 0 && pos < d.all[i-1].End() {
		return d.all[i-1]
	}
	return nil
}

// reach returns a declaration with those that it refers to, at any depth.
func (d *declarations) reach(root ast.Decl) map[ast.Decl]bool {
	if d.reached[root] == nil && root != nil {
		seen := map[ast.Decl]bool{}
		for queue := []ast.Decl{root}; len(queue) > 0; queue = queue[1:] {
			if decl := queue[0]; decl != nil && !seen[decl] {
				seen[decl] = true
				queue = append(queue, d.usedBy(decl)...)
			}
		}
		d.reached[root] = seen
	}
	return d.reached[root]
}

// usedBy returns what a declaration names. An interface's method stands for every method of its name.
func (d *declarations) usedBy(decl ast.Decl) []ast.Decl {
	used, known := d.uses[decl]
	if known {
		return used
	}
	for n := range ast.Preorder(decl) {
		id, _ := n.(*ast.Ident)
		obj := d.info.Uses[id]
		if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
			used = append(used, d.methods[fn.Name()]...)
		} else if obj != nil && obj.Pkg() == d.pkg && !edit.Holds(decl, obj.Pos()) {
			used = append(used, d.at(obj.Pos()))
		}
	}
	d.uses[decl] = used
	return used
}
