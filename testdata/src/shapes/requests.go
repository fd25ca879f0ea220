package shapes

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
)

type keyInContext struct{}

func chosenKey(ctx context.Context) string {
	key, _ := ctx.Value(keyInContext{}).(string)
	return key
}

func randomKey() string {
	b := make([]byte, 16)
	rand.Read(b)
	return fmt.Sprintf("%x", b)
}

// Unless the caller has chosen a key, each attempt draws one.
func KeyOrDefault(ctx context.Context, base string) (err error) {
	for range 2 { // want "freshkey"
		req, _ := http.NewRequestWithContext(ctx, http.MethodPost, base+"/payments", nil)
		if key := chosenKey(ctx); key != "" {
			req.Header.Set("Idempotency-Key", key)
		} else {
			req.Header.Set("Idempotency-Key", randomKey())
		}
		if _, err = http.DefaultClient.Do(req); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

// The method, the path and a long form are the caller's.
func call(method, path string, fields map[string]string) (err error) {
	for range 2 {
		form := url.Values{}
		for name, value := range fields {
			form.Set(name, value)
		}
		req, _ := http.NewRequest(strings.ToUpper(method), "https://exchange.example"+path, strings.NewReader(form.Encode()))
		if _, err = http.DefaultClient.Do(req); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

// Closing a position places an order, whatever the function is called.
func ClosePosition() error {
	return call("post", "/v1/orders", map[string]string{ // want "unkeyedwrite"
		"a": "", "b": "", "c": "", "d": "", "e": "", "f": "", "g": "", "h": "", "i": "",
		"j": "", "k": "", "l": "", "m": "", "n": "", "o": "", "p": "", "q": "", "r": "",
	})
}

func OpenPosition(ref string) error {
	return call("post", "/v1/orders", map[string]string{"clientOrderId": ref})
}

func CancelEverything() error { return call("post", "/v1/orders", nil) }

type Conn interface {
	Run(ctx context.Context, statement string) Rows
}

type Rows interface{ Drain() error }

// The statement is known by its text, though no driver is in sight.
func CountVisit(ctx context.Context, c Conn) (err error) {
	for range 2 { // want "unkeyedwrite"
		if err = c.Run(ctx, "UPDATE pages SET visits = visits + 1").Drain(); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

func ResetVisits(ctx context.Context, c Conn) (err error) {
	for range 2 {
		if err = c.Run(ctx, "UPDATE pages SET visits = 0").Drain(); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

// An UndecodableError has a status, but no failed status is one.
type UndecodableError struct{ StatusCode int }

func (*UndecodableError) Error() string { return "undecodable answer" }

var passing = strings.Fields(os.Getenv("PASSING"))

func mayPass(err error) bool {
	if _, ok := errors.AsType[*UndecodableError](err); ok {
		return true
	}
	for _, ending := range passing {
		if strings.HasSuffix(err.Error(), ending) {
			return true
		}
	}
	return false
}

// The errors that are retried are in a list that is not known.
func ByUnknownList(ctx context.Context, s Store) (err error) {
	for range 2 {
		if _, err = s.Load(ctx, "list"); err == nil || !mayPass(err) {
			break
		}
	}
	return err
}

func hooked(base string, hook func(*http.Request) error) error {
	req, _ := http.NewRequest(http.MethodPost, base+"/payments", nil)
	req.Header.Set("Idempotency-Key", randomKey())
	if err := hook(req); err != nil {
		return err
	}
	_, err := http.DefaultClient.Do(req)
	return err
}

// The random value that the hook sees is a key, so the passes are still attempts.
func KeyThroughHook(base string, hook func(*http.Request) error) (err error) {
	for range 2 { // want "freshkey"
		if err = hooked(base, hook); !os.IsTimeout(err) {
			break
		}
	}
	return err
}
