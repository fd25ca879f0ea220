// Package idioms holds right code that looks wrong. Nothing in it is reported.
package idioms

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"github.com/google/uuid"
	"google.golang.org/grpc/status"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The cause is kept as err.Error() text and returned.
func CauseAsText(ctx context.Context, u string) error {
	var ms []string
	for i := range 3 {
		err := get(ctx, u)
		if !transient(err) {
			return err
		}
		ms = append(ms, err.Error())
		pause(i)
	}
	return errors.New(strings.Join(ms, "; "))
}

// The key is a hash of each item, fed through h.Write.
func (c *Client) HashedKey(ctx context.Context, bs [][]byte) {
	for _, b := range bs {
		r := newCharge(ctx, b)
		r.Header.Set("Idempotency-Key", digest(b))
		c.send(r)
	}
}

// RefundStatus is a read.
func NounRead(ctx context.Context, p Pay, id string) (s string, err error) {
	err = again(ctx, func() (e error) { s, e = p.RefundStatus(ctx, id); return })
	return
}

// The key is passed as a functional option.
func KeyOption(ctx context.Context, p Pay, id string) error {
	return again(ctx, func() error { return p.Refund(ctx, id, WithIdempotencyKey(id)) })
}

// The argument is named idempotencyKey, though the parameter is not.
func KeyArgument(ctx context.Context, p Pay, to string) error {
	idempotencyKey := uuid.NewString()
	return again(ctx, func() error { return p.Transfer(ctx, to, idempotencyKey) })
}

// SetIdempotencyKey stores the key in a field with another name.
func KeySetter(ctx context.Context, g Gateway, id string) error {
	p := &Params{}
	p.SetIdempotencyKey(id)
	return again(ctx, func() error { return g.Charge(ctx, p) })
}

// The key is made only if empty, and kept in a request that outlives the attempt.
func LazyKey(ctx context.Context, p Pay, r *Payment) error {
	return again(ctx, func() error { r.ensureKey(); return p.Charge(ctx, r) })
}

// Cmp.Or takes the caller's fixed key.
func (c *Client) OrKey(ctx context.Context) error {
	k := uuid.NewString()
	return again(ctx, func() error { return c.post(ctx, k) })
}

// The reader is rewound through a type assertion, or else not retried.
func (c *Client) AssertedSeeker(ctx context.Context, r io.Reader) (err error) {
	for i := range 3 {
		if err = c.put(ctx, r); !transient(err) {
			return
		}
		s, ok := r.(io.Seeker)
		if !ok {
			return
		}
		s.Seek(0, io.SeekStart)
		pause(i)
	}
	return
}

// Failover to a provider that has not been tried.
func FailoverExcluding(ctx context.Context, ps []Provider) (s string, err error) {
	tried := map[string]bool{}
	for {
		p := pick(ps, tried)
		if p == nil {
			return "", err
		}
		if s, err = p.Complete(ctx, "x"); err == nil {
			return
		}
		tried[p.Name()] = true
	}
}

// Failover along a linked list.
func (c *Chain) LinkedFailover(ctx context.Context) (s string, err error) {
	for n := c; n != nil; n = n.next {
		if s, err = n.p.Complete(ctx, "x"); err == nil {
			return
		}
	}
	return
}

// The recursion is on another receiver.
func (c *Chain) RecursiveFallback(ctx context.Context) (string, error) {
	s, err := c.p.Complete(ctx, "x")
	if err != nil && c.next != nil {
		return c.next.RecursiveFallback(ctx)
	}
	return s, err
}

// Each pass takes the next mirror from a scanner.
func ScannedMirrors(ctx context.Context, sc *bufio.Scanner) (err error) {
	for sc.Scan() {
		if err = get(ctx, sc.Text()); err == nil {
			return
		}
	}
	return
}

// The page size is halved in answer to 413.
func ShrinkPage(ctx context.Context, s Store, n int) ([]Msg, error) {
	for {
		r, err := s.List(ctx, n)
		if statusOf(err) == 413 && n > 1 {
			n /= 2
			continue
		}
		return r, err
	}
}

// A person is asked before each new attempt.
func AskFirst(ctx context.Context, p Prompter, u string) error {
	for {
		err := get(ctx, u)
		if err == nil {
			return nil
		}
		if ok, e := p.Confirm("Try again?"); e != nil || !ok {
			return err
		}
	}
}

// The response goes to a backoff strategy that cannot be seen.
func (c *Client) StrategyGetsResponse(u string, b Backoffer) (r *http.Response, err error) {
	for i := 0; ; i++ {
		r, err = c.hc.Get(u)
		if i == 3 || err != nil || r.StatusCode != 429 {
			return
		}
		r.Body.Close()
		time.Sleep(b.Delay(i, r))
	}
}

// The server's wait is read from the body's retry_after, as Telegram and Discord send it.
func (c *Client) WaitFromBody(u string) (r *http.Response, err error) {
	for i := 0; ; i++ {
		r, err = c.hc.Get(u)
		if i == 3 || err != nil || r.StatusCode != 429 {
			return
		}
		var b struct {
			Wait int `json:"retry_after"`
		}
		json.NewDecoder(r.Body).Decode(&b)
		r.Body.Close()
		time.Sleep(time.Duration(b.Wait) * time.Second)
	}
}

// A rate limiter paces the attempts.
func LimiterAccept(ctx context.Context, u string, rateLimiter interface{ Accept() }) (err error) {
	for range 5 {
		rateLimiter.Accept()
		if err = get(ctx, u); !transient(err) {
			return
		}
	}
	return
}

// An unseen policy is given each error and decides on the next pass.
func PolicyObject(ctx context.Context, u string, a Attempts) error {
	for a.Next() {
		err := get(ctx, u)
		if err == nil {
			return nil
		}
		a.Record(err)
	}
	return a.Err()
}

// The key is in a JSON body built with Sprintf.
func (c *Client) KeyInTemplate(ctx context.Context, id string) error {
	b := fmt.Sprintf(`{"amount":1,"idempotency_key":%q}`, id)
	return again(ctx, func() error { return c.send(newCharge(ctx, []byte(b))) })
}

// The client's RoundTripper sets a fixed key.
func KeyInTransport(ctx context.Context) error {
	c := &Client{hc: &http.Client{Transport: keyedTransport{uuid.NewString(), http.DefaultTransport}}}
	return again(ctx, func() error { return c.send(newCharge(ctx, nil)) })
}

// The error's class is tested against a configured bit mask.
func MaskedClass(ctx context.Context, u string, on Cond) (err error) {
	for i := range 3 {
		if err = get(ctx, u); err == nil || cond(err)&on == 0 {
			return
		}
		pause(i)
	}
	return
}

// The error's code indexes an array.
func ArrayTable(ctx context.Context, u string) (err error) {
	for i := range 3 {
		if err = get(ctx, u); err == nil || !retryable[status.Code(err)] {
			return
		}
		pause(i)
	}
	return
}

// A closure's counter gives each item its own key.
func (c *Client) CounterKey(ctx context.Context, bs [][]byte) {
	run := uuid.NewString()
	n := 0
	next := func() string { n++; return run + strconv.Itoa(n) }
	for _, b := range bs {
		r := newCharge(ctx, b)
		r.Header.Set("Idempotency-Key", next())
		c.send(r)
	}
}

// A HEAD response has no body and holds no connection.
func (c *Client) HeadOnly(u string) (r *http.Response, err error) {
	for i := range 3 {
		if r, err = c.hc.Head(u); err == nil && r.StatusCode < 500 {
			return
		}
		pause(i)
	}
	return
}
