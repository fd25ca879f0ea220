package libraries

import (
	"context"
	"time"

	"github.com/jpillora/backoff"
)

func JpilloraOnlyCapped(s Service) error {
	ctx := context.Background()
	b := &backoff.Backoff{Max: time.Minute}
	for { // want "unboundedretry"
		if err := s.Fetch(ctx); !transient(err) {
			return err
		}
		time.Sleep(b.Duration())
	}
}

func JpilloraCounted(s Service) error {
	ctx := context.Background()
	b := &backoff.Backoff{Max: time.Minute}
	for {
		if err := s.Fetch(ctx); !transient(err) || b.Attempt() >= 5 {
			return err
		}
		time.Sleep(b.Duration())
	}
}
