package notretry

import (
	"context"
	"log"
	"strings"
)

type Roster interface {
	At(ctx context.Context, index int64) (string, error)
	Offer(ctx context.Context, driver string) error
}

// The list lies elsewhere, and an error tells of its end.
func FirstWhoAccepts(ctx context.Context, roster Roster) error {
	for index := 0; ; index++ {
		entry, err := roster.At(ctx, int64(index))
		if err != nil {
			return err
		}
		if err := roster.Offer(ctx, strings.Split(entry, ":")[0]); err != nil {
			log.Print(err)
			continue
		}
		return nil
	}
}
