// Package unknown knows nothing of its operation's errors, so no edit is safe.
package unknown

import (
	"context"
	"os/exec"
	"time"
)

func Thrice(ctx context.Context, op func(context.Context) error) (err error) {
	for attempt := range 3 { // want "blindretry"
		if err = op(ctx); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// A subprocess leaves little to classify.
func Pull(ctx context.Context) (err error) {
	for attempt := range 3 {
		if err = exec.CommandContext(ctx, "git", "pull").Run(); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
