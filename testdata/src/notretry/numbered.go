package notretry

import (
	"container/heap"
	"context"
	"database/sql"
	"errors"
	"log"
	"net"
	"os"
	"strings"
	"time"

	"example.com/src/depot"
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

func LatestReport(ctx context.Context, url string) (body []byte, err error) {
	day := time.Now()
	for range 7 {
		if body, err = depot.Get(ctx, url+day.Format(time.DateOnly)); err == nil {
			break
		}
		day = day.AddDate(0, 0, -1)
	}
	return body, err
}

func NearestFirst(ctx context.Context, mirrors heap.Interface) (body []byte, err error) {
	for mirrors.Len() > 0 {
		if body, err = depot.Get(ctx, heap.Pop(mirrors).(string)); err == nil {
			break
		}
	}
	return body, err
}

func HowOftenItAnswers(address string) (answers int) {
	for attempt := 0; attempt < 10; attempt++ {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			continue
		}
		conn.Close()
		answers++
	}
	return answers
}

func ReadUntilCancelled(ctx context.Context, conn net.Conn, into []byte) (int, error) {
	for ctx.Err() == nil {
		conn.SetReadDeadline(time.Now().Add(time.Second))
		if n, err := conn.Read(into); !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
	}
	return 0, ctx.Err()
}

func FirstRowThatAccepts(ctx context.Context, db *sql.DB, roster Roster) error {
	for index := 0; ; index++ {
		var driver string
		if err := db.QueryRowContext(ctx, "SELECT name FROM drivers LIMIT 1 OFFSET $1", index).Scan(&driver); err != nil {
			return err
		}
		if roster.Offer(ctx, driver) == nil {
			return nil
		}
	}
}
