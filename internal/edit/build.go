package edit

import "go/types"

// InEveryBuild reports whether a member of the package is declared whatever the platform and the tags, so that a helper can name it.
func (f *Fix) InEveryBuild(obj types.Object) bool {
	for _, file := range f.Pass.Files {
		if file.FileStart <= obj.Pos() && obj.Pos() < file.FileEnd {
			return inEveryBuild(f.Pass, file)
		}
	}
	return false
}
