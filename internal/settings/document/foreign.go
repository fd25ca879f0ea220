package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Foreign returns the document for settings that another program has read, and whose keys it may have lower-cased.
// It has no lines until [Document.Trace] finds them.
func Foreign(name string, settings map[string]any) (*Document, error) {
	d := &Document{Name: name, Root: new(yaml.Node), foreign: true}
	if err := d.Root.Encode(settings); err != nil {
		return nil, &Error{Name: name, Cause: err.Error()}
	}
	for queue := []*yaml.Node{d.Root}; len(queue) > 0; queue = append(queue[1:], queue[0].Content...) {
		queue[0].Line = 0
	}
	return d, nil
}

// Trace gives a foreign document the name and the lines of a file, if that has the same settings under the keys.
func (d *Document) Trace(file *Document, keys ...string) {
	written := file.Root
	for _, key := range keys {
		if _, written = entry(written, key); written == nil {
			return
		}
	}
	lines := map[*yaml.Node]int{}
	if !same(d.Root, written, lines) {
		return
	}
	d.Name = file.Name
	for node, line := range lines {
		node.Line = line
	}
}

// same reports whether all that was read is written, and notes the line of each node.
func same(read, written *yaml.Node, lines map[*yaml.Node]int) bool {
	written = resolve(written)
	lines[read] = written.Line
	switch {
	case read.Kind != written.Kind:
		return false
	case read.Kind == yaml.ScalarNode:
		return strings.EqualFold(read.Value, written.Value) || IsNull(read) && IsNull(written)
	case read.Kind == yaml.SequenceNode:
		return slices.EqualFunc(read.Content, written.Content, func(a, b *yaml.Node) bool { return same(a, b, lines) })
	}
	for pair := range slices.Chunk(read.Content, 2) {
		if key, value := entry(written, pair[0].Value); key == nil || !same(pair[0], key, lines) || !same(pair[1], value, lines) {
			return false
		}
	}
	return true
}

// entry returns a key of a mapping, in whatever case it is written, and its value. Both may be nil.
func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping = resolve(mapping); mapping.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if strings.EqualFold(pair[0].Value, name) {
				return pair[0], pair[1]
			}
		}
	}
	return nil, nil
}
