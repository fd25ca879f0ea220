package clients

import (
	"context"
	"net/http"
	"os"
	"time"
)

// Captured retries, in a goroutine, a function that is chosen outside it.
func Captured(ctx context.Context, meals *Meals, late bool, done chan<- error) {
	place := func() error { return meals.api.send(ctx, http.MethodPut, "/seats") }
	if late {
		place = func() error { return meals.Book(ctx) }
	}
	go func() {
		var err error
		for attempt := range 3 { // want "unkeyedwrite: POST /orders"
			if err = place(); !os.IsTimeout(err) {
				break
			}
			time.Sleep(time.Second << attempt)
		}
		done <- err
	}()
}
