// Package document reads the YAML and JSON that users write into Go values,
// strictly, and says on which line a mistake is.
package document

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size of the largest configuration or policy.
const MaxSize = 1 << 20

// An Error is a mistake in a document.
type Error struct {
	Name  string
	Line  int // 0 if it concerns the whole, or the document has no text
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Name + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.Name, e.Line, e.Cause)
}

// A Document is a parsed file, or settings that another program has parsed.
type Document struct {
	Name string
	Root *yaml.Node

	foreign bool        // keys may have lost their case
	lines   map[any]int // by the address of a decoded value, or by mapKey
	visits  int
}

// A mapKey stands for an element of a map, which has no address.
type mapKey struct {
	address any
	key     string
}

// Read returns the text of a file of at most limit bytes as UTF-8, whichever byte order mark it was saved with.
func Read(path string, limit int) ([]byte, error) {
	text, err := readAtMost(path, int64(limit)+1)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &Error{Name: path, Cause: failure.Err.Error()}
	}
	if err != nil {
		return nil, err
	}
	if len(text) > limit {
		return nil, &Error{Name: path, Cause: fmt.Sprintf("the file is larger than the limit of %d MiB", limit>>20)}
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), text)
	return text, err
}

func readAtMost(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, size))
}

// Errorf returns an error about a node, or about the decoded value at an address.
func (d *Document) Errorf(subject any, format string, args ...any) error {
	line := d.lines[subject]
	if node, ok := subject.(*yaml.Node); ok {
		line = node.Line
	}
	return &Error{Name: d.Name, Line: line, Cause: fmt.Sprintf(format, args...)}
}

// Key returns the subject, for Errorf, that stands for one key of a decoded map.
func Key[K ~string, V any, M ~map[K]V](address *M, key K) any { return mapKey{address, string(key)} }
