package budget_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/retrylint/retrylint/internal/analysis/agents"
	"github.com/retrylint/retrylint/internal/analysis/budget"
	"github.com/retrylint/retrylint/internal/analysis/retries"
	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/settings/policy"
	"github.com/retrylint/retrylint/internal/settings/symbol"
)

const bury = symbol.Symbol(codetest.Module + ".bury")

func analyze(t *testing.T, archive string) *budget.Package {
	t.Helper()
	src := source.New(func() source.Options { return source.Options{} })
	options := retries.Options{Catalog: catalog.New(catalog.File{})}
	p := &policy.Policy{Entries: []*policy.Entry{{Sinks: []symbol.Symbol{bury}}}}
	a := budget.New(src, retries.New(src, func() retries.Options { return options }),
		agents.New(src, func(*analysis.Pass) bool { return false }), func(*analysis.Pass) *policy.Policy { return p })
	found := codetest.Result[*budget.Package](t, a, codetest.Load(t, archive))
	if len(found.Faults) > 0 {
		t.Fatal(found.Faults)
	}
	return found
}

func requests(found *budget.Package) string {
	var lines []string
	for _, r := range found.Requests {
		lines = append(lines, fmt.Sprintf("%s=%d", r.Func, r.Retries))
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

// retrying returns a function that makes a number of retries, and runs some code after each failure.
func retrying(name string, count int, after string) string {
	return fmt.Sprintf(`func %s() (err error) {
		for range %d {
			if err = send(); err == nil {
				return nil
			}
			%s
			time.Sleep(time.Second)
		}
		return err
	}
	`, name, count+1, after)
}

var prelude = `package m
import ("net/http"; "time")
var (send func() error; flag bool; tokens int; _ http.Handler)
func bury(error) {}
` + retrying("two", 2, "") + retrying("four", 4, "")

const handler = "(w http.ResponseWriter, r *http.Request)"

func TestSpending(t *testing.T) {
	shared := retrying("metered", 8, "if tokens == 0 { return err }; tokens--") + `
		type job interface{ do() }
		type small struct{}; func (small) do() { two() }
		type large struct{}; func (*large) do() { four() }
		var next job
		var table = map[string]func() error{"a": two, "b": four}
		func with(f func() error) { f() }
	`
	for body, want := range map[string]string{
		"two(); four()":                     "h=6",
		"if flag { two() } else { four() }": "h=4",
		"for flag { two() }":                "h=2",
		"next.do()":                         "h=4",
		"table[r.Method]()":                 "h=4",
		"with(two)":                         "h=2",
		"metered()":                         "",
	} {
		if got := requests(analyze(t, prelude+shared+"func h"+handler+"{"+body+"}")); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}

func TestSpendingCrossesPackages(t *testing.T) {
	found := analyze(t, "-- example.com/m/low/low.go --\n"+prelude+`func Both() { two(); four() }
-- example.com/m/app/app.go --
		package app
		import ("net/http"; low "example.com/m/low")
		func h`+handler+`{ low.Both() }`)
	if got := requests(found); got != "h=6" {
		t.Fatalf("got %q", got)
	}
	if s, call := found.Requests[0].Draws[0].Place(); s != nil || !call.IsValid() {
		t.Error("a site of another package must be shown at the call that leads to it")
	}
}

func TestTheOrderOfDeclarationsDoesNotMatter(t *testing.T) {
	code := prelude + `
		func ping() { two(); if flag { pong() } }
		func pong() { four(); if flag { ping() } }
		func a` + handler + `{ ping() }
		func b` + handler + `{ pong() }`
	r := rand.New(rand.NewPCG(7, 8))
	for range 8 {
		text := codetest.Shuffle(t, r, code)
		if got := requests(analyze(t, text)); got != "a=6 b=6" {
			t.Fatalf("got %q for\n%s", got, text)
		}
	}
}

func TestDeadLettersAbove(t *testing.T) {
	found := analyze(t, prelude+`
		func park(err error) { bury(err) }
		func careful() { if err := two(); err != nil { park(err) } }
		func careless() { four() }`)
	got := map[string]bool{}
	for s, letters := range found.DeadLetters {
		got[s.Func] = slices.Contains(letters, bury)
	}
	if len(got) != 2 || !got["two"] || got["four"] {
		t.Errorf("the sites whose callers reach the dead letter are %v", got)
	}
}
