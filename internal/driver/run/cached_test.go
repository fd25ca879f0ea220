package run

import (
	"encoding/json"
	"fmt"
	"go/token"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/txtar"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/driver/cache"
	"github.com/retrylint/retrylint/internal/driver/load"
	"github.com/retrylint/retrylint/internal/suite"
)

// shop is a module in which each «name» is one of that name's choices.
const shop = `
-- .git --
-- go.mod --
module example.com/shop

go 1.26

require example.com/retry «version»
-- vendor/modules.txt --
# example.com/retry «version»
## explicit; go 1.26
example.com/retry
example.com/retry/limits
-- vendor/example.com/retry/limits/limits.go --
package limits

const Most = «dependency»
-- vendor/example.com/retry/retry.go --
package retry

import "example.com/retry/limits"

func Do(op func() error) (err error) {
	for range limits.Most {
		if err = op(); err == nil {
			break
		}
		println("again")
	}
	return err
}
-- .retrylint.yml --
«configuration»
-- tuning/tuning.go --
package tuning

const Tries = «constant»
-- bank/bank.go --
package bank

type API interface {
	Transfer(idempotencyKey string) error
	«directive»
	Stamp() error
}

«shift»
func Pay(api API, order string) error { return «callee» }

func Audit(api API) { «bystander» }

type Till struct{ send func() error }

func NewTill(api API) *Till {
	t := &Till{send: func() error { return api.Transfer("") }}
	return t
}

func (t *Till) Ring() error { return t.send() }

func (t *Till) Close() { t.send = nil }

func (t *Till) Reset(api API) { «setter» }
-- adapter/adapter.go --
package adapter

import "example.com/shop/bank"

type Store struct{ API bank.API }

func (s Store) Save() error { return «implementation» }
-- orders/orders.go --
package orders

import (
	"example.com/retry"
	"example.com/shop/bank"
	"example.com/shop/tuning"
)

func Settle(api bank.API, order string) (err error) {
	«ignore»
	for range tuning.Tries {
		if err = bank.Pay(api, order); err == nil {
			return nil
		}
		println("again")
	}
	return err
}

type Saver interface{ Save() error }

func Keep(s Saver) error { return retry.Do(s.Save) }
-- orders/orders_test.go --
package orders
«test»
-- main.go --
package main

import (
	"example.com/retry"
	"example.com/shop/adapter"
	"example.com/shop/bank"
	"example.com/shop/orders"
)

func main() {
	_ = orders.Keep(adapter.Store{})
	_ = retry.Do(bank.NewTill(adapter.Store{}.API).Ring)
	_ = retry.Do(func() error { return orders.Settle(adapter.Store{}.API, "1") })
}
`

var choices = []struct {
	name    string
	options []string
}{
	{"callee", []string{`api.Transfer("")`, `api.Transfer(order)`, `api.Stamp()`, `undeclared`}},
	{"constant", []string{"3", "7"}},
	{"implementation", []string{`s.API.Transfer("")`, `s.API.Stamp()`}},
	{"directive", []string{"", "//retrylint:write"}},
	{"ignore", []string{"", "//retrylint:ignore blindretry it is harmless"}},
	{"configuration", []string{"", "profile: strict", "exclude: [orders]", "writes: [{func: example.com/shop/bank.API.Stamp}]"}},
	{"version", []string{"v1.0.0", "v1.1.0"}},
	{"dependency", []string{"2", "4"}},
	{"test", []string{"", "func retryable() {}"}},
	{"bystander", []string{"", "println(func() error { return api.Stamp() }())"}},
	{"shift", []string{"// Pay pays.", "// Pay pays.\n// It may fail."}},
	{"setter", []string{"", "t.send = nil"}},
}

