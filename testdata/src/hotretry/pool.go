package hotretry

import (
	"context"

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
