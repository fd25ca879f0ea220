// Package objects holds retries that leave a decision to an object.
package objects

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"time"
)

func visit(address string) error {
	resp, err := http.Get(address)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d", resp.StatusCode)
	}
	return nil
}

type Gates interface {
	Current() (string, error)
	Peek(into *url.URL) (bool, error)
	Shun(gate string, cause error) error
	Skip()
	Release(gate string)
}

// Gates that are told of a failure may give another, and then none.
func enterByAnyGate(gates Gates) error {
	for { // want "blindretry"
		gate, err := gates.Current()
		if err != nil {
			return err
		}
		if err = visit(gate); err == nil {
			return nil
		}
		_ = gates.Shun(gate, err)
		time.Sleep(time.Second)
	}
}

func enterByNextGate(gates Gates) (err error) {
	for {
		var gate url.URL
		if more, _ := gates.Peek(&gate); !more {
			return err
		}
		if err = visit(gate.String()); err == nil {
			return nil
		}
		gates.Skip()
	}
}

// What they are told after a success too says nothing of a failure.
func enterAndRelease(gates Gates) error {
	for { // want "blindretry" "unboundedretry"
		gate, err := gates.Current()
		if err != nil {
			return err
		}
		err = visit(gate)
		if gates.Release(gate); err == nil {
			return nil
		}
		time.Sleep(time.Second)
	}
}

type patience struct{ asked, most int }

func (p *patience) again(err error) bool {
	p.asked++
	return p.asked == 1 || err != nil && p.asked <= p.most
}

func enterPatiently(gate string) (err error) {
	p := &patience{most: 4}
	for p.again(err) { // want "blindretry" "hotretry"
		err = visit(gate)
	}
	return err
}

type Archive interface {
	Fetch(name string) error
}

type flakyArchive struct{ Archive }

type Reader struct{ archive Archive }

// Only one kind of archive has every error retried.
func (r *Reader) Read(name string) error {
	for attempt := 0; ; attempt++ {
		err := r.archive.Fetch(name)
		_, flaky := r.archive.(*flakyArchive)
		if err == nil || !errors.Is(err, io.ErrUnexpectedEOF) && !flaky || attempt == 3 {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
}

// A lease is renewed for as long as it is held. The count is of failures, and limits no run of successes.
func keepLease(ctx context.Context, db *sql.DB) {
	missed := 0
	for ctx.Err() == nil {
		time.Sleep(3 * time.Second)
		result, err := db.Exec("UPDATE leases SET seen = NOW()")
		if err != nil {
			log.Print(err)
			if missed++; missed > 5 {
				return
			}
		} else if rows, _ := result.RowsAffected(); rows == 0 {
			return
		}
	}
}

type ErrorWithStatus struct{ Status int }

type Relay interface {
	Forward(ctx context.Context, gate string) *ErrorWithStatus
}

// Rounds is for another package to set.
var Rounds = 0

func forward(ctx context.Context, r Relay, gate string) (failure *ErrorWithStatus) {
	for attempt := 0; attempt < Rounds; attempt++ { // want "blindretry" "hotretry"
		if failure = r.Forward(ctx, gate); failure == nil {
			break
		}
	}
	return failure
}

type parcel struct{ arrived bool }

type courier interface {
	carry(ctx context.Context, p *parcel) error
}

type cyclist struct{}

func (cyclist) carry(_ context.Context, p *parcel) error {
	p.arrived = true
	return nil
}

// The courier says in the parcel how it has gone.
func dispatch(ctx context.Context, c courier, p *parcel) error {
	for attempt := 0; attempt < 5; attempt++ { // want "hotretry"
		if err := c.carry(ctx, p); err != nil || p.arrived {
			return err
		}
	}
	return fmt.Errorf("%v has not arrived", p)
}

func greet(resp *http.Response, err error) error {
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

// Its second step works on what the first has got, and both are one attempt.
func knock(gate string) {
	for greet(http.Get(gate)) != nil { // want "blindretry" "hotretry" "unboundedretry"
	}
}
