package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/retrylint/retrylint/internal/site"
)

// Identify fills in what tells a finding from others while lines move: its declaration, its operation and its code.
// The finding is at a position of a file with the given text, in a package with the given sites.
//
// Users' baselines hold the digest, so what goes into it must never change.
func (f *Finding) Identify(file *ast.File, text []byte, pos token.Pos, sites []*site.Site) {
	for name, node := range Declarations(file) {
		if node.Pos() <= pos && pos < node.End() {
			f.Func = name
		}
	}
	path, _ := astutil.PathEnclosingInterval(file, pos, pos)
	code := innermost[ast.Stmt, ast.Decl](path)
	if i := slices.IndexFunc(sites, func(s *site.Site) bool { return s.Stmt.Pos() == pos }); i >= 0 {
		s := sites[i]
		f.Operation, f.Writes = operation(f.Rule, s)
		if code = s.Stmt; s.Form == site.Goto || s.Form == site.Recursion {
			code = innermost[*ast.FuncLit, *ast.FuncDecl](path)
		}
	}
	if code != nil {
		f.Code = Tokens(text[code.Pos()-file.FileStart : code.End()-file.FileStart])
		sum := sha256.Sum256([]byte(f.Code))
		f.Digest = hex.EncodeToString(sum[:4])
	}
}

// IdentifyImported is [Finding.Identify] for a site that an importer of its package has described, without its syntax.
func (f *Finding) IdentifyImported(s *site.Site) {
	f.Imported, f.Package, f.Dir, f.Func = true, s.Imported, filepath.Dir(f.Start.Filename), s.Func
	f.Operation, f.Writes = operation(f.Rule, s)
	f.Code = s.Attempt.Name
	sum := sha256.Sum256([]byte(f.Code))
	f.Digest = hex.EncodeToString(sum[:4])
}

// innermost returns the first node of a path that is of either type, or nil.
func innermost[A, B ast.Node](path []ast.Node) ast.Node {
	for _, node := range path {
		switch node.(type) {
		case A, B:
			return node
		}
	}
	return nil
}

// operation names what a finding is about. For a rule about keys those are the
// writes, so that one more write in the same site is another finding.
func operation(rule string, s *site.Site) (name string, writes []string) {
	state := map[string]site.KeyState{"unkeyedwrite": site.NoKey, "freshkey": site.FreshKey}[rule]
	var names []string
	for _, write := range s.Writes {
		if state != "" && write.Key.State == state && len(write.Chain) > 0 {
			names = append(names, write.Chain[0].Name)
			if write.Repeated != "" && (state == site.FreshKey || !write.Uncertain) {
				writes = append(writes, write.What)
			}
		}
	}
	slices.Sort(names)
	return cmp.Or(strings.Join(names, ","), s.Attempt.Name), writes
}
