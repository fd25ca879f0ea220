// Package notretry holds loops that go round after an error and are no retries.
package notretry

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"example.com/src/depot"
)

func EachItem(ctx context.Context, urls []string) {
	for _, url := range urls {
		if err := depot.Touch(ctx, url); err != nil {
			continue
		}
		log.Println("warmed", url)
	}
}

func FirstMirror(ctx context.Context, mirrors []string) (body []byte, err error) {
	for i := 0; i < len(mirrors); i++ {
		if body, err = depot.Get(ctx, mirrors[i]); err == nil {
			break
		}
	}
	return body, err
}

func Pages(ctx context.Context, url string) (items []string, err error) {
	for url != "" {
		body, err := depot.Get(ctx, url)
		if err != nil {
			return nil, err
		}
		var page struct {
			Items []string
			Next  string
		}
		if err := json.Unmarshal(body, &page); err != nil {
			return nil, err
		}
		items, url = append(items, page.Items...), page.Next
	}
	return items, nil
}

func Accept(l net.Listener, serve func(net.Conn)) {
	for {
		conn, err := l.Accept()
		if err != nil {
			continue
		}
		go serve(conn)
	}
}

func Tick(ctx context.Context, url string) {
	for range time.Tick(time.Minute) {
		if err := depot.Touch(ctx, url); err != nil {
			log.Println(err)
		}
	}
}

func Poll(ctx context.Context, url string) error {
	for {
		state, err := depot.Get(ctx, url)
		if err != nil || string(state) == "shipped" {
			return err
		}
		time.Sleep(time.Second)
	}
}

func Ask(in *bufio.Scanner) int {
	for in.Scan() {
		if n, err := strconv.Atoi(in.Text()); err == nil {
			return n
		}
		fmt.Println("a number, please")
	}
	return 0
}

func Raise(peak *atomic.Int64, to int64) {
	for {
		if old := peak.Load(); old >= to || peak.CompareAndSwap(old, to) {
			return
		}
	}
}

func Twice(ctx context.Context, url string) error {
	if err := depot.Touch(ctx, url); err == nil {
		return nil
	}
	return depot.Touch(ctx, url)
}

func Requeue(ctx context.Context, jobs chan string) {
	for url := range jobs {
		if err := depot.Touch(ctx, url); err != nil {
			jobs <- url
		}
	}
}
