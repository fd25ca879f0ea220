// Package hotretry holds retries with and without a pause.
package hotretry

import (
	"context"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"example.com/src/lib/web"
)

func departures(ctx context.Context, url string) (err error) {
	for attempt := 0; attempt < 5; attempt++ { // want "hotretry: no pause"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

func arrivals(ctx context.Context, url string) (err error) {
	for attempt := 0; attempt < 5; attempt++ {
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func platforms(ctx context.Context, url string) (err error) {
	for range 2 {
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
	}
	return err
}

func dialSignalBox(addr string) (conn net.Conn, err error) {
	for range 10 { // want "hotretry: no pause"
		if conn, err = net.Dial("tcp", addr); err == nil {
			break
		}
	}
	return conn, err
}

func isRunning(ctx context.Context, url string) bool {
	for left := 4; left > 0; left-- { // want "hotretry: no pause"
		if err := web.Get(ctx, url); !web.Temporary(err) {
			return err == nil
		}
	}
	return false
}

// The first attempt comes before the loop, so every pass is a retry.
func fares(ctx context.Context, url string) error {
	err := web.Get(ctx, url)
	for i := 0; i < 4 && web.Temporary(err); i++ { // want "hotretry: no pause"
		err = web.Get(ctx, url)
	}
	return err
}

func delays(ctx context.Context, url string) (err error) {
	for try := 1; try <= 5; try++ { // want "hotretry: give the pause a unit"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(100) // let the board refresh
	}
	return err
}

func closures(url string) (resp *http.Response, err error) {
	const pauseMillis = 250
	for range 5 { // want "hotretry: give the pause a unit"
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(pauseMillis)
	}
	return resp, err
}

func stations(url string) (resp *http.Response, err error) {
	var wait time.Duration
	for range 5 { // want "hotretry: no pause"
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		time.Sleep(wait)
		wait *= 2
	}
	return resp, err
}

func crowding(url string) (resp *http.Response, err error) {
	for attempt := 1; attempt <= 5; attempt++ { // want "hotretry: no pause"
		if resp, err = http.Get(url); !os.IsTimeout(err) {
			break
		}
		wait := time.Duration(attempt) * time.Second
		log.Printf("trying again in %v", wait)
	}
	return resp, err
}

func seatMap(url string) error {
	var last error
	for attempt := range 5 { // want "hotretry: every failing path"
		resp, err := http.Get(url)
		if err != nil {
			last = err
			continue
		}
		resp.Body.Close()
		if resp.StatusCode != http.StatusServiceUnavailable {
			return nil
		}
		last = errors.New(resp.Status)
		time.Sleep(time.Second << attempt)
	}
	return last
}

func pauseAfter(attempt int) time.Duration {
	return min(time.Second*time.Duration(1<<attempt), time.Minute)
}

func timetable(ctx context.Context, url string) (err error) {
	for attempt := range 500 { // want "hotretry: overflows"
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(pauseAfter(attempt))
	}
	return err
}

func nightTimetable(ctx context.Context, url string) (err error) {
	for attempt := range 8 {
		if err = web.Get(ctx, url); !web.Temporary(err) {
			break
		}
		time.Sleep(min(time.Second<<attempt, time.Minute))
	}
	return err
}

func lifts(ctx context.Context, url string, attempt int) error {
	err := web.Get(ctx, url)
	if web.Temporary(err) && attempt < 5 {
		return lifts(ctx, url, attempt+1) // want "hotretry: no pause"
	}
	return err
}

func escalators(url string) (*http.Response, error) {
	tries := 0
ask: // want "hotretry: no pause"
	resp, err := http.Get(url)
	if tries++; os.IsTimeout(err) && tries < 5 {
		goto ask
	}
	return resp, err
}

func readSocket(conn net.Conn, buf []byte) (int, error) {
	for {
		if n, err := conn.Read(buf); !errors.Is(err, syscall.EINTR) {
			return n, err
		}
	}
}

func toilets(url string) (err error) {
	for attempt := range 5 { // want "hotretry: every failing path"
		if err = web.Get(context.Background(), url); !web.Temporary(err) {
			return err
		}
		log.Print(attempt, err)
		if os.IsTimeout(err) {
			time.Sleep(time.Second)
		}
	}
	return err
}
