package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// ParseYAML parses a YAML text. One that holds nothing but comments is null.
func ParseYAML(name string, text []byte) (*Document, error) {
	d := &Document{Name: name, Root: &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var tree yaml.Node
		switch err := decoder.Decode(&tree); {
		case errors.Is(err, io.EOF):
			return d, nil
		case err != nil:
			return nil, yamlError(name, text, err)
		case len(tree.Content) == 0 || IsNull(tree.Content[0]):
		case IsNull(d.Root):
			d.Root = tree.Content[0]
		default:
			return nil, d.Errorf(&tree, "a second YAML document starts here; write one")
		}
	}
}

// The YAML library gives the line of a syntax error in its text only, and
// none for the first line, an unknown alias or a byte that is not text.
var (
	yamlMessage  = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(unknown anchor '(.*)'.*|.*)`)
	controlByte  = regexp.MustCompile(`[^\P{Cc}\t\r\n]`)
	tabIndent    = regexp.MustCompile(`^ *\t`)
	unquotedGlob = regexp.MustCompile(`[-\[,:] *\*`)
)

func yamlError(name string, text []byte, err error) error {
	parts := yamlMessage.FindStringSubmatch(err.Error())
	lines := strings.Split(string(text), "\n")
	line, _ := strconv.Atoi(parts[1])
	cause, alias := "bad YAML: "+parts[2], parts[3]
	if line == 0 {
		line = 1 + slices.IndexFunc(lines, func(s string) bool {
			return alias != "" && strings.Contains(s, "*"+alias) || controlByte.MatchString(s)
		})
	}
	switch line = min(max(line, 1), len(lines)); {
	case tabIndent.MatchString(lines[line-1]):
		cause += "; indent with spaces, not tabs"
	case strings.HasPrefix(lines[line-1], "```"):
		cause += "; delete the lines of the Markdown fence"
	case bytes.ContainsRune(text, '\u00a0'):
		line = 1 + slices.IndexFunc(lines, func(s string) bool { return strings.ContainsRune(s, '\u00a0') })
		cause += "; this line has a no-break space, as text from a web page may"
	case unquotedGlob.MatchString(lines[line-1]):
		cause += "; put quotes around a pattern that starts with *"
	}
	return &Error{Name: name, Line: line, Cause: cause}
}

// ParseJSON parses a JSON text, keeping the repeated keys and the lines that encoding/json loses.
func ParseJSON(name string, text []byte) (*Document, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, &Error{Name: name, Line: 1, Cause: "bad JSON: the file is empty"}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return nil, jsonError(name, text, syntax)
	}
	r := jsonReader{decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: 1}
	r.decoder.UseNumber()
	root, err := r.value()
	if err != nil {
		return nil, &Error{Name: name, Line: r.line, Cause: "bad JSON: " + err.Error()}
	}
	return &Document{Name: name, Root: root}, nil
}

func jsonError(name string, text []byte, syntax *json.SyntaxError) error {
	at := max(int(syntax.Offset)-1, 0)
	cause := syntax.Error()
	switch before := bytes.TrimSpace(text[:at]); {
	case (text[at] == '}' || text[at] == ']') && bytes.HasSuffix(before, []byte(",")):
		at, cause = bytes.LastIndexByte(text[:at], ','), "a comma after the last item"
	case text[at] == '/' || text[at] == '#':
		cause = "comments are not allowed"
	}
	return &Error{Name: name, Line: 1 + bytes.Count(text[:at], []byte("\n")), Cause: "bad JSON: " + cause}
}

type jsonReader struct {
	decoder *json.Decoder
	text    []byte
	offset  int64 // up to which lines are counted
	line    int
}

// value reads the next value, or the end of an object or array, for which it returns nil.
func (r *jsonReader) value() (*yaml.Node, error) {
	token, err := r.decoder.Token()
	if err != nil {
		return nil, err
	}
	r.line += bytes.Count(r.text[r.offset:r.decoder.InputOffset()], []byte("\n"))
	r.offset = r.decoder.InputOffset()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token {
	case json.Delim('}'), json.Delim(']'):
		return nil, nil
	case json.Delim('{'):
		node.Kind = yaml.MappingNode
	case json.Delim('['):
		node.Kind = yaml.SequenceNode
	case nil:
		node.Value = "null"
		return node, nil
	default:
		node.Value = fmt.Sprint(token)
		if _, quoted := token.(string); quoted {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node, nil
	}
	for {
		child, err := r.value()
		if child == nil {
			return node, err
		}
		node.Content = append(node.Content, child)
	}
}
