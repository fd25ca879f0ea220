package spentbody

import (
	"bytes"
	"context"
	"io"
	"log"
	"os"
	"time"

	"github.com/avast/retry-go/v4"

	"example.com/src/lib/web"
)

func rewoundByHook(ctx context.Context, url string, file *os.File) error {
	return retry.Do(func() error { return web.Put(ctx, url, io.NopCloser(file)) },
		retry.RetryIf(web.Temporary), retry.OnRetry(func(uint, error) { file.Seek(0, io.SeekStart) }))
}

func onlyLoggedByHook(ctx context.Context, url string, file *os.File) error {
	return retry.Do(func() error { return web.Put(ctx, url, io.NopCloser(file)) }, // want "spentbody: consumed"
		retry.RetryIf(web.Temporary), retry.OnRetry(func(_ uint, err error) { log.Print(file.Name(), err) }))
}

func restoredFromCopy(ctx context.Context, url string, body *bytes.Reader) (err error) {
	start := *body
	for range 3 {
		*body = start
		if err = web.Put(ctx, url, body); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
