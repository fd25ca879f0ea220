package directive_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/directive"
)

var rules = []string{"hotretry", "blindretry", "offrule"}

// judge takes each identifier that starts with a rule's name for a finding of that
// rule. It returns those that are left, and the messages about the directives.
func judge(source string) (left, mistakes []string, err error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		return nil, nil, err
	}
	set := directive.Read(fset, []*ast.File{file}, rules)
	for node := range ast.Preorder(file) {
		for _, rule := range rules {
			if name, ok := node.(*ast.Ident); ok && strings.HasPrefix(name.Name, rule) && !set.Silence(rule, name.Pos()) {
				left = append(left, name.Name)
			}
		}
	}
	for _, d := range set.Mistakes(func(rule string) bool { return rule != "offrule" }) {
		mistakes = append(mistakes, d.Message)
	}
	return left, mistakes, nil
}

const scopes = `package p

// f is documented.
//
//retrylint:ignore hotretry the whole function
func f() {
	hotretry()
	blindretry1()
}

func g() {
	hotretry() //retrylint:ignore hotretry this line
	hotretry2()

	//retrylint:ignore hotretry, blindretry: two rules
	// and more words

	for {
		hotretry()
		blindretry()
	}
	for { // retrylint:ignore blindretry the loop
		blindretry()
		hotretry3()
	}
	hotretry(func() {
	}) //retrylint:ignore hotretry // the call that ends here
	if true {
		hotretry4()
		//retrylint:ignore offrule is not missed while its rule is off
	}
	hotretry5()
}
`

func TestScopes(t *testing.T) {
	for _, source := range []string{scopes, strings.ReplaceAll(scopes, "\n", "\r\n")} {
		left, mistakes, err := judge(source)
		if want := []string{"blindretry1", "hotretry2", "hotretry3", "hotretry4", "hotretry5"}; !slices.Equal(left, want) || mistakes != nil {
			t.Errorf("left %v, want %v; mistakes %q; %v", left, want, mistakes, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, test := range []struct {
		comment, want string
		silences      bool
	}{
		{"//retrylint:ignore", "names no rule", false},
		{"//retrylint:ignore hotretry", "hotretry gives no reason", false},
		{"//retrylint:ignore hotretry --", "hotretry gives no reason", false},
		{"//retrylint:ignore hotretyr why", `unknown rule "hotretyr"; did you mean "hotretry"?`, false},
		{"//retrylint:ignore hotretry,all why", `unknown rule "all"`, true},
		{"//retrylint:ignore hotretry,blindretry why", "blindretry silences nothing", true},
		{"//retrylint:ignroe hotretry why", `unknown directive "retrylint:ignroe"; did you mean "ignore"?`, false},
		{"//retrylint: ignore hotretry why", "unknown directive", false},
		{"//retrylint:write", "has no effect here", false},
		{"// retrylint: is a linter", "", false},
		{"//\t//retrylint:ignore RULE quoted in a doc comment", "", false},
	} {
		left, mistakes, err := judge("package p\nfunc f() {\n" + test.comment + "\nhotretry()\n}")
		if err != nil || len(mistakes) != min(len(test.want), 1) || test.want != "" && !strings.Contains(mistakes[0], test.want) || (left == nil) != test.silences {
			t.Errorf("%s: left %v, mistakes %q, %v; want %q", test.comment, left, mistakes, err, test.want)
		}
	}
}

func TestEffects(t *testing.T) {
	const source = `package p

//retrylint:write
func Settle() {}

type T struct{}

// Save is documented.
//
//retrylint:idempotent it is an upsert
func (*T) Save() {}

type Bank interface {
	//retrylint:write
	Move()
	Charge() //retrylint:idempotent
	Balance()
}

//retrylint:write
//retrylint:idempotent
func Both() {}
`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	info := &types.Info{Defs: map[*ast.Ident]types.Object{}}
	if _, err := new(types.Config).Check("p", fset, []*ast.File{file}, info); err != nil {
		t.Fatal(err)
	}
	got := map[string]catalog.Effect{}
	for fn, effect := range directive.Effects([]*ast.File{file}, info) {
		got[fn.Name()] = effect
	}
	want := map[string]catalog.Effect{"Settle": "write", "Save": "idempotent", "Move": "write", "Charge": "idempotent", "Both": "write"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, mistakes, _ := judge(source); len(mistakes) != 1 || !strings.HasPrefix(mistakes[0], "Both is marked as both") {
		t.Errorf("mistakes are %q", mistakes)
	}
}

func FuzzDirective(f *testing.F) {
	for _, seed := range []string{"ignore hotretry why", "ignore hotretry , blindretry: why", "ignore ,,", "write", "ignore\thotretry\u00a0x", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		left, mistakes, err := judge("package p\nfunc f() {\n//retrylint:" + text + "\nhotretry()\n}")
		if err != nil || strings.Contains(text, "\n") {
			t.Skip()
		}
		text = strings.ReplaceAll(text, "\r", "") // as the scanner does
		if left == nil && !strings.Contains(text, "hotretry") {
			t.Error("a rule that is not named is silenced")
		}
		if left != nil && mistakes == nil && !strings.Contains(text, "offrule") {
			t.Error("the directive neither works nor is reported")
		}
	})
}
