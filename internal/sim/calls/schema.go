package calls

import (
	"slices"

	"github.com/retrylint/retrylint/internal/catalog/sqltext"
	"github.com/retrylint/retrylint/internal/code/ir"
)

// IsUnique reports whether a package creates a table in which some of the columns, together, are unique.
// The name of a table is often a variable, so any table of the package counts.
func (e *Program) IsUnique(unit *ir.Unit, columns []string) bool {
	keys, ok := e.schemas[unit]
	if !ok {
		for _, fn := range unit.Funcs() {
			for _, c := range fn.Consts {
				if c.Kind == ir.Text {
					keys = append(keys, sqltext.UniqueKeys(c.Str)...)
				}
			}
		}
		e.schemas[unit] = keys
	}
	isLeftOut := func(column string) bool { return !slices.Contains(columns, column) }
	return slices.ContainsFunc(keys, func(key []string) bool { return !slices.ContainsFunc(key, isLeftOut) })
}
