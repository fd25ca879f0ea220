package idioms

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"io"
	"net/http"
	"syscall"
	"time"
)

type Msg struct{ ID, Body string }
type Client struct {
	hc   *http.Client
	base string
	keys map[string]string
}

func statusOf(err error) int {
	var e *APIError
	if errors.As(err, &e) {
		return e.Status
	}
	return 0
}

func again(ctx context.Context, f func() error) (err error) {
	for i := range 3 {
		if err = f(); !transient(err) {
			return
		}
		pause(i)
	}
	return
}

func (c *Client) send(r *http.Request) error {
	resp, err := c.hc.Do(r)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 300 {
		return &APIError{Status: resp.StatusCode}
	}
	return nil
}

func newCharge(ctx context.Context, b []byte) *http.Request {
	r, _ := http.NewRequestWithContext(ctx, "POST", "https://pay.example/v1/charges", bytes.NewReader(b))
	return r
}

func (c *Client) put(ctx context.Context, r io.Reader) error {
	q, _ := http.NewRequestWithContext(ctx, "PUT", c.base, r)
	return c.send(q)
}

func digest(b []byte) string { h := sha256.New(); h.Write(b); return fmt.Sprintf("%x", h.Sum(nil)) }

type Payment struct{ IdempotencyKey string }

func (r *Payment) ensureKey() {
	if r.IdempotencyKey == "" {
		r.IdempotencyKey = uuid.NewString()
	}
}

type Option func(*Payment)

func WithIdempotencyKey(k string) Option { return func(r *Payment) { r.IdempotencyKey = k } }

type Params struct{ key string }

func (p *Params) SetIdempotencyKey(k string) { p.key = k }

type Gateway interface {
	Charge(context.Context, *Params) error
}

type Pay interface {
	Charge(context.Context, *Payment) error
	Refund(context.Context, string, ...Option) error
	Transfer(ctx context.Context, to, key string) error
	RefundStatus(context.Context, string) (string, error)
}

type Provider interface {
	Complete(context.Context, string) (string, error)
	Name() string
}

type Chain struct {
	p    Provider
	next *Chain
}

func pick(ps []Provider, tried map[string]bool) Provider {
	for _, p := range ps {
		if !tried[p.Name()] {
			return p
		}
	}
	return nil
}

type Store interface {
	List(context.Context, int) ([]Msg, error)
}

type Prompter interface{ Confirm(string) (bool, error) }
type Backoffer interface {
	Delay(int, *http.Response) time.Duration
}

type Attempts interface {
	Next() bool
	Record(error)
	Err() error
}

func (c *Client) post(ctx context.Context, k string) error {
	r := newCharge(ctx, nil)
	r.Header.Set("Idempotency-Key", cmp.Or(k, uuid.NewString()))
	return c.send(r)
}

type keyedTransport struct {
	k    string
	next http.RoundTripper
}

func (t keyedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Idempotency-Key", t.k)
	return t.next.RoundTrip(r)
}

type Cond uint

const (
	On5xx Cond = 1 << iota
	OnReset
)

func cond(err error) Cond {
	if statusOf(err) >= 500 {
		return On5xx
	}
	if errors.Is(err, syscall.ECONNRESET) {
		return OnReset
	}
	return 0
}

var retryable = [17]bool{codes.Unavailable: true}
