package spentbody

import (
	"compress/gzip"
	"context"
	"io"
	"os"
	"strings"
	"time"

	"example.com/src/lib/web"
)

func streamScan(ctx context.Context, url string, scan *os.File) (err error) {
	for range 3 { // want "spentbody: consumed"
		body, feed := io.Pipe()
		go func() {
			_, err := io.Copy(gzip.NewWriter(feed), scan)
			feed.CloseWithError(err)
		}()
		if err = web.Put(ctx, url, body); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func pour(feed *io.PipeWriter, from io.Reader) {
	_, err := io.Copy(feed, from)
	feed.CloseWithError(err)
}

func streamScanFromStart(ctx context.Context, url string, scan *os.File) (err error) {
	for range 3 {
		if _, err := scan.Seek(0, io.SeekStart); err != nil {
			return err
		}
		body, feed := io.Pipe()
		go pour(feed, scan)
		if err = web.Put(ctx, url, body); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func streamNote(ctx context.Context, url, note string) (err error) {
	for range 3 {
		body, feed := io.Pipe()
		go pour(feed, strings.NewReader(note))
		if err = web.Put(ctx, url, body); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
