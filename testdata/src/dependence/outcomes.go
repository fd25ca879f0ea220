package dependence

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

var ErrFog = errors.New("service unavailable")

type Outcome struct {
	Ticket string
	Err    error
}

type Ack struct{ StatusCode int }

type Note struct{ Code string }

type Office interface {
	Refund(ctx context.Context, cents int) Outcome
	Lookup(ctx context.Context, name string) (Ack, error)
	UpdateTimetable(ctx context.Context) (*Note, error)
	GetTimetable(ctx context.Context) (*Note, error)
}

func errorInField(ctx context.Context, o Office) (out Outcome) {
	for n := range 3 { // want "unkeyedwrite"
		if out = o.Refund(ctx, 5); !os.IsTimeout(out.Err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return out
}

func statusInOwnType(ctx context.Context, o Office) (ack Ack, err error) {
	for range 3 { // want "hotretry"
		if ack, err = o.Lookup(ctx, "a"); err != nil || ack.StatusCode < 500 {
			break
		}
	}
	return ack, err
}

func codeInReply(ctx context.Context, o Office) error {
	for n := range 3 { // want "losterror"
		note, err := o.UpdateTimetable(ctx)
		if err != nil || note.Code != "later" {
			return err
		}
		time.Sleep(time.Second << n)
	}
	return nil
}

func codeInReplyTold(ctx context.Context, o Office) error {
	code := ""
	for n := range 3 {
		note, err := o.UpdateTimetable(ctx)
		if err != nil || note.Code != "later" {
			return err
		}
		code = note.Code
		time.Sleep(time.Second << n)
	}
	return fmt.Errorf("timetable: %s", code)
}

// To read again for what the reply says is to poll.
func polls(ctx context.Context, o Office) error {
	for n := range 3 {
		note, err := o.GetTimetable(ctx)
		if err != nil || note.Code != "later" {
			return err
		}
		time.Sleep(time.Second << n)
	}
	return nil
}

type Crossing struct{ done bool }

func (c *Crossing) book() {
	resp, err := http.Post("https://ferry.example/orders", "text/plain", nil)
	if err == nil {
		resp.Body.Close()
		c.done = resp.StatusCode == http.StatusOK
	}
}

func stateThatACalleeSets() bool {
	c := &Crossing{}
	for n := 0; n < 3 && !c.done; n++ { // want "unkeyedwrite" "blindretry"
		c.book()
		time.Sleep(time.Second << n)
	}
	return c.done
}

// The last error is kept, but a status leaves none.
func nilAfterStatus(url string) (*http.Response, error) {
	var last error
	for n := range 3 { // want "losterror"
		resp, err := http.Get(url)
		if last = err; err == nil {
			if resp.StatusCode < 500 {
				return resp, nil
			}
			resp.Body.Close()
		}
		time.Sleep(time.Second << n)
	}
	return nil, last
}

func shadowPrinted(ctx context.Context, d Dock) error {
	var err error
	for n := range 3 { // want "losterror"
		err := d.Moor(ctx, "a")
		if err != ErrFog {
			return err
		}
		log.Print(err)
		time.Sleep(time.Second << n)
	}
	return fmt.Errorf("not moored: %v", err)
}

func shadowHarmless(ctx context.Context, d Dock) error {
	var err error
	for n := range 3 {
		err := d.Moor(ctx, "a")
		if err != ErrFog {
			return err
		}
		log.Print(err)
		time.Sleep(time.Second << n)
	}
	err = errors.New("not moored")
	return err
}

// A walk up the folders is a search, though a test of the path bounds it.
func findChart(dir string) (string, error) {
	for {
		if _, err := os.ReadFile(filepath.Join(dir, "chart")); err == nil {
			return dir, nil
		}
		parent := filepath.Dir(dir)
		if len(parent) >= len(dir) {
			return "", ErrFog
		}
		dir = parent
	}
}

// The loop gathers successes, so it is meant to go on after one.
func soundings(ctx context.Context, d Dock, wanted int) (got int) {
	for attempts := 0; attempts < 2*wanted && got < wanted; attempts++ {
		if d.Moor(ctx, "a") == nil {
			got++
		}
	}
	return got
}

// The result of the pause takes the place of the attempt's error.
func moorAndRest(ctx context.Context, d Dock) (err error) {
	for range 3 { // want "losterror"
		if err = d.Moor(ctx, "a"); !errors.Is(err, ErrFog) {
			break
		}
		if err = rest(ctx); err != nil {
			return err
		}
	}
	return err
}

func rest(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Second):
		return nil
	}
}

// A logged status leaves the caller with no response and no error.
func tideTable(url string) (*http.Response, error) {
	var last error
	for range 3 { // want "losterror"
		resp, err := http.Get(url)
		if last = err; err == nil && resp.StatusCode != http.StatusServiceUnavailable {
			return resp, nil
		} else if err == nil {
			resp.Body.Close()
			log.Print("unavailable: ", resp.Status)
		}
		time.Sleep(time.Second)
	}
	return nil, last
}

type Errand struct {
	Run   func() (again bool, err error)
	Tries int
}

// The function can ask for another attempt and give no error.
func (e *Errand) Do() (err error) {
	for range e.Tries { // want "losterror: .*as if it had succeeded"
		var again bool
		if again, err = e.Run(); !again {
			return err
		}
		time.Sleep(time.Second)
	}
	log.Print("giving up")
	return err
}

type Hold interface {
	Stow(ctx context.Context) (left int, err error)
}

// A loop that goes on while it makes progress compares two sizes, and counts nothing.
func stowAll(ctx context.Context, h Hold) {
	for last := 0; ; {
		left, err := h.Stow(ctx)
		if err != nil || left == last {
			return
		}
		last = left
	}
}

// A count of failures that only sets the pause limits nothing, so this is a service loop.
func keepMoored(ctx context.Context, d Dock, most int) {
	for misses, done := 0, 0; done < most; {
		if misses++; d.Moor(ctx, "a") == nil {
			misses, done = 0, done+1
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second << misses):
		}
	}
}

type Harbours interface {
	Nearest(ctx context.Context, without []int) (id int, url string, err error)
}

// Each attempt goes to a server that has not been tried, so it needs no pause.
func hailAny(ctx context.Context, h Harbours) (resp *http.Response, err error) {
	var tried []int
	for attempt := 0; attempt < 3; attempt++ {
		id, url, none := h.Nearest(ctx, tried)
		if none != nil {
			return nil, errors.Join(err, none)
		}
		if resp, err = http.Get(url); err == nil {
			break
		}
		tried = append(tried, id)
	}
	return resp, err
}
