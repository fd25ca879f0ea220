package edit

import (
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/code/ssautil"
)

// Type returns a type as the file spells it.
func (f *Fix) Type(t types.Type) string {
	if named := ssautil.Named(t); named != nil && named.Obj().Pkg() != nil && named.Obj().Pkg() != f.Pass.Pkg && !named.Obj().Exported() {
		f.Abandon()
	}
	return types.TypeString(t, func(pkg *types.Package) string { return strings.TrimSuffix(f.Qualifier(pkg), ".") })
}

func (f *Fix) zero(t types.Type) string {
	if _, ok := types.Unalias(t).(*types.TypeParam); ok {
		return "*new(" + f.Type(t) + ")"
	}
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return f.Type(t) + "{}"
	case *types.Basic:
		switch {
		case u.Info()&types.IsBoolean != 0:
			return "false"
		case u.Info()&types.IsString != 0:
			return `""`
		case u.Info()&types.IsNumeric != 0:
			return "0"
		}
	}
	return "nil"
}

// ReturnsError reports whether the last result of the function around pos is an error.
func (f *Fix) ReturnsError(pos token.Pos) bool {
	fn := f.Func(pos)
	return fn != nil && fn.Sig.Results().Len() > 0 && IsError(fn.Sig.Results().At(fn.Sig.Results().Len()-1).Type())
}

// Return returns the statement by which the function around pos fails with an
// error, its other results zero. It abandons the fix if that function returns no error.
func (f *Fix) Return(pos token.Pos, err string) string {
	if !f.ReturnsError(pos) {
		f.Abandon()
		return ""
	}
	values := f.Zeros(f.Func(pos))
	values[len(values)-1] = err
	return "return " + strings.Join(values, ", ")
}

// Zeros returns the zero value of each result of a function.
func (f *Fix) Zeros(fn *Func) []string {
	var zeros []string
	for result := range fn.Sig.Results().Variables() {
		zeros = append(zeros, f.zero(result.Type()))
	}
	return zeros
}

// Duration returns a constant expression such as "500 * time.Millisecond".
func (f *Fix) Duration(d time.Duration) string {
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"Hour", time.Hour}, {"Minute", time.Minute}, {"Second", time.Second}, {"Millisecond", time.Millisecond}, {"Nanosecond", 1}} {
		switch {
		case d == unit.length:
			return f.Import("time") + unit.name
		case d != 0 && d%unit.length == 0:
			return strconv.FormatInt(int64(d/unit.length), 10) + " * " + f.Import("time") + unit.name
		}
	}
	return "0"
}
