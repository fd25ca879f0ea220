// Package levels has flaws on each side of the line between errors and warnings.
package levels

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"time"
)

var ErrCardDeclined = errors.New("card declined")

type API interface {
	Fetch(ctx context.Context) error
}

func Charge(url string) (err error) {
	for range 3 { // unkeyedwrite: error
		if _, err = http.Post(url+"/charges", "", nil); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Widget(url string) (err error) {
	for range 3 { // unkeyedwrite: warning
		if _, err = http.Post(url+"/widgets", "", nil); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Refused(ctx context.Context, api API) (err error) {
	for range 3 { // permanentretry: error
		if err = api.Fetch(ctx); !errors.Is(err, ErrCardDeclined) && !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Read(ctx context.Context, api API) (err error) {
	for range 3 { // blindretry: warning
		if err = api.Fetch(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Awaited(api API) error {
	for { // unboundedretry: error
		if err := api.Fetch(context.Background()); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Background(api API) {
	go func() {
		for os.IsTimeout(api.Fetch(context.Background())) { // unboundedretry: warning
			time.Sleep(time.Second)
		}
	}()
}

func Remote(address string) (conn net.Conn, err error) {
	for range 6 { // hotretry: error
		if conn, err = net.Dial("tcp", address); err == nil {
			break
		}
	}
	return conn, err
}

func Unseen(ctx context.Context, api API) (err error) {
	for range 6 { // hotretry: warning
		if err = api.Fetch(ctx); !os.IsTimeout(err) {
			break
		}
	}
	return err
}

func Swallowed(ctx context.Context, api API) error {
	for range 3 { // losterror: error
		if err := api.Fetch(ctx); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return nil
}

func Causeless(ctx context.Context, api API) error {
	for range 3 { // losterror: warning
		if err := api.Fetch(ctx); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return errors.New("gave up")
}

func Twelve(ctx context.Context, api API) (err error) {
	for range 4 { // nestedretry: error
		if err = Read(ctx, api); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func Nine(ctx context.Context, api API) (err error) {
	for range 3 { // nestedretry: warning
		if err = Read(ctx, api); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Dam interface {
	Ping(context.Context) error
	Drain(context.Context) error
}

func DrainOnceUp(ctx context.Context, d Dam) error {
	for range 3 { // losterror: warning
		if err := d.Ping(ctx); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return d.Drain(ctx)
}

func AwaitUp(ctx context.Context, d Dam) error {
	for range 3 { // losterror: error
		if err := d.Ping(ctx); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return nil
}
