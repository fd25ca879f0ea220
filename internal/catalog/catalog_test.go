package catalog_test

import (
	"slices"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

func TestCovers(t *testing.T) {
	for _, test := range []struct {
		pattern string
		yes, no []string
	}{
		{"net", []string{"net"}, []string{"net/http", "netx", "example.com/net"}},
		{"a.io/m/...", []string{"a.io/m", "a.io/m/p/q"}, []string{"a.io/mm", "a.io"}},
		{"a.io/m/v*", []string{"a.io/m/v2", "a.io/m/v85"}, []string{"a.io/m", "a.io/m/v2/p"}},
		{"a.io/m/v*/*/...", []string{"a.io/m/v2/p", "a.io/m/v2/p/q"}, []string{"a.io/m/v2"}},
	} {
		lib := catalog.Library{Packages: []string{test.pattern}}
		for _, importPath := range slices.Concat(test.yes, test.no) {
			if got := lib.Covers(importPath); got != slices.Contains(test.yes, importPath) {
				t.Errorf("%s covers %s: %t", test.pattern, importPath, got)
			}
		}
	}
}

func TestMatch(t *testing.T) {
	names := []string{"Do", "DoFunc", "Client.Do", "Client.Get", "HostClient.Do"}
	for pattern, want := range map[string][]string{
		"Do":         {"Do"},
		"Do*":        {"Do", "DoFunc"},
		"*":          {"Do", "DoFunc"},
		"Client.*":   {"Client.Do", "Client.Get"},
		"*Client.Do": {"Client.Do", "HostClient.Do"},
		"Client":     {},
	} {
		got := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !catalog.Match([]string{pattern}, name) })
		if !slices.Equal(got, want) {
			t.Errorf("%s matches %q, want %q", pattern, got, want)
		}
	}
}

func TestPackageChoosesByVersion(t *testing.T) {
	c := catalog.New(parse(t, `libraries:
  - {name: old, packages: [a.io/m], versions: {before: v1.2.0}}
  - {name: new, packages: [a.io/m], versions: {from: v1.2.0}}`))
	for version, want := range map[string]string{
		"v1.1.9": "old", "v1.2.0-rc.1": "old", "v0.0.0-20240101000000-abcdefabcdef": "old",
		"v1.2.0": "new", "v1.10.0": "new", "v3.0.0+incompatible": "new", "": "new", "(devel)": "new",
	} {
		if got := c.Package("a.io/m", version); len(got) != 1 || got[0].Name != want {
			t.Errorf("version %q has %d entries, want only %s", version, len(got), want)
		}
	}
}

func TestUserEntriesComeFirstAndStayTheirOwn(t *testing.T) {
	mine := catalog.New(parse(t, `{libraries: [{name: mine, packages: [net/http]}], words: {payments: [settle]}}`))
	if got := mine.Package("net/http", ""); len(got) < 2 || got[0].Name != "mine" {
		t.Errorf("got %d entries, want the user's and then the built-in ones", len(got))
	}
	if payments := mine.Words().Payments; !payments.In("SettleUp") || !payments.In("Refund") {
		t.Error("the words are not both the user's and the built-in ones")
	}
	plain := catalog.New(catalog.File{})
	if plain.Package("net/http", "")[0].Name == "mine" || plain.Words().Payments.In("SettleUp") {
		t.Error("one catalog's entries show in another")
	}
}

func TestSplit(t *testing.T) {
	for name, want := range map[string][]string{
		"ErrHTTPTimeout":    {"err", "http", "timeout"},
		"X-Idempotency-Key": {"x", "idempotency", "key"},
		"/v1/user_orders":   {"v1", "user", "orders"},
		"listIDs":           {"list", "ids"},
		"ENVÍO_fallido":     {"envío", "fallido"},
		"--":                nil,
	} {
		if got := catalog.Split(name); !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestList(t *testing.T) {
	list := catalog.List{"send mail", "throttl*"}
	type answers struct{ in, starts, ends, is bool }
	for name, want := range map[string]answers{
		"SendMail":     {true, true, true, true},
		"SendMailNow":  {true, true, false, false},
		"ErrThrottled": {true, false, true, false},
		"SendMailbox":  {},
		"Send":         {},
		"":             {},
	} {
		if got := (answers{list.In(name), list.Starts(name), list.Ends(name), list.Is(name)}); got != want {
			t.Errorf("%q: got %+v, want %+v", name, got, want)
		}
	}
}

func TestClassifyTakesTheLongestPhrase(t *testing.T) {
	words := catalog.New(catalog.File{}).Words()
	for name, want := range map[string]catalog.Failure{
		"ErrLimitExceeded":     {Class: catalog.Business},
		"ErrRateLimitExceeded": {Class: catalog.Transient},
		"ErrRetryable":         {Class: catalog.Transient, Ambiguous: true},
		"ErrNotRetryable":      {Class: catalog.Permanent},
		"connection refused":   {Class: catalog.Transient},
		"ErrVersionConflict":   {Class: catalog.Contended},
		"ErrNotFound":          {Class: catalog.Absent},
		"ErrBanana":            {},
	} {
		if got := words.Classify(name); got.Class != want.Class || got.Ambiguous != want.Ambiguous {
			t.Errorf("%s is %q, ambiguous %t; want %q, %t", name, got.Class, got.Ambiguous, want.Class, want.Ambiguous)
		}
	}
}

func TestStatusesAndCodes(t *testing.T) {
	for _, test := range []struct {
		got       catalog.Failure
		class     catalog.Class
		ambiguous bool
	}{
		{catalog.StatusFailure(400), catalog.Permanent, false},
		{catalog.StatusFailure(402), catalog.Business, false},
		{catalog.StatusFailure(409), catalog.Contended, false},
		{catalog.StatusFailure(429), catalog.Transient, false},
		{catalog.StatusFailure(503), catalog.Transient, true},
		{catalog.CodeFailure("Unavailable"), catalog.Transient, true},
		{catalog.CodeFailure("InvalidArgument"), catalog.Permanent, false},
		{catalog.CodeFailure("AlreadyExists"), catalog.Contended, false},
		{catalog.CodeFailure("Unknown"), "", false},
	} {
		if test.got.Class != test.class || test.got.Ambiguous != test.ambiguous {
			t.Errorf("%+v: want %q, ambiguous %t", test.got, test.class, test.ambiguous)
		}
	}
}
