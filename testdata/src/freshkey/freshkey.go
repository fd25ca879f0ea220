// Package freshkey holds keys that do and do not outlive an attempt.
package freshkey

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v4"
	"github.com/google/uuid"

	"example.com/src/lib/web"
)

const api = "https://tolls.example"

func bill(key, plate string) error {
	req, err := http.NewRequest(http.MethodPost, api+"/bills", strings.NewReader(plate))
	if err != nil {
		return err
	}
	req.Header.Set("Idempotency-Key", key)
	return web.Send(req)
}

func billCar(plate string) (err error) {
	for range 3 { // want "freshkey: uuid.NewString"
		if err = bill(uuid.NewString(), plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func billConvoy(plates []string) (err error) {
	for _, plate := range plates {
		for range 3 { // want "freshkey: uuid.New"
			// The operator's support asks for this ID.
			id := "convoy-" + uuid.New().String() // unique per lorry
			if err = bill(id, plate); !web.Temporary(err) {
				break
			}
			time.Sleep(time.Second)
		}
	}
	return err
}

func billFleet(plates []string) (err error) {
	for _, plate := range plates {
		id := uuid.NewString()
		for range 3 {
			if err = bill(id, plate); !web.Temporary(err) {
				break
			}
			time.Sleep(time.Second)
		}
	}
	return err
}

// Only the clock can move: the lane is not known before the loop.
func billBus(plate string) (err error) {
	for range 3 { // want "freshkey: time.Now"
		lane := strings.ToUpper(plate[:1])
		if err = bill(fmt.Sprintf("%s-%d", lane, time.Now().UnixNano()), plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func billTrip(trip, plate string) (err error) {
	for attempt := range 3 { // want "freshkey: attempt number"
		if err = bill(fmt.Sprintf("trip-%s-%d", trip, attempt), plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func billCrossing(crossing, plate string) (err error) {
	for try := 1; try <= 3; try++ { // want "freshkey: attempt number"
		key := crossing + "#" + strconv.Itoa(try)
		if err = bill(key, plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func billLegs(trip string, plates []string) (err error) {
	for leg, plate := range plates {
		for range 3 {
			if err = bill(fmt.Sprintf("trip-%s-%d", trip, leg), plate); !web.Temporary(err) {
				break
			}
			time.Sleep(time.Second)
		}
	}
	return err
}

func billTaxi(plate string) error {
	key, tries := uuid.NewString(), 0
again: // want "freshkey: uuid.NewString"
	err := bill(key, plate)
	if tries++; web.Temporary(err) && tries < 3 {
		key = uuid.NewString()
		time.Sleep(time.Second)
		goto again
	}
	return err
}

func billVan(plate string) error {
	return backoff.Retry(func() error { // want "freshkey: uuid.NewRandom"
		id, err := uuid.NewRandom()
		if err != nil {
			return backoff.Permanent(err)
		}
		if err = bill(id.String(), plate); err != nil && !web.Temporary(err) {
			return backoff.Permanent(err)
		}
		return err
	}, backoff.NewExponentialBackOff())
}

// BillTrailer retries by calling itself.
func BillTrailer(plate string, left int) error {
	err := bill(uuid.NewString(), plate)
	if left == 0 || !web.Temporary(err) {
		return err
	}
	time.Sleep(time.Second)
	return BillTrailer(plate, left-1) // want "freshkey: uuid.NewString"
}

func newToken() string { return "toll-" + uuid.NewString() }

func refund(ctx context.Context, plate string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, api+"/refunds", strings.NewReader(plate))
	if err != nil {
		return err
	}
	req.Header.Set("X-Request-Id", uuid.NewString())
	req.Header.Set("Idempotency-Key", newToken())
	return web.Send(req)
}

func refundToll(ctx context.Context, plate string) (err error) {
	for range 3 { // want "freshkey: new idempotency key"
		if err = refund(ctx, plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// SellPass is exported, and draws a key for callers that do not retry.
func SellPass(plate string) error { return bill(uuid.NewString(), plate) }

func sellPass(plate string) (err error) {
	for range 3 { // want "freshkey: uuid.NewString"
		if err = SellPass(plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// The trace ID is meant to change.
func billTraced(key, plate string) error {
	for attempt := 1; ; attempt++ {
		req, err := http.NewRequest(http.MethodPost, api+"/bills", strings.NewReader(plate))
		if err != nil {
			return err
		}
		req.Header.Set("Idempotency-Key", key)
		req.Header.Set("X-Trace-Id", uuid.NewString())
		if err = web.Send(req); !web.Temporary(err) || attempt == 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

type Fine struct{ Plate, IdempotencyKey string }

type Court interface {
	Charge(ctx context.Context, fine Fine) error
}

func fineSpeeder(ctx context.Context, court Court, plate string) (err error) {
	for range 3 { // want "freshkey: court.Charge"
		if err = court.Charge(ctx, Fine{Plate: plate, IdempotencyKey: uuid.NewString()}); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type passage struct{ plate string }

func (p passage) bill() error {
	err := bill(uuid.NewString(), p.plate)
	if err != nil && !web.Temporary(err) {
		return backoff.Permanent(err)
	}
	return err
}

func billPassage(p passage) error {
	return backoff.Retry(p.bill, backoff.NewExponentialBackOff()) // want "freshkey: uuid.NewString"
}
