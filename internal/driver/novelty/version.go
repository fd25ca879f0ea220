package novelty

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/driver/repo"
	"github.com/retrylint/retrylint/internal/output/finding"
)

// A version is the syntax of one tree. What cannot be read or parsed counts as absent.
type version struct {
	root    string
	folders map[string]*folder
}

// A folder sums up the Go files of one, whatever their build constraints.
type folder struct {
	exists   bool              // it has a Go file
	code     map[string]string // the tokens of each top-level declaration, by the name that findings give it
	declared map[string]int    // how often each name is declared, at any depth
}

func newVersion(root string) *version { return &version{root: root, folders: map[string]*folder{}} }

func (v *version) path(folder string) string { return filepath.Join(v.root, folder) }

// relative follows symbolic links only where they lead into the tree.
func (v *version) relative(dir string) string {
	plain, _ := filepath.Rel(v.root, dir)
	if filepath.IsLocal(plain) || !filepath.IsLocal(repo.Path(v.root, dir)) {
		return filepath.ToSlash(plain)
	}
	return repo.Path(v.root, dir)
}

func (v *version) folder(name string) *folder {
	if v.folders[name] == nil {
		v.folders[name] = &folder{code: map[string]string{}, declared: map[string]int{}}
		files := goFiles(v.path(name))
		for _, file := range slices.Sorted(maps.Keys(files)) {
			v.folders[name].add(files[file])
		}
	}
	return v.folders[name]
}

func (f *folder) add(text []byte) {
	f.exists = true
	fset := token.NewFileSet()
	file, _ := parser.ParseFile(fset, "", text, parser.SkipObjectResolution)
	for name, node := range finding.Declarations(file) {
		in := fset.File(file.FileStart)
		start := in.Offset(node.Pos())
		f.code[name] += finding.Tokens(text[start:max(start, in.Offset(node.End()))])
	}
	for node := range ast.Preorder(file) {
		for _, name := range declaredBy(node) {
			f.declared[name.Name]++
		}
	}
}

func declaredBy(node ast.Node) (names []*ast.Ident) {
	switch node := node.(type) {
	case *ast.FuncDecl:
		return []*ast.Ident{node.Name}
	case *ast.Field:
		return node.Names
	case *ast.ValueSpec:
		return node.Names
	case *ast.AssignStmt:
		for _, left := range node.Lhs {
			if name, ok := left.(*ast.Ident); ok && node.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	}
	return names
}

// renames holds the names that the head declares less often than the base, and more often.
// One of the first may have been renamed to one of the second.
type renames struct{ gone, fresh map[string]bool }

func (c *Comparison) findRenames() renames {
	growth := map[string]int{}
	for _, folder := range c.changed() {
		for name, count := range c.head.folder(folder).declared {
			growth[name] += count
		}
		for name, count := range c.base.folder(folder).declared {
			growth[name] -= count
		}
	}
	r := renames{gone: map[string]bool{}, fresh: map[string]bool{}}
	for name, count := range growth {
		r.gone[name], r.fresh[name] = count < 0, count > 0
	}
	return r
}

// changedFolders returns, sorted, the folders whose Go files differ between two trees.
func changedFolders(base, head string) []string {
	folders := map[string]bool{}
	for _, root := range []string{base, head} {
		_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return nil
			}
			if path != "." && holdsNoOwnPackage(entry.Name()) {
				return fs.SkipDir
			}
			folders[path] = true
			return nil
		})
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(folders)), func(folder string) bool {
		return maps.EqualFunc(goFiles(filepath.Join(base, folder)), goFiles(filepath.Join(head, folder)), bytes.Equal)
	})
}

func holdsNoOwnPackage(name string) bool {
	return name[0] == '.' || name[0] == '_' || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name)
}

// goFiles returns the content of a folder's Go files, by name, with the line endings of a repository.
func goFiles(dir string) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		if text, err := os.ReadFile(filepath.Join(dir, entry.Name())); err == nil {
			files[entry.Name()] = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		}
	}
	return files
}
