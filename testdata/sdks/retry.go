// Package sdks holds a wrong and a right retry around each family of SDKs.
// Its dependencies are slow to compile, so it is analyzed and never built.
package sdks

import (
	"context"
	"errors"
	"os"
	"time"

	pkgerrors "github.com/pkg/errors"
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

// try repeats an operation after a timeout, and has no flaw of its own.
// Two attempts stay under nestedretry's limit for most SDKs.
func try(attempts int, op func() error) (err error) {
	for range attempts {
		if err = op(); !os.IsTimeout(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func errOf[T any](_ T, err error) error { return err }

// The cause is the message of a sentinel.
func KeepsCauseAsMessage(ctx context.Context, s Service) (err error) {
	for range 3 {
		if err = s.Fetch(ctx); !transient(err) {
			return err
		}
		time.Sleep(time.Second)
	}
	return pkgerrors.Wrap(ErrInvalid, err.Error())
}
