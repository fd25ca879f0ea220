// Package pauses shows where a new pause is safe, and where the code may have its reasons to try again at once.
package pauses

import (
	"context"
	"log"
	"net"
	"sync"
	"time"

	"example.com/src/lib/web"
)

var settings struct {
	tries int
	gap   time.Duration
}

func lamp(ctx context.Context, url string) (err error) {
	for range settings.tries {
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(settings.gap)
	}
	return err
}

// It pauses as the other loop with that limit does.
func horn(ctx context.Context, url string) (err error) {
	for range settings.tries { // want "hotretry: no pause"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

// No pause precedes giving up.
func bell(ctx context.Context, url string) (err error) {
	for left := 4; left >= 0; left-- { // want "hotretry: no pause"
		if left == 0 {
			log.Print("the bell is silent")
			return err
		}
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

type Mirrors interface{ FindLeader() }

func chart(ctx context.Context, url string, mirrors Mirrors) (err error) {
	for range 4 { // want "hotretry: no pause"
		mirrors.FindLeader()
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

type Lines interface {
	Get() (net.Conn, error)
}

func signal(lines Lines, code []byte) error {
	var last error
	for range 4 { // want "hotretry: no pause"
		conn, err := lines.Get()
		if err != nil {
			return err
		}
		_, last = conn.Write(code)
		conn.Close()
		if !web.Temporary(last) {
			break
		}
	}
	return last
}

var logbook sync.Mutex

func enter(ctx context.Context, url string) (err error) {
	logbook.Lock()
	defer logbook.Unlock()
	for range 4 { // want "hotretry: no pause"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

func sweep(ctx context.Context, url string) (err error) {
	for range 100 { // want "hotretry: no pause"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

func watch(ctx context.Context, url string) (err error) {
	for end := time.Now().Add(2 * time.Second); time.Now().Before(end); { // want "hotretry: no pause"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

// The attempt takes no context, but the loop watches one.
func flag(ctx context.Context, url string) (err error) {
	for range 4 { // want "hotretry: no pause"
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err = web.Get(context.Background(), url); !web.Temporary(err) {
			break
		}
	}
	return err
}
