package agents

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/code/source"
)

// passOf returns a pass over one file that imports nothing.
func passOf(t *testing.T, text string) (*analysis.Pass, *source.Package) {
	t.Helper()
	pass := &analysis.Pass{
		Fset:             token.NewFileSet(),
		ImportObjectFact: func(types.Object, analysis.Fact) bool { return false },
		ExportObjectFact: func(types.Object, analysis.Fact) {},
		TypesInfo: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}, Scopes: map[ast.Node]*types.Scope{},
		},
	}
	file, err := parser.ParseFile(pass.Fset, "p.go", text, 0)
	if err != nil {
		t.Fatal(err)
	}
	pass.Files = []*ast.File{file}
	if pass.Pkg, err = new(types.Config).Check("example.com/p", pass.Fset, pass.Files, pass.TypesInfo); err != nil {
		t.Fatal(err)
	}
	code, err := source.New(func() source.Options { return source.Options{} }).Run(pass)
	if err != nil {
		t.Fatal(err)
	}
	return pass, code.(*source.Package)
}

func TestAPanicCostsOneFunction(t *testing.T) {
	const loop = `(chat func([]Message) (Message, error), run func(string) string, past []Message) {
		for {
			reply, err := chat(past)
			if err != nil || reply.Calls == nil {
				return
			}
			past = append(past, Message{Role: "tool", Text: run(reply.Calls[0].Args)})
		}
	}
	`
	pass, code := passOf(t, `package p
		type ToolCall struct{ Name, Args string }
		type Message struct { Role, Text string; Calls []ToolCall }
		func first`+loop+`func broken`+loop+`func last`+loop)
	code.SSA.Func("broken").Blocks[0] = nil

	found := newSurvey(pass, code, &importers{}).describe()
	var loops []string
	for _, l := range found.Loops {
		loops = append(loops, l.Func)
	}
	if !slices.Equal(loops, []string{"first", "last"}) {
		t.Errorf("found loops in %v", loops)
	}
	if len(found.Faults) != 1 || found.Faults[0].Func != "broken" {
		t.Errorf("faults are %v", found.Faults)
	}
}

func TestOtherPackagesAreSkipped(t *testing.T) {
	for text, want := range map[string]bool{
		`package p; func sum(a, b int) int { return a + b }`: false,
		`package p; type ToolCall struct{}`:                  true,
	} {
		if pass, _ := passOf(t, text); relevant(pass) != want {
			t.Errorf("relevant(%s) is not %v", text, want)
		}
	}
}

func TestVagueTexts(t *testing.T) {
	for text, want := range map[string]bool{
		"error":                                  true,
		"Something went wrong, please try again": true,
		`{"status":"error"}`:                     true,
		"Error: %v":                              true,
		"Unable to process the request.":         true,
		"":                                       false,
		"ok":                                     false,
		"failed to load the ticket":              false,
		"error: id is required":                  false,
	} {
		if isVague(text) != want {
			t.Errorf("isVague(%q) is not %v", text, want)
		}
	}
}
