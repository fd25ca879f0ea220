package config

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/rule"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

// SchemaFile is shared with the external tests.
const SchemaFile = "../../../schema/retrylint.schema.json"

var update = flag.Bool("update", false, "write the JSON Schema")

// A schema is a JSON Schema, as far as the generated one needs.
type schema struct {
	Schema      string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *int               `json:"minimum,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Names       *schema            `json:"propertyNames,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Others      any                `json:"additionalProperties,omitempty"` // false, or a *schema
}

// declarations is what the Go source says of the types, and reflection does not.
type declarations struct {
	comments  map[string]string   // by "Type.Field"
	constants map[string][]string // by type
}

func declared(t *testing.T) declarations {
	d := declarations{map[string]string{}, map[string][]string{}}
	names, err := filepath.Glob("../../catalog/*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append(names, "file.go") {
		tree, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(tree) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				d.addFields(node)
			case *ast.ValueSpec:
				d.addConstant(node)
			}
		}
	}
	return d
}

func (d declarations) addFields(spec *ast.TypeSpec) {
	if fields, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			for _, name := range field.Names {
				d.comments[spec.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()+field.Comment.Text()), " ")
			}
		}
	}
}

func (d declarations) addConstant(spec *ast.ValueSpec) {
	if kind, ok := spec.Type.(*ast.Ident); ok && len(spec.Values) == 1 {
		if literal, ok := spec.Values[0].(*ast.BasicLit); ok {
			value, _ := strconv.Unquote(literal.Value)
			d.constants[kind.Name] = append(d.constants[kind.Name], value)
		}
	}
}

func (d declarations) schemaOf(t reflect.Type) *schema {
	switch t {
	case reflect.TypeFor[*yaml.Node]():
		return &schema{AnyOf: []*schema{{Type: []string{"string", "null"}}, {Ref: "policy.schema.json"}}}
	case reflect.TypeFor[paths]():
		return &schema{Type: []string{"string", "array", "null"}, Items: &schema{Type: []string{"string"}}}
	case reflect.TypeFor[level]():
		return &schema{Enum: []string{string(rule.Error), string(rule.Warning)}}
	case reflect.TypeFor[ruleChoice]():
		return &schema{AnyOf: []*schema{{Type: []string{"boolean"}}, d.schemaOf(reflect.TypeFor[level]())}}
	case reflect.TypeFor[symbol.Symbol]():
		return &schema{Type: []string{"string"}, Pattern: `\.`}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.schemaOf(t.Elem())
	case reflect.Bool:
		return &schema{Type: []string{"boolean"}}
	case reflect.Int:
		return &schema{Type: []string{"integer"}, Minimum: new(0)}
	case reflect.Slice:
		return &schema{Type: []string{"array", "null"}, Items: d.schemaOf(t.Elem())}
	case reflect.Map:
		s := &schema{Type: []string{"object", "null"}, Others: d.schemaOf(t.Elem())}
		if keys := d.constants[t.Key().Name()]; keys != nil {
			s.Names = &schema{Enum: keys}
		}
		return s
	case reflect.Struct:
		s := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, Others: false}
		keys, fields := document.Fields(t)
		for i, field := range fields {
			s.Properties[keys[i]] = d.schemaOf(field.Type)
			s.Properties[keys[i]].Description = d.comments[t.Name()+"."+field.Name]
		}
		return s
	}
	if values := d.constants[t.Name()]; values != nil {
		return &schema{Enum: values}
	}
	return &schema{Type: []string{"string", "number", "boolean"}}
}

// CheckSchema fails if the schema is not what the Go types and the given rules make it.
func CheckSchema(t *testing.T, rules []string) {
	root := declared(t).schemaOf(reflect.TypeFor[file]())
	root.Schema, root.Title = "https://json-schema.org/draft/2020-12/schema", "retrylint configuration"
	root.Properties["rules"].Names = &schema{Enum: rules}
	want, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		if err := os.WriteFile(SchemaFile, append(want, '\n'), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(SchemaFile); err != nil || strings.TrimSpace(string(got)) != string(want) {
		t.Errorf("%s does not agree with the Go types (%v); go test ./internal/settings/config -update renews it", SchemaFile, err)
	}
}
