package unboundedretry

import (
	"context"
	"log"
	"net"
	"net/http"
	"time"

	"example.com/src/depot"
)

func Bare(url string) ([]byte, error) {
	for { // want "unboundedretry: depot.Get is retried for ever"
		body, err := depot.Get(context.Background(), url)
		if !depot.Transient(err) {
			return body, err
		}
		log.Printf("retrying: %v", err)
		time.Sleep(time.Second)
	}
}

func Cancellable(ctx context.Context, url string) ([]byte, error) {
	for {
		body, err := depot.Get(ctx, url)
		if !depot.Transient(err) {
			return body, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(time.Second):
		}
	}
}

func Counted(url string) ([]byte, error) {
	for n := 0; ; n++ { // want "unboundedretry"
		body, err := depot.Get(context.TODO(), url)
		if !depot.Transient(err) {
			return body, err
		}
		time.Sleep(time.Duration(n+1) * time.Second)
	}
}

// Two ways lead to another attempt.
func Response(url string) (*http.Response, error) {
	for { // want "unboundedretry"
		resp, err := http.Get(url)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		if resp.StatusCode < 500 {
			return resp, nil
		}
		resp.Body.Close()
		time.Sleep(2 * time.Second)
	}
}

func Jump(url string) error {
again: // want "unboundedretry"
	err := depot.Touch(context.Background(), url)
	if depot.Transient(err) {
		time.Sleep(time.Second)
		goto again
	}
	return err
}

func Background(url string) {
	go func() {
		for { // want "unboundedretry" "hotretry"
			if err := depot.Touch(context.Background(), url); !depot.Transient(err) {
				return
			}
		}
	}()
}

// A wait gets a minute, whatever its pause.
func Wait(addr string) (net.Conn, error) {
	for { // want "unboundedretry"
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			return conn, nil
		}
		time.Sleep(2 * time.Second)
	}
}

// The function has no way to fail, so there is no fix.
func MustDial(addr string) net.Conn {
	for { // want "unboundedretry"
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn
		}
		time.Sleep(time.Second)
	}
}

// A success on the last attempt is no reason to give up.
func Primed(url string) error {
	err := touch(url)
	for depot.Transient(err) { // want "unboundedretry"
		time.Sleep(time.Second)
		err = touch(url)
	}
	return err
}

func Flag(url string) (err error) {
	for again := true; again; { // want "unboundedretry"
		time.Sleep(time.Second)
		err = touch(url)
		again = depot.Transient(err)
	}
	return err
}

func Recur(url string) ([]byte, error) {
	// The depot restarts at night.
	body, err := depot.Get(context.Background(), url)
	if depot.Transient(err) {
		time.Sleep(time.Second)
		return Recur(url) // want "unboundedretry"
	}
	return body, err
}

func Reachable(addr string) bool {
	for { // want "unboundedretry"
		conn, err := net.Dial("tcp", addr)
		if err == nil {
			conn.Close()
			return true
		}
		time.Sleep(time.Second)
	}
}
