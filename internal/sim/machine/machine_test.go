package machine_test

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/ir"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/sim/machine"
	"github.com/retrylint/retrylint/internal/sim/state"
	"github.com/retrylint/retrylint/internal/sim/value"
)

// allowance is the fuel that a callee may take in these tests.
const allowance = 2000

// bare are the least models: they enter the functions of one package, and know nothing of any other.
type bare struct {
	*machine.Machine
	unit *ir.Unit
}

func (b *bare) Call(f *machine.Frame, w state.Path, args []*value.Value) []machine.Outcome {
	callee, t := f.Func.Callee(f.Instr.Callee), f.Func.Type(f.Instr.Type)
	if callee == nil {
		closure := args[0]
		callee, args = closure.Callee, slices.Clone(args[1:])
		for _, binding := range closure.Fields {
			args = append(args, binding.Value)
		}
	}
	if callee.Builtin {
		result := b.Builtin(&w, callee.Name, f.Name(), t, args)
		return []machine.Outcome{{Path: w, Result: result}}
	}
	if fn := b.unit.Func(callee.Name); fn != nil && !b.Costly[fn] {
		frame := &machine.Frame{Func: fn, Parent: f, Depth: f.Depth + 1, Context: f.Name()}
		if outcomes, followed, _ := b.Weigh(allowance, frame, w, args); followed {
			return outcomes
		}
	}
	return []machine.Outcome{{Path: w, Result: value.UnknownOf(f.Name(), t, value.FromUnseen)}}
}

func (*bare) Eval(*machine.Frame, *state.Path, []*value.Value) (*value.Value, bool) {
	return nil, false
}
func (*bare) Member(*value.Value, string, *ir.Type, value.ID) *value.Value              { return nil }
func (*bare) Compare(*state.Path, token.Token, *value.Value, *value.Value) *value.Value { return nil }
func (*bare) IsRemembered(*value.Value) bool                                            { return false }

func load(t *testing.T, text string) *bare {
	t.Helper()
	pkg := codetest.Load(t, "package m\n"+text)
	src := codetest.Result[*source.Package](t, source.New(func() source.Options { return source.Options{} }), pkg)
	unit, _ := ir.Lower(ir.Input{
		Package: src.SSA, Funcs: src.Funcs, Files: src.Files, Info: pkg.TypesInfo, Own: true,
		Version: func(*types.Package) string { return "" },
	})
	b := &bare{unit: unit}
	b.Machine = machine.New(machine.NewCache(unit), b)
	return b
}

func (b *bare) run() []machine.Outcome { return b.Start(b.unit.Func("f"), value.FromParam) }

// results lists what f can return, with a question mark for what is not known.
func (b *bare) results() string {
	var all []string
	for _, o := range b.run() {
		text := strings.ReplaceAll(o.Result.Template(), value.Hole, "?")
		if o.Result.Kind == value.Truth {
			text = fmt.Sprint(o.Result.Num != 0)
		}
		all = append(all, text)
	}
	slices.Sort(all)
	return strings.Join(slices.Compact(all), " ")
}

