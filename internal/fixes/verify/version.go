package verify

import (
	"cmp"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/fixes/edit"
	"github.com/retrylint/retrylint/internal/site"
)

// A version is a package with some fixes made.
type version struct {
	pass  *analysis.Pass
	files map[*token.File]editedFile // by their new form
}

type editedFile struct {
	old   *token.File
	edits []analysis.TextEdit // in order
	text  []byte
}

// apply makes the fixes of a batch, and type-checks the result. The version must be released even after an error.
func (c *checker) apply(batch []*Candidate) (*version, error) {
	v := &version{pass: new(*c.pass), files: map[*token.File]editedFile{}}
	v.pass.Files, v.pass.ReadFile = slices.Clone(c.pass.Files), v.reader(c.pass.ReadFile)
	edits, lenient := map[*token.File][]analysis.TextEdit{}, map[string]bool{}
	for i, fix := range batch {
		unique := c.unique(fix, batch[:i]).TextEdits
		for _, e := range unique {
			file := c.pass.Fset.File(e.Pos)
			// Two fixes may need the same import. One that has lost its helper to another may need fewer.
			if !slices.ContainsFunc(edits[file], func(made analysis.TextEdit) bool { return edit.Same(e, made) }) {
				edits[file] = append(edits[file], e)
			}
			lenient[file.Name()] = lenient[file.Name()] || len(unique) < len(fix.Edits)
		}
	}
	for i, file := range c.pass.Files {
		if old := c.pass.Fset.File(file.FileStart); edits[old] != nil {
			var err error
			if v.pass.Files[i], err = v.parse(old, edits[old]); err != nil {
				return v, err
			}
		}
	}
	return v, v.typeCheck(c.imports, lenient)
}

func (v *version) parse(old *token.File, edits []analysis.TextEdit) (*ast.File, error) {
	src, err := v.pass.ReadFile(old.Name())
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(edits, func(a, b analysis.TextEdit) int { return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.End, b.End)) })
	var text []byte
	done := 0
	for _, e := range edits {
		if old.Offset(e.Pos) < done {
			return nil, errors.New("its edits overlap")
		}
		text = append(append(text, src[done:old.Offset(e.Pos)]...), e.NewText...)
		done = old.Offset(e.End)
	}
	text = append(text, src[done:]...)
	file, err := parser.ParseFile(v.pass.Fset, old.Name(), text, parser.ParseComments|parser.SkipObjectResolution)
	v.files[v.pass.Fset.File(file.FileStart)] = editedFile{old, edits, text}
	return file, err
}

func (v *version) reader(read func(string) ([]byte, error)) func(string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		for _, file := range v.files {
			if file.old.Name() == name {
				return file.text, nil
			}
		}
		return read(name)
	}
}

// typeCheck gives the version its types. In the lenient files, an import may go unused.
func (v *version) typeCheck(imports types.Importer, lenient map[string]bool) (failure error) {
	config := &types.Config{Importer: imports, Sizes: v.pass.TypesSizes, GoVersion: v.pass.Pkg.GoVersion()}
	config.Error = func(err error) {
		e, _ := errors.AsType[types.Error](err)
		excused := e.Soft && lenient[v.pass.Fset.Position(e.Pos).Filename] && v.isImport(e.Pos) && strings.HasSuffix(e.Msg, "and not used")
		if failure == nil && !excused {
			failure = errors.New(e.Msg)
		}
	}
	v.pass.TypesInfo = &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
	v.pass.Pkg, _ = config.Check(v.pass.Pkg.Path(), v.pass.Fset, v.pass.Files, v.pass.TypesInfo) // config.Error has seen every error
	return failure
}

func (v *version) isImport(pos token.Pos) bool {
	return slices.ContainsFunc(v.pass.Files, func(file *ast.File) bool {
		return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return edit.Holds(spec, pos) })
	})
}

// release takes the edited files out of the driver's file set.
func (v *version) release() {
	for file := range v.files {
		v.pass.Fset.RemoveFile(file)
	}
}

// A span is a stretch of the unedited package. Its end is part of it.
type span struct{ start, end token.Pos }

// origin returns where a position was before the edits. For new text, that is all that it replaces.
func (v *version) origin(pos token.Pos) span {
	now := v.pass.Fset.File(pos)
	file, edited := v.files[now]
	if !edited {
		return span{pos, pos}
	}
	pos += token.Pos(file.old.Base() - now.Base())
	for _, e := range file.edits {
		switch written := token.Pos(len(e.NewText)); {
		case pos < e.Pos:
			return span{pos, pos}
		case pos < e.Pos+written:
			return span{e.Pos, e.End}
		default:
			pos += e.End - e.Pos - written
		}
	}
	return span{pos, pos}
}

// counterpart returns the one of the version's sites that an old site has become, or nil.
func (v *version) counterpart(old *site.Site, sites []*site.Site) (found *site.Site) {
	for _, s := range sites {
		from := v.origin(s.Stmt.Pos())
		// A call of a helper may be a site for each of several operations.
		if from.start <= old.Stmt.Pos() && old.Stmt.Pos() <= from.end && (found == nil || s.Attempt.Name == old.Attempt.Name) {
			found = s
		}
	}
	return found
}
