package value

import (
	"go/token"
	"math"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/ir"
)

func unknown(name string, t Taint) *Value { return UnknownOf(ID(0).Named(name), NoType, t) }

func record(name string, v *Value) *Value {
	return ZeroOf(&ir.Type{Kind: ir.Struct}).WithMember([]string{name}, v, Place{})
}

func TestCompareKnown(t *testing.T) {
	about := func(n int64, t Taint) *Value {
		return &Value{Kind: Number, Num: n, Approximate: true, Type: NoType, Provenance: Provenance{Taint: t}}
	}
	atLeast3 := Widen(NumberOf(2), NumberOf(3), 100, FromCounter)
	for _, test := range []struct {
		name string
		a    *Value
		op   token.Token
		b    *Value
		want string
	}{
		{"numbers", NumberOf(1), token.LSS, NumberOf(2), "true"},
		{"floats", FloatOf(1.5), token.EQL, FloatOf(2), "false"},
		{"a random number", about(1, FromRandom), token.LSS, NumberOf(2), "unknown"},
		{"a jittered pause and its cap", about(1, FromRandom|FromCounter), token.LSS, NumberOf(2), "true"},
		{"below a counter's bound", NumberOf(0), token.LSS, atLeast3, "true"},
		{"above a counter's bound", atLeast3, token.LSS, NumberOf(9), "unknown"},
		{"strings", TextOf("a"), token.EQL, TextOf("a"), "true"},
		{"a string with a hole", TextOf("a" + Hole), token.EQL, TextOf("ab"), "unknown"},
		{"a string that is not empty", TextOf("a" + Hole), token.EQL, TextOf(""), "false"},
		{"a string that may be empty", TextOf(Hole), token.EQL, TextOf(""), "unknown"},
		{"a sentinel and nil", SentinelOf("io", "EOF", NoType), token.EQL, Nil, "false"},
		{"an unknown and nil", unknown("x", 0), token.EQL, Nil, "unknown"},
		{"a boxed unknown and nil", Box(unknown("x", 0), &ir.Type{Kind: ir.Int}), token.EQL, Nil, "false"},
	} {
		got := "unknown"
		if result, known := CompareKnown(test.op, test.a, test.b); known {
			got = map[bool]string{true: "true", false: "false"}[result]
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestLogic(t *testing.T) {
	x, y := unknown("x", FromClock), unknown("y", FromCounter)
	if not := Negate(x); not.ID != x.ID || not.Num == x.Num || Negate(not).Num != x.Num {
		t.Errorf("!x is %+v, want x with its polarity turned", not)
	}
	if Either(x, True) != True || Either(False, x) != x || Both(x, False) != False {
		t.Error("a known operand does not decide || or &&")
	}
	if got := Both(x, y).Taint; got != FromClock|FromCounter {
		t.Errorf("x && y has the taint %b, want that of both", got)
	}
}

func TestOverflow(t *testing.T) {
	if n, _ := IntegerOp(token.SHL, 1, 64); n != 0 {
		t.Errorf("1<<64 = %d, want 0", n)
	}
	if _, ok := IntegerOp(token.QUO, 1, 0); ok {
		t.Error("1/0 is known")
	}
	if n := Truncate(math.Pow(2, 70)); n != math.MinInt64 {
		t.Errorf("int64(2**70) = %d, want the least integer", n)
	}
}

func TestLongTextIsCut(t *testing.T) {
	v := Templated(strings.Repeat("x", 2*maxText), 100)
	if _, exact := v.Exact(); exact || len(v.Str) > maxText+len(Hole) {
		t.Errorf("got %d bytes, exact: %v", len(v.Str), exact)
	}
}

func TestMembers(t *testing.T) {
	base := unknown("request", FromParam)
	changed := base.WithMember([]string{"Header", "Key"}, TextOf("k"), Place{})
	if got := changed.Member("Header", NoType).Member("Key", NoType); got.Str != "k" {
		t.Errorf("the member that was set is %+v", got)
	}
	if got, want := changed.Member("Body", NoType), base.Member("Body", NoType); got.ID != want.ID || got.Taint != FromParam {
		t.Errorf("another member is %+v, want %+v", got, want)
	}
	if base.Kind != Unknown || changed.ID == base.ID {
		t.Error("a store must give a new value, and leave the old one")
	}
	if got := record("a", True).Member("b", &ir.Type{Kind: ir.Int}); !got.Empty() {
		t.Errorf("a member of a new struct is %+v, want zero", got)
	}
	anywhere := record("a", True).WithMember([]string{AnyIndex}, True, Place{})
	if got := anywhere.Member("b", &ir.Type{Kind: ir.Int}); got.Kind != Unknown {
		t.Errorf("after a store at an unknown index, a member is %+v, want it unknown", got)
	}
}

func TestLatestFreshValueWins(t *testing.T) {
	early, late := &Source{Serial: 1}, &Source{Serial: 2}
	a, b := Nil.Inheriting(Provenance{Fresh: early}), Nil.Inheriting(Provenance{Fresh: late})
	if Derived(unknown("x", 0), a, b).Fresh != late || Derived(unknown("x", 0), b, a).Fresh != late {
		t.Error("the order of the operands chooses the fresh value")
	}
}

func TestSettings(t *testing.T) {
	const limit catalog.Setting = "limit"
	set := func(n int64, adds bool) *Settings {
		return &Settings{Choices: map[catalog.Setting]Choice{limit: {Values: []*Value{NumberOf(n)}, Adds: adds}}}
	}
	if got := set(1, false).Then(set(2, false)).Choices[limit].Values; len(got) != 1 || got[0].Num != 2 {
		t.Errorf("a later choice gives %v, want it alone", got)
	}
	if got := set(1, false).Then(set(2, true)).Choices[limit].Values; len(got) != 2 {
		t.Errorf("a choice that adds gives %v, want both", got)
	}
	if got := set(1, false).or(set(1, false)).Choices[limit].Values[0]; got.Num != 1 {
		t.Errorf("paths that agree give %+v", got)
	}
	if got := set(1, false).or(set(2, false)).Choices[limit].Values[0]; got != UnknownSetting {
		t.Errorf("paths that differ give %+v", got)
	}
	if set(1, false).or(nil).Chosen() {
		t.Error("settings that one path lacks count as known")
	}
}

func TestAlike(t *testing.T) {
	eof, closed := SentinelOf("io", "EOF", NoType), SentinelOf("io", "ErrClosedPipe", NoType)
	for _, test := range []struct {
		name string
		a, b *Value
		want bool
	}{
		{"numbers", NumberOf(1), NumberOf(2), true},
		{"flags", True, False, false},
		{"an error and nil", eof, Nil, false},
		{"two sentinels", eof, closed, false},
		{"a flag in a struct", record("done", True), record("done", False), false},
		{"a flag that one struct leaves unset", record("done", True), record("n", NumberOf(1)), false},
		{"a number in a struct", record("n", NumberOf(1)), record("n", NumberOf(2)), true},
		{"responses", unknown("a", 0).WithAspect(GoodResponse), unknown("b", 0).WithAspect(FailedResponse), false},
	} {
		if Alike(test.a, test.b) != test.want || Alike(test.b, test.a) != test.want {
			t.Errorf("%s: want %v both ways round", test.name, test.want)
		}
	}
}
