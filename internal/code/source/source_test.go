package source_test

import (
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
)

func TestWhichBodiesAreRead(t *testing.T) {
	const code = `
		var hook = func() {}
		func Plain() { _ = func() {} }
		func WithRetry(op func() error) {}
		func RetryCount() {}
	`
	archive := func(dir, name string) string {
		return "-- " + dir + "/a.go --\npackage " + name + code + "\n-- " + dir + "/a_test.go --\npackage " + name + "\nfunc helper() {}\n"
	}
	for _, c := range []struct {
		dir, name string
		options   source.Options
		want      string
	}{
		{codetest.Module, "m", source.Options{}, "Plain Plain$1 WithRetry RetryCount init init$1"},
		{codetest.Module, "m", source.Options{Tests: true}, "Plain Plain$1 WithRetry RetryCount helper init init$1"},
		{"example.com/dep", "dep", source.Options{Tests: true}, "WithRetry init"},
		{"example.com/retry/dep", "dep", source.Options{}, "WithRetry init"},
		{"example.com/dep", "backoff", source.Options{}, "Plain Plain$1 WithRetry RetryCount init"},
	} {
		analyzer := source.New(func() source.Options { return c.options })
		var got []string
		for _, fn := range codetest.Result[*source.Package](t, analyzer, codetest.Load(t, archive(c.dir, c.name))).Funcs {
			got = append(got, fn.Name())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("of package %s in %s, with %+v, it reads %v, want %s", c.name, c.dir, c.options, got, c.want)
		}
	}
}

func TestWhatIsStandard(t *testing.T) {
	for origin, want := range map[source.Origin]bool{
		{ImportPath: "net/http"}:                                    true,
		{ImportPath: "vendor/golang.org/x/net/idna", Module: "std"}: true,
		{ImportPath: "billing/pay", Module: "billing"}:              false,
		{ImportPath: "command-line-arguments"}:                      false,
		{ImportPath: "example.com/pay"}:                             false,
	} {
		if origin.Standard() != want {
			t.Errorf("%+v is standard: want %t", origin, want)
		}
	}
}

func TestAModuleWithoutADotIsNotTheStandardLibrary(t *testing.T) {
	for _, c := range []struct {
		imported, importer string
		want               bool
	}{
		{"net/http", "example.com/shop", true},
		{"net/http", "shop/pay", true},
		{"shop/bank", "shop/pay", false},
		{"shop", "shop/pay", false},
		{"example.com/bank", "shop/pay", false},
	} {
		if got := source.IsStandard(c.imported, c.importer); got != c.want {
			t.Errorf("IsStandard(%q, %q) = %v", c.imported, c.importer, got)
		}
	}
}
