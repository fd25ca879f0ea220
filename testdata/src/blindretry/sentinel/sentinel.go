// Package sentinel calls an interface, whose errors are the package's sentinels.
package sentinel

import (
	"context"
	"time"
)

type Till interface {
	Balance(ctx context.Context, card string) (int64, error)
}

func Balance(ctx context.Context, till Till, card string) (cents int64, err error) {
	errors := 0      // hides the package that the fix needs
	for errors < 3 { // want "blindretry"
		if cents, err = till.Balance(ctx, card); err == nil {
			return cents, nil
		}
		errors++
		time.Sleep(time.Second)
	}
	return 0, err
}
