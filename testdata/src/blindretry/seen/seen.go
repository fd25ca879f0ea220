// Package seen declares errors that its retried operations cannot return, which the fixes leave out.
package seen

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/src/depot"
)

var errInvalidConfig = errors.New("invalid configuration")

type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprint("exit status ", e.Code) }

// A RateLimitError has the status 403, and passes all the same.
type RateLimitError struct{ StatusCode int }

func (e *RateLimitError) Error() string { return "rate limited" }

type Logger interface {
	Infof(format string, args ...any)
	Warnf(format string, args ...any)
}

type Job struct {
	log   Logger
	fetch func(context.Context, string) error
	label func(context.Context) error
}

func NewJob(log Logger, label func(context.Context) error) (*Job, error) {
	if log == nil {
		return nil, errInvalidConfig
	}
	return &Job{log: log, fetch: depot.Touch, label: label}, nil
}

// The field is seen to hold depot.Touch, and the job's own logger reports the end.
func (j *Job) Fetch(ctx context.Context, url string) {
	j.log.Infof("fetching %s", url)
	for range 3 { // want "blindretry" "losterror"
		if j.fetch(ctx, url) == nil {
			return
		}
		time.Sleep(time.Second)
	}
}

// Nothing is known of this field's errors, so there is no fix.
func (j *Job) Label(ctx context.Context) (err error) {
	for range 3 { // want "blindretry"
		if err = j.label(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
