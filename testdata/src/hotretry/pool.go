package hotretry

import (
	"context"
	"net/http"

	"example.com/src/lib/web"
)

type Pool interface {
	Borrow() error
}

type relays struct{ url string }

func (p *relays) Borrow() error { return web.Get(context.Background(), p.url) }

type SignalBox struct{ pool Pool }

func NewSignalBox(pool Pool) *SignalBox { return &SignalBox{pool: pool} }

func OpenSignalBox(url string) *SignalBox { return NewSignalBox(&relays{url}) }

// Only the wiring shows that the attempt is remote.
func (b *SignalBox) Route() (err error) {
	for range 5 { // want "hotretry: no pause"
		if err = b.pool.Borrow(); !web.Temporary(err) {
			break
		}
	}
	return err
}

type Stamper interface {
	Stamp(req *http.Request) error
}

type punch struct{}

func (punch) Stamp(req *http.Request) error {
	req.Header.Set("Ticket", "day")
	return nil
}

type Gate struct{ stamper Stamper }

func NewGate(stamper Stamper) *Gate { return &Gate{stamper} }

func OpenGate() *Gate { return NewGate(punch{}) }

func (g *Gate) pass(method, url string, left int) (*http.Response, error) {
	req, err := http.NewRequest(method, url, nil)
	if err != nil {
		return nil, err
	}
	if err := g.stamper.Stamp(req); err != nil {
		return nil, err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil || resp.StatusCode != http.StatusServiceUnavailable || left == 0 {
		return resp, err
	}
	resp.Body.Close()
	return g.pass(method, url, left-1) // want "hotretry: no pause"
}

func (g *Gate) passFiveTimes(method, url string) (*http.Response, error) {
	return g.pass(method, url, 4)
}

// The flaw is the helper's, whatever is wired in.
func (g *Gate) Enter(url string) (*http.Response, error) { return g.passFiveTimes(http.MethodGet, url) }
