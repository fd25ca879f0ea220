package freshkey

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"

	"example.com/src/lib/web"
)

// Both calls are attempts of one operation.
func billCoach(plate string) error {
	err := bill(uuid.NewString(), plate)
	for i := 0; i < 3 && web.Temporary(err); i++ { // want "freshkey"
		time.Sleep(time.Second)
		err = bill(uuid.NewString(), plate)
	}
	return err
}

func billScooter(plate string) (err error) {
	for range 3 { // want "freshkey: rand.Read"
		buf := make([]byte, 16)
		rand.Read(buf)
		if err = bill(hex.EncodeToString(buf), plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Without the attempt number, every tractor would have the same key.
func billTractor(plate string) (err error) {
	for attempt := range 3 { // want "freshkey: attempt number"
		if err = bill(fmt.Sprintf("tractor-%d", attempt), plate); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func newDeposit(plate string) (*http.Request, error) {
	req, err := http.NewRequest(http.MethodPost, api+"/deposits", strings.NewReader(plate))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Idempotency-Key", uuid.NewString())
	return req, nil
}

func takeDeposit(plate string) error {
	for attempt := 1; ; attempt++ { // want "freshkey"
		req, err := newDeposit(plate)
		if err != nil {
			return err
		}
		if err = web.Send(req); !web.Temporary(err) || attempt == 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

type booth struct{ name string }

func (b *booth) stamp(plate string) string {
	return fmt.Sprintf("%s-%s-%d", b.name, plate, time.Now().UnixNano())
}

func (b *booth) bill(plate string) error { return bill(b.stamp(plate), plate) }

func billAtBooth(north *booth, car string) (err error) {
	for range 3 { // want "freshkey: time.Now"
		if err = north.bill(car); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func impose(ctx context.Context, court Court, fine Fine) error {
	if fine.IdempotencyKey == "" {
		fine.IdempotencyKey = uuid.NewString()
	}
	return court.Charge(ctx, fine)
}

func fineParker(ctx context.Context, court Court, plate string) (err error) {
	fine := Fine{Plate: plate}
	for range 3 { // want "freshkey"
		if err = impose(ctx, court, fine); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func fineByCase(ctx context.Context, court Court, plate, number string) (err error) {
	fine := Fine{Plate: plate, IdempotencyKey: "case-" + number}
	for range 3 {
		if err = impose(ctx, court, fine); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func request(method, path string) (string, error) {
	req, err := http.NewRequest(method, api+path, nil)
	if err != nil {
		return "", err
	}
	req.Header.Set("Idempotency-Key", uuid.NewString())
	return path, web.Send(req)
}

func operator() string {
	name, _ := request(http.MethodGet, "/operator")
	return name
}

// Both calls draw a key, and only one of them writes.
func payOperator() (err error) {
	for range 3 { // want "freshkey"
		name := operator()
		if _, err = request(http.MethodPost, "/payouts/"+name); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Till interface {
	Charge(ctx context.Context, idempotencyKey string) error
}

type keyBook map[string]string

func (b keyBook) keyOf(order string) string {
	key, ok := b[order]
	if !ok {
		key = rand.Text()
		b[order] = key
	}
	return key
}

// The key is drawn once for each order, and then found in the book.
func chargeByTheBook(ctx context.Context, till Till, book keyBook, order string) (err error) {
	for attempt := range 3 {
		if err = till.Charge(ctx, book.keyOf(order)); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func chargeByAttempt(ctx context.Context, till Till, book keyBook, order string) (err error) {
	for attempt := range 3 { // want "freshkey"
		if err = till.Charge(ctx, book.keyOf(order+rand.Text())); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
