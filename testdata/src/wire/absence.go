package wire

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"time"
)

type Signer interface {
	Sign(*http.Request) error
	Stamp(http.Header)
	Headers() map[string]string
}

func signedOutOfSight(s Signer) error {
	return again(func() error { return post(seats, nil, func(r *http.Request) { _ = s.Sign(r) }) })
}

func stampedOutOfSight(s Signer) error {
	return again(func() error { return post(seats, nil, func(r *http.Request) { s.Stamp(r.Header) }) })
}

func headersFromOutOfSight(s Signer) error {
	return again(func() error { return ranged(s.Headers()) })
}

func onlyLogged() error {
	return again(func() error { return post(seats, nil, func(r *http.Request) { log.Print(r.Header) }) }) // want "unkeyedwrite: charge twice"
}

func keyIsDeleted(key string) error {
	return again(func() error { // want "unkeyedwrite: charge twice"
		return post(seats, nil, func(r *http.Request) {
			r.Header.Set("Idempotency-Key", key)
			r.Header.Del("Idempotency-Key")
		})
	})
}

func requestLiteral() error {
	return again(func() error { // want "unkeyedwrite: POST /v1/refunds"
		to := &url.URL{Scheme: "https", Host: "box.example", Path: "/v1/refunds"}
		return finish(http.DefaultClient.Do(&http.Request{Method: http.MethodPost, URL: to, Header: http.Header{}}))
	})
}

func asJSON(v any) error {
	doc, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return post(seats, bytes.NewReader(doc), plain)
}

func keyIsNeverEncoded() error {
	sale := struct {
		IdempotencyKey string `json:"-"`
	}{rand.Text()}
	return again(func() error { return asJSON(sale) }) // want "unkeyedwrite: charge twice"
}

func keyIsNamedByItsTag() error {
	sale := struct {
		Once string `json:"idempotency_key"`
	}{rand.Text()}
	return again(func() error { return asJSON(sale) })
}

type (
	Customer struct{ ID string }
	Stub     struct{ ID, Seat string }
	Envelope struct{ Stub *Stub }
	Sale     struct {
		Customer *Customer
		Envelope *Envelope
	}
	Reminder struct{ To, IdempotencyKey string }
)

type Office interface {
	Charge(context.Context, *Sale) error
	PayFee(ctx context.Context, uid string) error
	SendEmail(Reminder) error
	SendSMS(*Reminder) error
	Prepare(*Reminder)
	Store(context.Context, Scan) error
	Rewind(io.Reader) error
}

func customersID(ctx context.Context, o Office, id string) error {
	return again(func() error { return o.Charge(ctx, &Sale{Customer: &Customer{ID: id}}) }) // want "unkeyedwrite: charge twice"
}

func usersID(ctx context.Context, o Office, id string) error {
	return again(func() error { return o.PayFee(ctx, id) }) // want "unkeyedwrite: charge twice"
}

func ownIDDeepDown(ctx context.Context, o Office, c *Customer) error {
	sale := &Sale{Customer: c, Envelope: &Envelope{Stub: &Stub{ID: rand.Text()}}}
	return again(func() error { return o.Charge(ctx, sale) })
}

func ownIDSetInAParameter(ctx context.Context, o Office, sale *Sale) error {
	sale.Envelope.Stub = &Stub{ID: rand.Text()}
	return again(func() error { return o.Charge(ctx, sale) })
}

func keyMayBeFilledIn(o Office, to string) error {
	r := &Reminder{To: to}
	o.Prepare(r)
	return again(func() error { return o.SendSMS(r) })
}

func nobodyFillsTheKey(o Office, r Reminder) (err error) {
	for n := range 3 { // want "unkeyedwrite: set IdempotencyKey once"
		if err = o.SendEmail(r); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func someFillTheKey(o Office, r Reminder) (err error) {
	for n := range 3 {
		if err = o.SendEmail(r); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func remindOfTheShow(o Office, to string) error { return nobodyFillsTheKey(o, Reminder{To: to}) }

func remindOfTheBill(o Office, to string) error {
	return someFillTheKey(o, Reminder{To: to, IdempotencyKey: rand.Text()})
}

func remindOfTheBar(o Office, to string) error {
	return someFillTheKey(o, Reminder{To: to}) // want "unkeyedwrite: set IdempotencyKey once"
}

func rowHasANewID(db *sql.DB, seat string) error {
	return again(func() error { // want "unkeyedwrite: insert the row twice"
		_, err := db.Exec("INSERT INTO stubs (seat, id) VALUES (?, ?)", seat, rand.Text())
		return err
	})
}

func rowHasOneID(db *sql.DB, seat, id string) error {
	return again(func() error {
		_, err := db.Exec("INSERT INTO stubs (seat, id) VALUES (?, ?)", seat, id)
		return err
	})
}

func createHalls(db *sql.DB) error {
	_, err := db.Exec("CREATE TABLE halls (capacity INT, hall TEXT PRIMARY KEY)")
	return err
}

func rowHasItsTablesKey(db *sql.DB, hall string) error {
	return again(func() error {
		_, err := db.Exec("INSERT INTO halls (capacity, hall) VALUES (?, ?)", 400, hall)
		return err
	})
}

type Scan struct {
	Name  string
	Image io.Reader
}

func readerInAField(ctx context.Context, o Office, s Scan) error {
	return again(func() error { return o.Store(ctx, s) }) // want "spentbody: consumed"
}

func readerMayBeRewound(ctx context.Context, o Office, s Scan) error {
	return again(func() error {
		if err := o.Rewind(s.Image); err != nil {
			return err
		}
		return o.Store(ctx, s)
	})
}

type repeatsPUT struct{ next http.RoundTripper }

func (t repeatsPUT) RoundTrip(req *http.Request) (*http.Response, error) {
	for n := 0; ; n++ { // want "spentbody: consumed"
		resp, err := t.next.RoundTrip(req)
		if !os.IsTimeout(err) || n == 2 || req.Method != http.MethodGet && req.Method != http.MethodPut {
			return resp, err
		}
		time.Sleep(time.Second << n)
	}
}

type repeatsGET struct{ next http.RoundTripper }

func (t repeatsGET) RoundTrip(req *http.Request) (*http.Response, error) {
	for n := 0; ; n++ {
		resp, err := t.next.RoundTrip(req)
		if !os.IsTimeout(err) || n == 2 || req.Method != http.MethodGet && req.Method != http.MethodHead {
			return resp, err
		}
		time.Sleep(time.Second << n)
	}
}
