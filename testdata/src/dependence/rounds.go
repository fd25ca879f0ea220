package dependence

import (
	"bytes"
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"time"
)

// The list of what has failed is empty only when everything has worked.
func moorInRounds(d Dock, berths []string) {
	for len(berths) > 0 { // want "unboundedretry"
		var failed []string
		for _, berth := range berths {
			if errors.Is(d.Moor(context.Background(), berth), ErrFog) {
				failed = append(failed, berth)
			}
		}
		berths = failed
		time.Sleep(time.Second)
	}
}

// The head of the queue stays where it is until it has been sent.
func sendManifests(manifests [][]byte) {
	for len(manifests) > 0 { // want "unkeyedwrite" "blindretry" "unboundedretry"
		resp, err := http.Post("https://port.example/orders", "", bytes.NewReader(manifests[0]))
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		resp.Body.Close()
		manifests = manifests[1:]
	}
}

type Logbook interface {
	CreateEntry(ctx context.Context, text string) error
}

// A pause does not make a loop that counts retries a schedule.
func enter(ctx context.Context, book Logbook, retryLimit int) {
	for i := 0; i < retryLimit; i++ { // want "deadretry"
		time.Sleep(time.Duration(i) * time.Second)
		if err := book.CreateEntry(ctx, "moored"); err != nil {
			log.Print(err)
			continue
		}
	}
}

// It says that it waits, but it sorts its failures as a retry does.
func waitForTides(url string) (resp *http.Response, err error) {
	for n := range 5 { // want "permanentretry"
		if resp, err = http.Get(url); err != nil || resp.StatusCode < 500 && resp.StatusCode != http.StatusBadRequest {
			break
		}
		resp.Body.Close()
		log.Print("waiting for the tide table")
		time.Sleep(time.Second << n)
	}
	return resp, err
}

func (f *Ferry) signIn(ctx context.Context) error { return f.Renew(ctx) }

// One more call after a repair is no retry, but it can leak like one.
func (f *Ferry) timetable(ctx context.Context, url string) (resp *http.Response, err error) {
	for range 2 { // want "leakedresponse"
		if resp, err = f.client.Get(url); err != nil || resp.StatusCode != http.StatusUnauthorized {
			break
		}
		if err := f.signIn(ctx); err != nil {
			return nil, err
		}
	}
	return resp, err
}

// The error of an earlier step is no first attempt, so there are only two.
func (f *Ferry) bearing(ctx context.Context, url string) (resp *http.Response, err error) {
	if err = f.signIn(ctx); err != nil {
		log.Print(err)
	}
	for range 2 {
		if resp, err = f.client.Get(url); !os.IsTimeout(err) {
			break
		}
	}
	return resp, err
}

func (f *Ferry) send(req *http.Request) (resp *http.Response, err error) {
	for n := range 4 {
		if resp, err = f.client.Do(req); err != nil || !f.Judge(resp, nil) {
			break
		}
		resp.Body.Close()
		time.Sleep(time.Second << n)
	}
	return resp, err
}

// Every call of a helper shows its spent body, though no failure is known to be retried.
func (f *Ferry) stowFore(cargo []byte) (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodPut, "https://port.example/fore", bytes.NewReader(cargo))
	return f.send(req) // want "spentbody"
}

func (f *Ferry) stowAft(cargo []byte) (*http.Response, error) {
	req, _ := http.NewRequest(http.MethodPut, "https://port.example/aft", bytes.NewReader(cargo))
	return f.send(req) // want "spentbody"
}
