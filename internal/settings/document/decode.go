package document

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/settings/spelling"
)

// maxVisits bounds what aliases can expand to. A file of MaxSize without them has fewer values.
const maxVisits = MaxSize

// Decode fills the value at an address from a node, by the yaml tags of its type. What names the node in messages.
// An unknown or repeated key is an error. A null leaves the zero value, and a *yaml.Node is kept as it is.
func (d *Document) Decode(what string, node *yaml.Node, address any) error {
	if d.lines == nil {
		d.lines = map[any]int{}
	}
	return d.decode(what, node, reflect.ValueOf(address).Elem())
}

func (d *Document) decode(what string, node *yaml.Node, v reflect.Value) error {
	if d.visits++; d.visits > maxVisits {
		return d.Errorf(node, "aliases expand to more than a million values")
	}
	node = resolve(node)
	d.lines[v.Addr().Interface()] = node.Line
	if IsNull(node) {
		return nil
	}
	switch target := v.Addr().Interface().(type) {
	case **yaml.Node:
		*target = node
		return nil
	case yaml.Unmarshaler:
		if err := target.UnmarshalYAML(node); err != nil {
			return d.Errorf(node, "%s %v", what, err)
		}
		return nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.decode(what, node, v.Elem())
	case reflect.Struct:
		return d.decodeStruct(what, node, v)
	case reflect.Map:
		return d.decodeMap(what, node, v)
	case reflect.Slice:
		return d.decodeList(what, node, v)
	}
	return d.decodeScalar(what, node, v)
}

// A Pair is one key of a mapping, with its value.
type Pair struct{ Key, Value *yaml.Node }

// Pairs returns the content of a mapping, in which no key may be repeated.
func (d *Document) Pairs(what string, node *yaml.Node) ([]Pair, error) {
	if node.Kind != yaml.MappingNode {
		return nil, d.mismatch(what, node, "keys with values")
	}
	var pairs []Pair
	seen := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := resolve(pair[0])
		if key.Kind != yaml.ScalarNode {
			return nil, d.mismatch("a key", key, "a name")
		}
		if first := seen[key.Value]; first != nil {
			return nil, d.Errorf(key, "%s is repeated; it is first on line %d", Describe(key), first.Line)
		}
		seen[key.Value] = key
		pairs = append(pairs, Pair{key, resolve(pair[1])})
	}
	return pairs, nil
}

func (d *Document) decodeStruct(what string, node *yaml.Node, v reflect.Value) error {
	pairs, err := d.Pairs(what, node)
	if err != nil {
		return err
	}
	keys, fields := Fields(v.Type())
	for _, pair := range pairs {
		i := d.index(keys, pair.Key.Value)
		if i < 0 {
			return d.Errorf(pair.Key, "unknown key %s in %s%s", Describe(pair.Key), what, spelling.Hint(pair.Key.Value, keys))
		}
		if err := d.decode(keys[i], pair.Value, v.FieldByIndex(fields[i].Index)); err != nil {
			return err
		}
	}
	return nil
}

// Fields returns the keys of a struct type, and the field of each.
func Fields(t reflect.Type) (keys []string, fields []reflect.StructField) {
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" && key != "-" {
			keys, fields = append(keys, key), append(fields, field)
		}
	}
	return keys, fields
}

func (d *Document) decodeMap(what string, node *yaml.Node, v reflect.Value) error {
	pairs, err := d.Pairs(what, node)
	if err != nil {
		return err
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, pair := range pairs {
		key, element := reflect.ValueOf(pair.Key.Value).Convert(v.Type().Key()), reflect.New(v.Type().Elem()).Elem()
		if IsNull(pair.Value) && element.Kind() != reflect.Slice {
			return d.Errorf(pair.Key, "%s in %s has no value", Describe(pair.Key), what)
		}
		if err := d.decode(Describe(pair.Key), pair.Value, element); err != nil {
			return err
		}
		d.lines[mapKey{v.Addr().Interface(), key.String()}] = pair.Key.Line
		v.SetMapIndex(key, element)
	}
	return nil
}

func (d *Document) decodeList(what string, node *yaml.Node, v reflect.Value) error {
	if node.Kind != yaml.SequenceNode {
		return d.mismatch(what, node, "a list, such as [a, b]")
	}
	v.Set(reflect.MakeSlice(v.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		if IsNull(resolve(item)) {
			return d.Errorf(item, "an item of %s is empty", what)
		}
		if err := d.decode("an item of "+what, item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *Document) decodeScalar(what string, node *yaml.Node, v reflect.Value) error {
	switch v.Kind() {
	case reflect.Bool:
		if node.Kind != yaml.ScalarNode || node.Decode(v.Addr().Interface()) != nil {
			return d.mismatch(what, node, "true or false")
		}
	case reflect.Int:
		if node.ShortTag() != "!!int" || node.Decode(v.Addr().Interface()) != nil || v.Int() < 0 {
			return d.mismatch(what, node, "a whole number, 0 or more")
		}
	default:
		if node.Kind != yaml.ScalarNode {
			return d.mismatch(what, node, "text")
		}
		v.SetString(node.Value)
	}
	return nil
}

func (d *Document) index(names []string, word string) int {
	return slices.IndexFunc(names, func(name string) bool { return name == word || d.foreign && strings.EqualFold(name, word) })
}

func (d *Document) mismatch(what string, node *yaml.Node, want string) error {
	return d.Errorf(node, "%s must be %s, not %s", what, want, Describe(node))
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// IsNull reports whether a node is null or left empty.
func IsNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// Describe names a node in a message, briefly and on one line.
func Describe(node *yaml.Node) string {
	switch tag := node.ShortTag(); {
	case node.Kind == yaml.MappingNode:
		return "keys with values"
	case node.Kind == yaml.SequenceNode:
		return "a list"
	case tag == "!!null":
		return "null"
	case node.Style == 0 && (tag == "!!int" || tag == "!!float" || tag == "!!bool"):
		return fmt.Sprintf("%.80s", node.Value)
	}
	return fmt.Sprintf("%.80q", node.Value)
}
