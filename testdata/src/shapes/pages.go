package shapes

import (
	"context"
	"log"
	"os"
	"time"
)

type Pager interface {
	List(ctx context.Context, cursor string) (items []string, next string, err error)
}

// A page that keeps timing out is asked for for ever.
func AllPages(p Pager) (all []string, err error) {
	for cursor := ""; ; { // want "unboundedretry"
		items, next, err := p.List(context.Background(), cursor)
		if os.IsTimeout(err) {
			time.Sleep(time.Second)
			continue
		}
		if all = append(all, items...); err != nil || next == "" {
			return all, err
		}
		cursor = next
	}
}

// The count starts again for each page.
func AllPagesCounted(p Pager) (all []string, err error) {
	for cursor, failures := "", 0; ; {
		items, next, err := p.List(context.Background(), cursor)
		if os.IsTimeout(err) && failures < 3 {
			failures++
			time.Sleep(time.Second << failures)
			continue
		}
		if all = append(all, items...); err != nil || next == "" {
			return all, err
		}
		cursor, failures = next, 0
	}
}

// A feed has no last page, so this is a service.
func FollowsFeed(p Pager, handle func([]string)) {
	for cursor := ""; ; {
		items, next, err := p.List(context.Background(), cursor)
		if err != nil {
			log.Print(err)
			time.Sleep(time.Second)
			continue
		}
		handle(items)
		cursor = next
	}
}
