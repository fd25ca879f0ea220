package main

import (
	"strings"
	"testing"
)

const whySource = `-- a.go --
package m

import (
	"context"
	"time"
)

type API interface {
	Fetch(ctx context.Context, name string) error
}

// Each has a loop over items.
func Each(ctx context.Context, api API, names []string) {
	for _, name := range names {
		if api.Fetch(ctx, name) != nil {
			continue
		}
	}
}

func Blind(ctx context.Context, api API) (err error) {
	for n := range 3 {
		if err = api.Fetch(ctx, "a"); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func waitForIndex(ctx context.Context, api API) (err error) {
	for n := range 3 {
		if err = api.Fetch(ctx, "a"); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

//retrylint:ignore blindretry the API has no error codes
func Ignored(ctx context.Context, api API) (err error) {
	for n := range 3 {
		if err = api.Fetch(ctx, "a"); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func Once(ctx context.Context, api API, names []string) error {
	for _, name := range names {
		return api.Fetch(ctx, name)
	}
	return nil
}
`

func TestWhy(t *testing.T) {
	t.Parallel()
	p := newModule(t, whySource)
	for place, want := range map[string][]string{
		"a.go:14":    {"the loop in Each is no retry", "another item", "[work.item]"},
		"a.go:12":    {"a.go:14:2: the loop in Each"},
		"a.go:22:2:": {"retry in Blind (loop)", "api.Fetch at a.go:23", "[unseen.interface]", "hotretry        quiet: it pauses"},
		"a.go:26":    {"retry in Blind", "blindretry      warning: api.Fetch", "weakbackoff     not shown: the rule is off"},
		"a.go:32":    {"wait in waitForIndex", `("waitForIndex") [guess wait.function]; to overrule: //retrylint:write`},
		"a.go:43":    {"not shown: a comment ignores it"},
		"a.go:53":    {"[loop.no-cycle]"},
		"a.go:9":     {"there is no loop here", "a.go:14: loop in Each"},
	} {
		p.lint("why", place).exits(0).says(want...)
	}
	p.lint("why", "-strict", "a.go:32").exits(0).says("retry in waitForIndex")
	p.lint("why", "a.go").exits(2).says("why takes one place")
	p.lint("why", "b.go:1").exits(2).says("b.go")
	p.lint("sites").exits(0).says("because     its function is named for waiting")
	p.lint("sites", "-all").exits(0).says("a.go:14:2: no retry in Each: the next pass works on another item")
	p.lint("sites", "-all", "-json").exits(0).says(`"rejected"`, `"id": "work.item"`, `"id": "wait.function"`)

	p.write("b.go", "package m\n\nvar _ int = \"\"\n")
	p.lint("why", "a.go:14").exits(2).says("a.go was not analyzed")
}

func TestWhyAgreesWithARunOnWhatIsWiredIn(t *testing.T) {
	t.Parallel()
	p := newModule(t, `
-- billing/billing.go --
package billing

import (
	"os"
	"time"
)

type Gateway interface{ Run(order string) error }

type Service struct{ gateway Gateway }

func New(g Gateway) *Service { return &Service{g} }

func (s *Service) Settle(order string) (err error) {
	for n := range 3 {
		if err = s.gateway.Run(order); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
-- main.go --
package main

import (
	"net/http"
	"strings"

	"example.com/m/billing"
)

type bank struct{}

func (bank) Run(order string) error {
	resp, err := http.Post("https://bank.example/charges", "text/plain", strings.NewReader(order))
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func main() { _ = billing.New(bank{}).Settle("a") }
`)
	p.lint().exits(1).says("billing.go:15:2: unkeyedwrite: error")
	p.lint("why", "billing/billing.go:15").exits(0).says("unkeyedwrite    error: ")

	p.write("samples/a.go", "package samples\n\nvar _ = undeclared\n")
	o := p.lint("why", "billing/billing.go:15").exits(0).says("unkeyedwrite    error: ", "some packages could not be analyzed")
	if strings.Contains(o.stderr, "undeclared") {
		t.Errorf("another package's error is shown: %v", o)
	}
}
