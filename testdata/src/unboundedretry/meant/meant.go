// Package meant holds endless retries that nobody waits for. Only the strict profile reports one that is named so.
package meant

import (
	"context"
	"errors"
	"log"
	"net/http"
	"time"

	"example.com/src/depot"
)

func InBackground(url string) {
	go func() {
		for { // want "unboundedretry"
			if err := depot.Touch(context.Background(), url); !depot.Transient(err) {
				return
			}
			time.Sleep(time.Second)
		}
	}()
}

func RetryForever(op func() error) {
	for op() != nil {
		time.Sleep(time.Second)
	}
}

func rateLimited(err error) bool {
	var status *depot.StatusError
	return errors.As(err, &status) && status.Code == http.StatusTooManyRequests
}

func WhileRateLimited(url string) {
	for attempt := 1; ; attempt++ { // want "unboundedretry"
		if err := depot.Touch(context.Background(), url); !rateLimited(err) {
			log.Print(err)
			return
		}
		time.Sleep(time.Minute)
	}
}

// A handler has a request to answer.
func Handle(w http.ResponseWriter, r *http.Request) {
	for { // want "unboundedretry"
		if err := depot.Touch(context.Background(), r.URL.Path); !depot.Transient(err) {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		time.Sleep(time.Second)
	}
}
