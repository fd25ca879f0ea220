package catalog_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// TestAgentEntriesResolve holds the agent SDKs against the same modules as the other libraries.
func TestAgentEntriesResolve(t *testing.T) {
	if testing.Short() {
		t.Skip("downloads modules")
	}
	text, err := os.ReadFile("data/agents/sdks.yml")
	if err != nil {
		t.Fatal(err)
	}
	var entries []map[string]yaml.Node
	if err := yaml.Unmarshal(text, &entries); err != nil {
		t.Fatal(err)
	}
	modules := download(t)
	// The longest path comes first, so that a package goes to the right major version.
	slices.SortFunc(modules, func(a, b *module) int { return len(b.Path) - len(a.Path) })
	for _, entry := range entries {
		var names []string
		for key, value := range entry {
			if key != "packages" && key != "raises" {
				names = append(names, scalars(&value)...)
			}
		}
		packages := entry["packages"]
		for _, importPath := range scalars(&packages) {
			i := slices.IndexFunc(modules, func(m *module) bool { return strings.HasPrefix(importPath+"/", m.Path+"/") })
			if i < 0 {
				t.Fatalf("testdata/modules.txt has no module for %s", importPath)
			}
			pkg, err := modules[i].Import(importPath)
			if err != nil {
				t.Fatal(err)
			}
			symbols := symbolsOf(pkg)
			for _, name := range names {
				if !slices.ContainsFunc(symbols, func(s symbol) bool { return s.name == name }) {
					t.Errorf("nothing in %s is named %s", importPath, name)
				}
			}
		}
	}
}

// scalars returns the values in a node, without the keys of its maps.
func scalars(node *yaml.Node) []string {
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}
	}
	var found []string
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			found = append(found, scalars(child)...)
		}
	}
	return found
}