// writeShop writes the module with the chosen options.
func writeShop(t *testing.T, dir string, chosen []int) string {
	t.Helper()
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOWORK", "off")
	text := shop
	for i, choice := range choices {
		text = strings.ReplaceAll(text, "«"+choice.name+"»", choice.options[chosen[i]])
	}
	for _, file := range txtar.Parse([]byte(text)).Files {
		name := filepath.Join(dir, file.Name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, file.Data, 0o666))
	}
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cached returns all of a run's result as text, and the packages whose findings it has worked out.
func cached(t *testing.T, dir string, store *cache.Store, patterns ...string) (text string, judged []string) {
	t.Helper()
	listing, err := load.Query{Dir: dir, Patterns: patterns, Cache: store}.List(t.Context())
	if err != nil {
		t.Error(err)
		return "", nil
	}
	s := suite.New(func() suite.Settings { return suite.Settings{AllFixes: true} })
	var mu sync.Mutex
	judge := s.Judge.Run
	s.Judge.Run = func(pass *analysis.Pass) (any, error) {
		mu.Lock()
		judged = append(judged, pass.Pkg.Name())
		mu.Unlock()
		return judge(pass)
	}
	result, err := Cached(listing.Open(), s)
	if err != nil {
		t.Error(err)
		return "", nil
	}
	data, err := json.MarshalIndent([]any{result.Findings, result.Sites, result.Rejected, result.Problems, result.Gaps, result.Scopes}, "", " ")
	if err != nil {
		t.Error(err)
	}
	slices.Sort(judged)
	return string(data), judged
}

func TestRandomEditsGiveWhatAFreshRunDoes(t *testing.T) {
	random, dir, store := rand.New(rand.NewPCG(1, 2)), t.TempDir(), cache.Open(t.TempDir())
	chosen, outcomes := make([]int, len(choices)), map[string]bool{}
	rounds := 4
	if testing.Short() {
		rounds = 1
	}
	for range rounds {
		for _, i := range random.Perm(len(choices)) {
			options := len(choices[i].options)
			chosen[i] = (chosen[i] + 1 + random.IntN(options-1)) % options
			writeShop(t, dir, chosen)
			pattern := []string{"./...", "./...", ".", "./orders"}[random.IntN(4)]
			got, _ := cached(t, dir, store, pattern)
			want, _ := cached(t, dir, nil, pattern)
			if outcomes[want] = true; got != want {
				t.Fatalf("after an edit of the %s, with %v, %s gives\n%s\nwant\n%s", choices[i].name, chosen, pattern, got, want)
			}
			if choices[0].options[chosen[0]] == "undeclared" {
				chosen[0] = 0
			}
		}
	}
	if len(outcomes) < 3*rounds {
		t.Errorf("the edits gave only %d different results, which proves little", len(outcomes))
	}
}

func TestOnlyWhatAnEditReachesIsAnalyzed(t *testing.T) {
	chosen, store := make([]int, len(choices)), cache.Open(t.TempDir())
	dir := writeShop(t, t.TempDir(), chosen)
	first, _ := cached(t, dir, store, "./...")
	if again, judged := cached(t, dir, store, "./..."); again != first || judged != nil {
		t.Errorf("a second run analyzes %q, and gives\n%s\nwant\n%s", judged, again, first)
	}
	elsewhere := writeShop(t, t.TempDir(), chosen)
	if got, judged := cached(t, elsewhere, store, "./..."); got != strings.ReplaceAll(first, dir, elsewhere) || judged != nil {
		t.Errorf("a run on a copy analyzes %q, and gives\n%s", judged, got)
	}
	chosen[2] = 1
	if _, judged := cached(t, writeShop(t, dir, chosen), store, "./..."); !slices.Equal(judged, []string{"adapter", "main"}) {
		t.Errorf("after an edit of adapter, %q are analyzed", judged)
	}
}

