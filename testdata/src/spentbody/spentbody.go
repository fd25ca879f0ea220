// Package spentbody holds attempts that do and do not get a whole body.
package spentbody

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/avast/retry-go/v4"
	"github.com/hashicorp/go-retryablehttp"

	"example.com/src/lib/web"
)

func saveCaption(ctx context.Context, url, caption string) (err error) {
	body := strings.NewReader(caption)
	for range 3 { // want "spentbody: consumed"
		if err = web.Put(ctx, url, body); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func saveTitle(ctx context.Context, url, title string) (err error) {
	for range 3 {
		if err = web.Put(ctx, url, strings.NewReader(title)); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func saveTags(ctx context.Context, url string, tags []string) error {
	buf := new(bytes.Buffer)
	if err := json.NewEncoder(buf).Encode(tags); err != nil {
		return err
	}
	return retry.Do(func() error { return web.Put(ctx, url, buf) }, retry.RetryIf(web.Temporary)) // want "spentbody: consumed"
}

func savePhoto(ctx context.Context, url, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for range 3 { // want "spentbody: consumed"
		if err = web.Put(ctx, url, file); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func saveUpload(ctx context.Context, url string, upload io.Reader) (err error) {
	for range 3 { // want "spentbody: consumed"
		if err = web.Put(ctx, url, upload); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func saveRewound(ctx context.Context, url string, upload io.ReadSeeker) (err error) {
	for range 3 {
		if _, err := upload.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err = web.Put(ctx, url, upload); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func saveAlbum(url string, album []byte) error {
	req, err := http.NewRequest(http.MethodPut, url, bytes.NewReader(album))
	if err != nil {
		return err
	}
	for range 3 { // want "spentbody: consumed"
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func deleteAlbum(url string) error {
	req, err := http.NewRequest(http.MethodDelete, url, nil)
	if err != nil {
		return err
	}
	for range 3 {
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func saveVideo(url string, video io.Reader) error {
	req, err := http.NewRequest(http.MethodPut, url, video)
	if err != nil {
		return err
	}
	return retry.Do(func() error { // want "spentbody: consumed"
		return web.Send(req)
	}, retry.RetryIf(web.Temporary))
}

func saveThumbnail(ctx context.Context, url string, image io.Reader, left int) error {
	err := web.Put(ctx, url, image)
	if !web.Temporary(err) || left == 0 {
		return err
	}
	time.Sleep(time.Second)
	return saveThumbnail(ctx, url, image, left-1) // want "spentbody: consumed"
}

func saveRaw(url string, raw io.Reader) (*http.Response, error) {
	req, err := retryablehttp.NewRequest(http.MethodPut, url, raw)
	if err != nil {
		return nil, err
	}
	return retryablehttp.NewClient().Do(req)
}

type patient struct{ next http.RoundTripper }

func (p patient) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	for range 3 { // want "spentbody: consumed"
		if resp, err = p.next.RoundTrip(req); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}

func forward(incoming *http.Request, url string) (err error) {
	for range 3 { // want "spentbody: consumed"
		if err = web.Put(incoming.Context(), url, incoming.Body); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func newPut(url string, value any) (*http.Request, error) {
	buf := new(bytes.Buffer)
	if err := json.NewEncoder(buf).Encode(value); err != nil {
		return nil, err
	}
	return http.NewRequest(http.MethodPut, url, buf)
}

func saveRating(url string, stars int) error {
	req, err := newPut(url, stars)
	if err != nil {
		return err
	}
	return retry.Do(func() error { // want "spentbody: consumed"
		return web.Send(req)
	}, retry.RetryIf(web.Temporary))
}
