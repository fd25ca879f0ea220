package retries

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/code/codetest"
	"github.com/retrylint/retrylint/internal/code/source"
	"github.com/retrylint/retrylint/internal/site"
)

const bank = `
-- example.com/m/bank/bank.go --
package bank

import (
	"errors"
	"fmt"
	"net/http"
)

var (
	ErrDeclined     = errors.New("no")
	ErrInsufficient = errors.New("too little")
	ErrUnavailable  = errors.New("later")
	ErrUnauthorized = errors.New("who")
	ErrInvalidSum   = errors.New("what")
)

func Pay(sum int) error {
	resp, err := http.Get("https://bank.example")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == 422 {
		return fmt.Errorf("pay: %w", ErrDeclined)
	}
	return nil
}

func Code(code func() string) error {
	if _, err := http.Get("https://bank.example"); err != nil {
		return err
	}
	switch code() {
	case "51":
		return fmt.Errorf("pay: %w", ErrInsufficient)
	case "05":
		return fmt.Errorf("pay: %w", ErrDeclined)
	}
	return nil
}

func Check(sum int) error {
	if sum < 0 {
		return ErrInvalidSum
	}
	_, err := http.Get("https://bank.example")
	return err
}

func Quote() error {
	if err := Pay(1); err != nil {
		return fmt.Errorf("quote: %v", err)
	}
	return nil
}

func Forgive() error {
	if err := Pay(1); !errors.Is(err, ErrDeclined) {
		return err
	}
	return nil
}

func Rates() error {
	if err := rates(); err != nil {
		return fmt.Errorf("rates: %w", err)
	}
	return nil
}

func rates() error {
	if _, err := http.Get("https://bank.example"); err != nil {
		return ErrUnavailable
	}
	return nil
}

func Session() error {
	if _, err := http.Get("https://bank.example"); err != nil {
		return ErrUnauthorized
	}
	return nil
}

type Gateway interface {
	Charge() error
}
-- example.com/m/port/port.go --
package port

import "errors"

var (
	ErrOutOfStock  = errors.New("none left")
	ErrForbidden   = errors.New("not you")
	ErrInvalidSlot = errors.New("not there")
)

type Store interface {
	Reserve() error
	GetSlot() error
}
`

// retryOf returns the site of three attempts at a call, which stop if a condition holds.
func retryOf(t *testing.T, call, stop string) (*site.Site, *packages.Package) {
	t.Helper()
	pkg := codetest.Load(t, bank+fmt.Sprintf(`-- example.com/m/app/app.go --
package app

import (
	"errors"
	"time"

	"example.com/m/bank"
	"example.com/m/port"
)

var _ = errors.Is

func Run(sum int, code func() string, g bank.Gateway, s port.Store) (err error) {
	for n := range 3 {
		if err = %s; err == nil || %s {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
`, call, stop))
	src := source.New(func() source.Options { return source.Options{} })
	model := New(src, func() Options { return Options{Catalog: catalog.New(catalog.File{})} })
	found := codetest.Result[*site.Package](t, model, pkg)
	if len(found.Sites) != 1 {
		t.Fatalf("found %d sites, and the faults %v", len(found.Sites), found.Faults)
	}
	return found.Sites[0], pkg
}

func TestOwnErrors(t *testing.T) {
	for _, test := range []struct {
		name, call, stop string
		hopeless         string
	}{
		{"made of a status", "bank.Pay(1)", "false", "ErrDeclined returned"},
		{"stopped", "bank.Pay(1)", "errors.Is(err, bank.ErrDeclined)", ""},
		{"compared though wrapped", "bank.Pay(1)", "err == bank.ErrDeclined", "ErrDeclined returned"},
		{"one of several", "bank.Code(code)", "errors.Is(err, bank.ErrInsufficient)", "ErrDeclined returned"},
		{"the other of several", "bank.Code(code)", "errors.Is(err, bank.ErrDeclined)", "ErrInsufficient returned"},
		{"made of an argument", "bank.Check(sum)", "false", "ErrInvalidSum returned"},
		{"ruled out by a constant", "bank.Check(1)", "false", ""},
		{"flattened", "bank.Quote()", "errors.Is(err, bank.ErrDeclined)", "ErrDeclined returned as text"},
		{"kept back", "bank.Forgive()", "false", ""},
		{"made of every failure", "bank.Session()", "false", ""},
		{"declared", "s.Reserve()", "false", "ErrOutOfStock declared, ErrForbidden declared"},
		{"declared and stopped", "s.Reserve()", "errors.Is(err, port.ErrOutOfStock)", "ErrForbidden declared"},
		{"declared for a read", "s.GetSlot()", "false", "ErrForbidden declared, ErrInvalidSlot declared"},
		{"declared for other functions", "g.Charge()", "false", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, _ := retryOf(t, test.call, test.stop)
			var got []string
			for _, e := range s.Errors.Hopeless() {
				got = append(got, e.Failure.Name+" "+string(e.Origin))
				if e.Flattened {
					got[len(got)-1] += " as text"
				}
			}
			if strings.Join(got, ", ") != test.hopeless {
				t.Errorf("retries %q, want %q", got, test.hopeless)
			}
		})
	}
}

func TestClosedErrors(t *testing.T) {
	for call, want := range map[string]bool{"bank.Rates()": true, "bank.Session()": false, "bank.Pay(1)": false, "s.Reserve()": false} {
		if s, _ := retryOf(t, call, "false"); s.Errors.AllPass() != want {
			t.Errorf("%s: all errors pass: %v, want %v", call, !want, want)
		}
	}
}

func TestWitnessCrossesPackages(t *testing.T) {
	s, pkg := retryOf(t, "bank.Pay(1)", "errors.Is(err, bank.ErrInsufficient) || errors.Is(err, bank.ErrUnauthorized)")
	var got []string
	for _, e := range s.Errors.Hopeless()[0].Witness {
		pos := pkg.Fset.Position(e.Pos)
		got = append(got, fmt.Sprintf("%s:%d: %s", path.Base(pos.Filename), pos.Line, e.Text))
	}
	want := []string{
		"bank.go:18: http.Get gets HTTP 422",
		"bank.go:23: the status is 422",
		"bank.go:24: ErrDeclined is returned here",
		"app.go:15: the error is not ErrInsufficient or ErrUnauthorized",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
