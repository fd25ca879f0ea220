// Package libraries holds a wrong and a right use of each retry library.
package libraries

import (
	"context"
	"errors"
)

var (
	ErrInvalid     = errors.New("invalid request")
	ErrUnavailable = errors.New("unavailable")
)

// A Service is remote, and its body cannot be seen.
type Service interface {
	Fetch(ctx context.Context) error
}

func transient(err error) bool { return errors.Is(err, ErrUnavailable) }
