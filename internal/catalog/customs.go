package catalog

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed data/customs/*.yml
var customFiles embed.FS

// Customs returns, by name, the word lists that no setting extends. The caller must not change them.
var Customs = sync.OnceValue(func() map[string]List {
	all := map[string]List{}
	names, _ := fs.Glob(customFiles, "data/customs/*.yml")
	for _, name := range names {
		text, _ := customFiles.ReadFile(name)
		var lists map[string]List
		if err := yaml.Unmarshal(text, &lists); err != nil {
			panic(fmt.Sprintf("embedded catalog %s: %v", name, err))
		}
		maps.Copy(all, lists)
	}
	return all
})