func TestAnImporterIsAnalyzedOnlyIfItHasReadWhatIsEdited(t *testing.T) {
	for edited, want := range map[string][]string{
		"bystander": {"bank"},
		"callee":    {"bank", "main", "orders"},
		"shift":     {"bank", "main", "orders"},            // their traces name its lines
		"setter":    {"adapter", "bank", "main", "orders"}, // each has looked for the stores to the field
		"directive": {"adapter", "bank", "main", "orders"},
		"constant":  {"main", "orders", "tuning"},
	} {
		chosen, store := make([]int, len(choices)), cache.Open(t.TempDir())
		dir := writeShop(t, t.TempDir(), chosen)
		cached(t, dir, store, "./...")
		for i, choice := range choices {
			if choice.name == edited {
				chosen[i] = 1
			}
		}
		got, judged := cached(t, writeShop(t, dir, chosen), store, "./...")
		if fresh, _ := cached(t, dir, nil, "./..."); got != fresh || !slices.Equal(judged, want) {
			t.Errorf("after an edit of the %s, %q are analyzed, want %q; they give\n%s\nwant\n%s", edited, judged, want, got, fresh)
		}
		if _, judged := cached(t, dir, store, "./..."); judged != nil {
			t.Errorf("the run after an edit of the %s has not kept %q", edited, judged)
		}
	}
}

func TestCachedFindsWhatRunFinds(t *testing.T) {
	dir := writeShop(t, t.TempDir(), make([]int, len(choices)))
	listing, err := load.Query{Dir: dir, Patterns: []string{"./..."}}.List(t.Context())
	must(t, err)
	s := suite.New(func() suite.Settings { return suite.Settings{} })
	live, err := Run(listing.Check(), s)
	must(t, err)
	plain, err := Cached(listing.Open(), s)
	must(t, err)
	if got, want := fmt.Sprint(plain.Findings), fmt.Sprint(live.Findings); got != want || len(live.Findings) == 0 {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestADamagedOrSharedCacheChangesNothing(t *testing.T) {
	dir, folder := writeShop(t, t.TempDir(), make([]int, len(choices))), t.TempDir()
	want, _ := cached(t, dir, nil, "./...")
	random := rand.New(rand.NewPCG(3, 4))
	for range 3 {
		var runs sync.WaitGroup
		for range 2 {
			runs.Go(func() {
				if got, _ := cached(t, dir, cache.Open(folder), "./..."); got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
		runs.Wait()
		must(t, filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(name)
			switch damage := random.IntN(6); {
			case err != nil || len(data) == 0 || damage > 2:
				return err
			case damage == 0:
				return os.Remove(name)
			case damage == 1:
				data = data[:len(data)/2]
			default:
				data[random.IntN(len(data))] ^= 1
			}
			return os.WriteFile(name, data, 0o666)
		}))
	}
}

// A new field of a result, a finding or a site must be one that gob carries and that detach reaches.
func TestEveryFieldOfAResultCanBeStored(t *testing.T) {
	cut := []reflect.Type{reflect.TypeFor[*catalog.Library](), reflect.TypeFor[*catalog.Call]()}
	seen := map[reflect.Type]bool{}
	var check func(path string, typ reflect.Type)
	check = func(path string, typ reflect.Type) {
		if seen[typ] || typ.Implements(nodeType) || slices.Contains(cut, typ) {
			return
		}
		seen[typ] = true
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Array:
			check(path, typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				if !field.IsExported() {
					t.Errorf("%s.%s is not exported, so the cache loses it", path, field.Name)
				} else if typ != reflect.TypeFor[Result]() || !slices.Contains(liveFields, field.Name) {
					check(path+"."+field.Name, field.Type)
				}
			}
		case reflect.Map:
			for _, part := range []reflect.Type{typ.Key(), typ.Elem()} {
				if part == reflect.TypeFor[token.Pos]() || part.Kind() > reflect.Complex128 && part.Kind() != reflect.String {
					t.Errorf("%s is a map of %s, which detach does not enter", path, part)
				}
			}
		case reflect.Interface, reflect.Func, reflect.Chan:
			t.Errorf("%s is a %s, which the cache cannot hold", path, typ.Kind())
		}
	}
	check("Result", reflect.TypeFor[Result]())
}
