package guess

import (
	"slices"
	"strings"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// Guesses about what the settings leave unsaid.
var (
	testFolder = define("file.test-folder", site.ByName, "the package lies under a folder for tests", "-tests")
	policyCode = define("policy.code", site.ByName, "the policy's code names the failure", "match in the policy")

	testFolders = custom("testFolders")
)

// TestFolder judges the folders that lead from a module's root to a package. The module's own path has no say.
func (g *Guesser) TestFolder(folders []string) Hit {
	for _, folder := range folders {
		if slices.Contains(testFolders(), folder) {
			return g.fire(testFolder, folder, true)
		}
	}
	return Hit{}
}

// SpellsCode judges the name of a failure, which may hold the words of a policy's code.
func (g *Guesser) SpellsCode(name, code string) Hit {
	return g.fire(policyCode, name, catalog.List{strings.Join(catalog.Split(code), " ")}.In(name))
}
