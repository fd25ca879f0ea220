package calls

import (
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

func LastName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// Declared returns the name of the declaration that holds a function.
func Declared(name string) string {
	name = strings.TrimPrefix(name, "init$")
	name, _, _ = strings.Cut(name, "$")
	return name
}

func SameDeclaration(a, b *ir.Func) bool {
	return a.Unit() == b.Unit() && Declared(a.Name) == Declared(b.Name)
}

func SplitSymbol(symbol string) (pkg, name string) {
	i := strings.LastIndex(symbol, ".")
	return symbol[:max(i, 0)], symbol[i+1:]
}
