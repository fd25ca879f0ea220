package verify

import (
	"go/constant"
	goimporter "go/importer"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

// The stubs of gRPC are held to the real packages where testdata/src is fixed and built.
func TestStubsAgreeWithTheStandardLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the packages")
	}
	imp, std := newImporter(&analysis.Pass{Fset: token.NewFileSet(), Pkg: types.NewPackage("p", "p")}), goimporter.Default()
	for path := range stubs() {
		stub, err := imp.Import(path)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if strings.Contains(path, ".") {
			continue
		}
		actual, err := std.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range stub.Scope().Names() {
			if obj := stub.Scope().Lookup(name); obj.Exported() && !agree(obj, actual.Scope().Lookup(name)) {
				t.Errorf("the stub has %v, and the package %v", obj, actual.Scope().Lookup(name))
			}
		}
	}
}

func agree(stub, actual types.Object) bool {
	if actual == nil || shape(stub.Type()) != shape(actual.Type()) {
		return false
	}
	switch stub := stub.(type) {
	case *types.Const:
		return stub.Pkg().Path() == "syscall" || constant.Compare(stub.Val(), token.EQL, actual.(*types.Const).Val())
	case *types.TypeName:
		for _, member := range members(stub.Type().(*types.Named)) {
			if theirs, _, _ := types.LookupFieldOrMethod(actual.Type(), true, nil, member.Name()); !agree(member, theirs) {
				return false
			}
		}
	}
	return true
}

func members(t *types.Named) (all []types.Object) {
	for method := range t.Methods() {
		all = append(all, method)
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			all = append(all, field)
		}
	}
	return all
}

// shape spells a type without the names of parameters.
func shape(t types.Type) string {
	sig, ok := t.(*types.Signature)
	if !ok {
		return t.String()
	}
	var text string
	for _, tuple := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range tuple.Variables() {
			text += v.Type().String() + ","
		}
		text += ";"
	}
	return text
}
