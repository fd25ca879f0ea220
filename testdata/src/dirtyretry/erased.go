package dirtyretry

import (
	"context"
	"errors"
	"io"
	"net/url"
	"time"
)

type Shortener interface {
	Expand(ctx context.Context, link *url.URL) (*url.URL, error)
	Lookup(ctx context.Context, link string) (*url.URL, error)
}

func whileCutShort(op func() error) (err error) {
	for attempt := range 3 {
		if err = op(); !errors.Is(err, io.EOF) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func expandInPlace(ctx context.Context, s Shortener, link *url.URL) (_ *url.URL, err error) {
	for attempt := range 3 { // want "dirtyretry"
		if link, err = s.Expand(ctx, link); !errors.Is(err, io.EOF) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return link, err
}

func expandCaptured(ctx context.Context, s Shortener, link *url.URL) (*url.URL, error) {
	err := whileCutShort(func() (err error) { // want "dirtyretry"
		link, err = s.Lookup(ctx, link.String())
		return err
	})
	return link, err
}

func expandAside(ctx context.Context, s Shortener, link *url.URL) (long *url.URL, err error) {
	err = whileCutShort(func() (err error) {
		long, err = s.Expand(ctx, link)
		return err
	})
	return long, err
}

// The hint is given up on purpose, and not by a result.
func expandWithoutHint(ctx context.Context, s Shortener, hint *url.URL) (long *url.URL, err error) {
	for attempt := range 3 {
		if long, err = s.Expand(ctx, hint); !errors.Is(err, io.EOF) {
			break
		}
		hint = nil
		time.Sleep(time.Second << attempt)
	}
	return long, err
}
