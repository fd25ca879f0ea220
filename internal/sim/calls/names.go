package calls

import (
	"strings"

	"github.com/retrylint/retrylint/internal/code/ir"
)

// LastName returns what follows the last dot of a name.
func LastName(name string) string { return name[strings.LastIndex(name, ".")+1:] }

// Declared returns the name of the declaration that holds a function.
func Declared(name string) string {
	name = strings.TrimPrefix(name, "init$")
	name, _, _ = strings.Cut(name, "$")
	return name
}

// SameDeclaration reports whether two functions are one, or literals within one.
func SameDeclaration(a, b *ir.Func) bool {
	return a.Unit() == b.Unit() && Declared(a.Name) == Declared(b.Name)
}

// SplitSymbol parts the symbol of a package-level name from its import path.
func SplitSymbol(symbol string) (pkg, name string) {
	i := strings.LastIndex(symbol, ".")
	return symbol[:max(i, 0)], symbol[i+1:]
}

// IsErrorsPackage reports whether a package is errors, or one that stands in for it.
func IsErrorsPackage(path string) bool {
	return path == "errors" || path == "github.com/pkg/errors" || path == "github.com/cockroachdb/errors" || path == "golang.org/x/xerrors"
}
