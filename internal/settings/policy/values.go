package policy

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/spelling"
)

func isNone(node *yaml.Node) bool {
	return document.IsNull(node) || strings.EqualFold(node.Value, "none")
}

// A number is a count or a number of milliseconds. "none" is 0.
type number int

// UnmarshalYAML reads and checks a number.
func (n *number) UnmarshalYAML(node *yaml.Node) error {
	if isNone(node) {
		return nil
	}
	var value float64
	switch err := node.Decode(&value); {
	case err != nil || value != math.Trunc(value):
		return fmt.Errorf("must be a whole number, not %s", document.Describe(node))
	case value < 0:
		return fmt.Errorf("must not be negative, and is %s", document.Describe(node))
	case value > maxNumber:
		return fmt.Errorf("must be at most %d, and is %s", maxNumber, document.Describe(node))
	}
	*n = number(value)
	return nil
}

func (n number) milliseconds() time.Duration { return time.Duration(n) * time.Millisecond }

// A choice is the name of a backoff or a dead letter. It is empty for "none", 0 and 1.
type choice string

// UnmarshalYAML reads a choice.
func (c *choice) UnmarshalYAML(node *yaml.Node) error {
	switch {
	case isNone(node) || node.Value == "0" || node.Value == "1":
	case node.ShortTag() == "!!str":
		*c = choice(node.Value)
	default:
		return fmt.Errorf("must be a name, not %s", document.Describe(node))
	}
	return nil
}

// A grpcCode is the Go name of a gRPC code.
type grpcCode string

// UnmarshalYAML reads a code as Go spells it, NotFound, or as the protocol does, NOT_FOUND.
func (c *grpcCode) UnmarshalYAML(node *yaml.Node) error {
	failing := catalog.Codes[1:]
	name := strings.Replace(strings.ReplaceAll(node.Value, "_", ""), "CANCELLED", "Canceled", 1)
	i := slices.IndexFunc(failing, func(code string) bool { return strings.EqualFold(code, name) })
	if i < 0 {
		return fmt.Errorf("must be the name of a gRPC code, not %s%s", document.Describe(node), spelling.Hint(node.Value, failing))
	}
	*c = grpcCode(failing[i])
	return nil
}
