package dependence

import (
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

// A new stop would take 404 from the branch that tells of it, so that fix is unsafe.
func tellsOfAbsence(address string) error {
	for attempt := 0; ; attempt++ { // want "permanentretry"
		resp, err := http.Get(address)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode == http.StatusNotFound {
			log.Print("the feed is gone")
			return errors.New("no feed")
		}
		if attempt == 5 {
			return errors.New(resp.Status)
		}
		time.Sleep(time.Second << attempt)
	}
}

type tape interface {
	io.Reader
	Reset() error
}

type Archive interface {
	Store(ctx context.Context, content tape) error
	Fetch(ctx context.Context, name string) ([]byte, error)
}

// The callee is given the means to rewind its reader.
func storesTape(ctx context.Context, a Archive, content tape) (err error) {
	for attempt := range 3 {
		if err = a.Store(ctx, content); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func pausesAfterSuccess(ctx context.Context, a Archive) (text []byte, err error) {
	const retries = 5
	for i := 0; i < retries; i++ { // want "deadretry"
		if text, err = a.Fetch(ctx, "index"); err != nil {
			return nil, err
		}
		time.Sleep(time.Second << i)
	}
	return text, nil
}

// The body is closed before the pause, though a count comes between that and the next attempt.
func countsAfterPausing(address string) (*http.Response, error) {
	attempt := 0
	for { // want "leakedresponse"
		resp, err := http.Get(address)
		if err != nil || attempt == 3 {
			return resp, err
		}
		if resp.StatusCode == http.StatusServiceUnavailable {
			time.Sleep(time.Second << attempt)
			attempt++
			continue
		}
		return resp, nil
	}
}

type parcel struct{ Content io.ReadSeeker }

func (p *parcel) Read(into []byte) (int, error) { return p.Content.Read(into) }

type Courier interface {
	Upload(ctx context.Context, body io.Reader) error
}

// To rewind what a reader reads from rewinds that too.
func rewindsWithin(ctx context.Context, c Courier, p *parcel) (err error) {
	for attempt := range 3 {
		if err = c.Upload(ctx, p); !os.IsTimeout(err) {
			break
		}
		if _, err := p.Content.Seek(0, io.SeekStart); err != nil {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