func TestResults(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"arithmetic", `func f() int { n := 3; return int(float64(n<<2)*1.5) - min(n, 9) }`, "15"},
		{"string with a hole", `func f(id string) string { return "/orders/" + id + "/pay" }`, "/orders/?/pay"},
		{"pointer", `type T struct{ a, b int }; func f() int { t := &T{a: 1}; p := &t.b; *p = 2; return t.a + t.b }`, "3"},
		{"copy of a struct", `type T struct{ a int }; func f() int { t := T{1}; u := t; u.a = 2; return t.a }`, "1"},
		{"store through a parameter", `type T struct{ a int }; func f(t *T) int { t.a = 4; return t.a }`, "4"},
		{"map", `func f() int { m := map[string]int{"a": 1}; m["b"] = 2; return m["b"] + m["c"] + len(m) }`, "4"},
		{"unknown key", `func f(k string) int { return map[string]int{"a": 1}[k] }`, "?"},
		{"append", `func f() int { s := append([]int{1}, 2, 3); return s[2] * len(s) }`, "9"},
		{"end of an unknown list", `func f(s []int) int { s = append(s, 7); return s[len(s)-1] }`, "7"},
		{"closure", `func f() int { n := 1; inc := func() { n++ }; inc(); inc(); return n }`, "3"},
		{"deferred calls", `func f() (n int) { defer func() { n *= 2 }(); defer func() { n++ }(); return 2 }`, "6"},
		{"panic", `func f(b bool) int { if b { panic("no") }; return 1 }`, "1"},
		{"field of nil", `type T struct{ a int }; func f(b bool) int { var t *T; if b { return t.a }; return 1 }`, "1"},

		{"condition in other words", `func f(n int) bool { if n > 3 { if n <= 3 { return false } }; return true }`, "true"},
		{"less is not equal", `func f(a, b int) bool { if a < b { return a == b }; return false }`, "false"},
		{"flags stay apart", `func f(b bool) bool { c := false; if b { c = true }; return c }`, "false true"},
		{"numbers merge", `func f(b bool) int { n := 1; if b { n = 2 }; return n }`, "?"},
		{"strings keep a prefix", `func f(b bool) string { if b { return "/v1/a" }; return "/v1/b" }`, "/v1/?"},
		{"flag goes with its value", `
			func get(b bool) (int, bool) { if b { return 5, true }; return 0, false }
			func f(b bool) int { if n, ok := get(b); ok { return n }; return 5 }`, "5"},

		{"counted loop", `func f() (n int) { for i := range 5 { n += i }; return }`, "10"},
		{"nested loops", `func f() (n int) { for range 3 { for range 4 { n++ } }; return }`, "12"},
		{"range over a map", `func f() (n int) { for _, v := range map[string]int{"a": 1, "b": 2} { n += v }; return }`, "3"},
		{"long loop", `func f() (n int) { for range 1000 { n++ }; return }`, "?"},
		{"what a loop leaves alone", `
			type T struct{ a, b int }
			func f(k int) int { t := &T{a: 7}; for range k { t.b++ }; return t.a }`, "7"},
		{"widened counter keeps its bound", `func f() bool { n := 0; for range 1000 { n++ }; return n > 3 }`, "true"},
		{"endless loop", `func f() int { for n := 0; ; n++ {} }`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := load(t, test.text)
			if got := b.results(); got != test.want || b.OutOfFuel() {
				t.Errorf("f returns %q, want %q; out of fuel: %v", got, test.want, b.OutOfFuel())
			}
		})
	}
}

func TestControlDependenceTaints(t *testing.T) {
	outcomes := load(t, `func f(b bool) (int, int) { n := 1; if b { n = 2 }; return n, 3 }`).run()
	parts := outcomes[0].Result.Parts(2)
	if !parts[0].DependsOn(value.FromParam) || parts[1].DependsOn(value.FromParam) {
		t.Errorf("the taints are %b and %b, want the parameter's on the first alone", parts[0].Taint, parts[1].Taint)
	}
}

func TestBranchesCostLinearFuel(t *testing.T) {
	spent := func(flags int) int {
		text := "func f(in []bool) (out [64]bool) {\n"
		for i := range flags {
			text += fmt.Sprintf("if in[%d] { out[%[1]d] = true }\n", i)
		}
		b := load(t, text+"return }")
		if len(b.run()) == 0 {
			t.Fatal("f does not return")
		}
		return b.Spent
	}
	if few, many := spent(20), spent(40); many > 3*few {
		t.Errorf("20 branches burn %d, and 40 burn %d", few, many)
	}
}

const heavy = `
	func heavy() (n int) { for range 15 { for range 15 { for range 15 { n++ } } }; return }
	func around() int { heavy(); return 1 }
	func f() int { return around() }`

func TestHeavyCalleeIsGivenUp(t *testing.T) {
	b := load(t, heavy)
	fuel := b.Fuel
	if got := b.results(); got != "1" {
		t.Errorf("f returns %q: the code around the heavy call is lost", got)
	}
	if !b.Costly[b.unit.Func("heavy")] || len(b.Costly) != 1 {
		t.Errorf("costly: %v, want heavy alone", b.Costly)
	}
	if burnt := fuel - b.Fuel; burnt > allowance || b.Spent < allowance {
		t.Errorf("%d is burnt and %d spent, want the callee's fuel given back but counted", burnt, b.Spent)
	}
}

func TestRunEndsWithItsFuel(t *testing.T) {
	b := load(t, heavy)
	b.Fuel = 50
	if outcomes := b.Start(b.unit.Func("heavy"), 0); len(outcomes) != 0 || !b.OutOfFuel() {
		t.Errorf("%d outcomes; out of fuel: %v", len(outcomes), b.OutOfFuel())
	}
}
