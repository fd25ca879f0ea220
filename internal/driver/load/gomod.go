package load

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// The functions of this file take a go.mod or go.work that they cannot read for an empty one.
// The go command says what is wrong with it.

func readGoMod(root string) *modfile.File {
	text, _ := os.ReadFile(filepath.Join(root, "go.mod"))
	if file, err := modfile.Parse("go.mod", text, nil); err == nil && root != "" {
		return file
	}
	return &modfile.File{}
}

// readGoWork returns the workspace of a directory, and its root. That is "" if there is none.
func readGoWork(dir string) (file *modfile.WorkFile, root string) {
	name := os.Getenv("GOWORK")
	if root := holder(dir, "go.work"); root != "" && (name == "" || name == "auto") {
		name = filepath.Join(root, "go.work")
	}
	if text, err := os.ReadFile(name); err == nil && filepath.IsAbs(name) {
		if file, err := modfile.ParseWork(name, text, nil); err == nil {
			return file, filepath.Dir(name)
		}
	}
	return &modfile.WorkFile{}, ""
}

// outsideWorkspace reports whether a workspace applies to a module's directory, and does not use the module.
func outsideWorkspace(module string) bool {
	work, root := readGoWork(module)
	return root != "" && !slices.ContainsFunc(work.Use, func(use *modfile.Use) bool { return absolute(root, use.Path) == module })
}

// OwnModules returns [Home], the root of its workspace,
// and those of the modules that are used there or found by a replace directive.
func OwnModules(dir string) []string {
	work, workRoot := readGoWork(dir)
	roots := []string{Home(dir)}
	if workRoot != "" {
		roots = append(roots, workRoot)
	}
	for _, use := range work.Use {
		roots = append(roots, absolute(workRoot, use.Path))
	}
	replacements := func(root string, replaces []*modfile.Replace) (dirs []string) {
		for _, replace := range replaces {
			if replace.New.Version == "" {
				dirs = append(dirs, absolute(root, replace.New.Path))
			}
		}
		return dirs
	}
	for _, root := range slices.Clone(roots) {
		roots = append(roots, replacements(root, readGoMod(root).Replace)...)
	}
	return append(roots, replacements(workRoot, work.Replace)...)
}

// ignoredBy returns the test for the directories that a module's ignore directives name.
func ignoredBy(module string) func(dir string) bool {
	ignores := readGoMod(module).Ignore
	return func(dir string) bool {
		return slices.ContainsFunc(ignores, func(ignore *modfile.Ignore) bool {
			if strings.HasPrefix(ignore.Path, "./") {
				return dir == absolute(module, ignore.Path)
			}
			return strings.HasSuffix(dir, string(filepath.Separator)+filepath.Clean(ignore.Path))
		})
	}
}
