// Package declared holds a retry whose operation is not seen to return the errors that its package declares.
package declared

import (
	"context"
	"time"

	"example.com/src/safe/declared/ledger"
	"example.com/src/safe/declared/shelf"
)

func titles(ctx context.Context, s shelf.Store) (all []string, err error) {
	for attempt := range 3 { // want "blindretry"
		if all, err = s.ListTitles(ctx); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return all, err
}

type Reader interface {
	ReadEntry(ctx context.Context) (*ledger.Entry, error)
}

// The method's result is of a package whose client reports a status, which nothing shows to be what is called.
func entry(ctx context.Context, r Reader) (e *ledger.Entry, err error) {
	for attempt := range 3 { // want "blindretry"
		if e, err = r.ReadEntry(ctx); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return e, err
}
