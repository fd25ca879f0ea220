package ir_test

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/ir"
)

const declarations = `
type Box[T any] struct { Item T; Next *Box[T] }
func (b *Box[T]) Put(item T) { b.Item = item }
type Fault int
func (Fault) Error() string { return "" }
const Busy Fault = 3
var table = map[string]float64{"a": 0.5}
func items(yield func(int) bool) {}
`

// statements are forms of code, with # where a block goes and @ for a function's number.
var statements = []string{
	"n += 2", "box.Put(n)", "box = box.Next", `table["é\x00"] = -1e300`, "err = Busy", "n = len(list[1:]) + list[n]",
	"err = f@(n, box, list, ch)", "defer f@(0, nil, nil, nil)", "_, _ = err.(Fault)", "ch <- -n",
	"if err != nil { # ; return err }", "if n > 3 { # } else { # }", "for n < 9 { # }", "for i := range list { n = i; # }",
	"for n = range items { # }", "go func() (err error) { # ; return }()", "select { case n = <-ch: # ; case ch <- 1: }",
	`switch n { case 1: # ; case 2: panic("no") }`,
}

const functions = 3

func randomBlock(r *rand.Rand, depth int) string {
	var lines []string
	for range r.IntN(depth + 1) {
		line := strings.ReplaceAll(statements[r.IntN(len(statements))], "@", fmt.Sprint(r.IntN(functions)))
		for strings.Contains(line, "#") {
			line = strings.Replace(line, "#", randomBlock(r, depth-1), 1)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func randomPackage(r *rand.Rand, importPath string) string {
	text := "-- " + importPath + "/p.go --\npackage p\n" + declarations
	for i := range functions {
		text += fmt.Sprintf("func f%d(n int, box *Box[int], list []int, ch chan int) (err error) {\n%s\nreturn\n}\n", i, randomBlock(r, 4))
	}
	return text
}

func encoded(t *testing.T, fact *ir.Fact) []byte {
	t.Helper()
	var buf bytes.Buffer
	if err := gob.NewEncoder(&buf).Encode(fact); err != nil {
		t.Fatal(err)
	}
	return buf.Bytes()
}

// transmit returns a fact as an importer gets it under go vet.
func transmit(t *testing.T, fact *ir.Fact) *ir.Fact {
	t.Helper()
	data, received := encoded(t, fact), &ir.Fact{}
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(received); err != nil {
		t.Fatal(err)
	}
	// Caches are keyed by these bytes.
	if !bytes.Equal(encoded(t, received), data) {
		t.Error("a fact is encoded otherwise once it has been decoded")
	}
	return received
}

// exported returns the exported fields of a unit, by way of another codec than the fact's.
// Neither the interpreter nor gob tells an empty list from none.
func exported(t *testing.T, unit *ir.Unit) string {
	t.Helper()
	text, err := json.Marshal([]any{unit, unit.Code()})
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "[]", "null")
}

func TestCodeSurvivesItsFact(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		const low, middle = codetest.Module + "/low", codetest.Module + "/middle"
		text := randomPackage(r, low)
		sent := lower(t, codetest.Load(t, text))
		if exported(t, lower(t, codetest.Load(t, text))) != exported(t, sent) {
			t.Fatalf("seed %d: the same code is lowered in two ways:\n%s", seed, text)
		}

		// The middle package passes the code on without decoding it.
		fact := transmit(t, ir.NewProgram(sent, nil).Export("v1.2.3"))
		if fact.Version() != "v1.2.3" {
			t.Fatalf("the version became %q", fact.Version())
		}
		fact = transmit(t, ir.NewProgram(lower(t, codetest.Load(t, randomPackage(r, middle))), []*ir.Fact{fact}).Export(""))
		received := ir.NewProgram(&ir.Unit{Path: "top"}, []*ir.Fact{fact}).Unit(low)
		if received == nil || exported(t, received) != exported(t, sent) {
			t.Fatalf("seed %d: the code changes on its way:\n%s", seed, text)
		}
		checkLinks(t, sent, received)
	}
}

// checkLinks compares what is not encoded, and so must be rebuilt.
func checkLinks(t *testing.T, sent, received *ir.Unit) {
	t.Helper()
	for i, fn := range received.Funcs() {
		if received.Func(fn.Name) != fn || fn.Unit() != received || !reflect.DeepEqual(fn.LiveIn(), sent.Funcs()[i].LiveIn()) {
			t.Errorf("%s is not linked", fn.Name)
		}
	}
	for i, callee := range received.Code().Callees {
		if want := sent.Code().Callees[i]; callee.Symbol() != want.Symbol() || callee.Signature() != received.Code().Types[want.Type] {
			t.Errorf("the callee %s is not linked", want.Symbol())
		}
	}
	for i, typ := range received.Code().Types {
		if typ.Elem() != received.Code().Types[sent.Code().Types[i].ElemID] {
			t.Errorf("type %d is not linked", i)
		}
	}
	for _, maker := range sent.Makers {
		if fn := received.Maker(maker.Name); fn == nil || fn.Name != maker.Func {
			t.Errorf("the maker of %s is not linked", maker.Name)
		}
	}
}
