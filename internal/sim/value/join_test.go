package value

import (
	"go/token"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// A generator returns values of one Go type.
type generator func(*rand.Rand) *Value

func anyNumber(r *rand.Rand) *Value { return orUnknown(r, NumberOf(r.Int64N(4))) }
func anyFlag(r *rand.Rand) *Value   { return orUnknown(r, TruthOf(r.IntN(2) == 0)) }

func anyText(r *rand.Rand) *Value {
	return orUnknown(r, TextOf([]string{"", "/orders", "/orders/" + Hole, "/offers"}[r.IntN(4)]))
}

func anyStruct(r *rand.Rand) *Value {
	return record("n", anyNumber(r)).
		WithMember([]string{"done"}, anyFlag(r), Place{}).
		WithMember([]string{"path"}, anyText(r), Place{})
}

func orUnknown(r *rand.Rand, known *Value) *Value {
	if r.IntN(4) == 0 {
		known = UnknownOf(ID(100+r.IntN(3)), NoType, 0)
	}
	return known.Tainted(Taint(r.IntN(8)) * FromRandom)
}

// eachPair calls check with pairs of values of one type, and makes sure that it leaves them as they were.
func eachPair(t *testing.T, check func(a, b *Value)) {
	t.Helper()
	for seed := range uint64(500) {
		for _, generate := range []generator{anyNumber, anyFlag, anyText, anyStruct} {
			r, again := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 1))
			a, b := generate(r), generate(r)
			check(a, b)
			if !reflect.DeepEqual(a, generate(again)) || !reflect.DeepEqual(b, generate(again)) {
				t.Error("an operand has changed")
			}
			if t.Failed() {
				t.Fatalf("seed %d:\na = %+v\nb = %+v", seed, a, b)
			}
		}
	}
}

// covers reports whether wide claims nothing about a Go value that narrow does not.
func covers(wide, narrow *Value) bool {
	switch wide.Kind {
	case Unknown:
		return wide.Aspect != Rising || narrow.Kind == Number && float64(narrow.Num) >= wide.Float
	case Text:
		if prefix, _, open := strings.Cut(wide.Str, Hole); open {
			return strings.HasPrefix(narrow.Template(), prefix)
		}
	case Record:
		for _, f := range wide.Fields {
			if !covers(f.Value, narrow.Member(f.Name, NoType)) {
				return false
			}
		}
		return true
	}
	equal, known := CompareKnown(token.EQL, wide, narrow)
	return equal && known
}

func TestJoinCoversBoth(t *testing.T) {
	eachPair(t, func(a, b *Value) {
		joined := Join(a, b, 0)
		if !covers(joined, a) || !covers(joined, b) {
			t.Errorf("the join %+v leaves one out", joined)
		}
		if joined.Taint != a.Taint|b.Taint {
			t.Errorf("the join has the taint %b", joined.Taint)
		}
		if other := Join(b, a, 0); !covers(joined, other) || !covers(other, joined) {
			t.Errorf("the order matters: %+v, %+v", joined, other)
		}
	})
}

func TestJoinDependsOnItsCause(t *testing.T) {
	eachPair(t, func(a, b *Value) {
		if same := Join(a, a.Clone(), FromCounter); same.ID != a.ID || same.Taint != a.Taint {
			t.Errorf("a joined with itself is %+v", same)
		}
		if a.Kind != Record && a.ID != b.ID && !Join(a, b, FromCounter).DependsOn(FromCounter) {
			t.Error("the choice between two values does not depend on its cause")
		}
	})
}

func TestWidenCoversTheLaterValue(t *testing.T) {
	eachPair(t, func(before, after *Value) {
		widened := Widen(before, after, 200, FromCounter)
		if !covers(widened, after) || widened.Taint&after.Taint != after.Taint {
			t.Errorf("%+v leaves out the later value", widened)
		}
		if _, known := widened.Key(); known && before.ID != after.ID {
			t.Errorf("%+v is known, though it changes", widened)
		}
		if same := Widen(after, after.Clone(), 200, FromCounter); !reflect.DeepEqual(same, after) {
			t.Errorf("what does not change becomes %+v", same)
		}
	})
}

func TestWidenTellsCountersFromFlags(t *testing.T) {
	if !Widen(NumberOf(1), NumberOf(2), 200, FromCounter).DependsOn(FromCounter) {
		t.Error("a number that grows is no counter")
	}
	if Widen(False, True, 200, FromCounter).DependsOn(FromCounter) {
		t.Error("a flag is a counter")
	}
}
