// Package polls shows fixes of loops that wait for something.
package polls

import (
	"context"
	"errors"
	"strings"
	"time"

	"example.com/src/lib/web"
)

type Oven interface {
	Status(ctx context.Context) (string, error)
}

// An early error is not the cause once a later poll has been answered.
func bake(ctx context.Context, oven Oven) error {
	for range 60 { // want "losterror"
		status, err := oven.Status(ctx)
		if err != nil {
			time.Sleep(time.Second)
			continue
		}
		if status == "done" {
			return nil
		}
		time.Sleep(time.Second)
	}
	return errors.New("the loaf is not done")
}

// The code knows of a warm-up, which five attempts may not outlast.
func preheat(url string) error {
	for { // want "unboundedretry" "blindretry"
		err := web.Get(context.Background(), url)
		if err == nil {
			return nil
		}
		if strings.HasPrefix(err.Error(), "cold") {
			time.Sleep(time.Minute)
			continue
		}
		time.Sleep(time.Second)
	}
}

// How long another holds the tray is not for a fix to say.
func acquireTray(url string) error {
	for { // want "unboundedretry"
		if err := web.Get(context.Background(), url); !web.Temporary(err) {
			return err
		}
		time.Sleep(time.Second)
	}
}
