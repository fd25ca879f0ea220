package dirtyretry

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"time"
)

func Torn(url string, f *os.File) error {
	return again(func() error { // want "dirtyretry: while f keeps"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(f, resp.Body)
		return err
	})
}

func Rewound(url string, f *os.File) error {
	return again(func() error {
		if _, err := f.Seek(0, io.SeekStart); err != nil {
			return err
		}
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(f, resp.Body)
		return err
	})
}

func Hashed(url string) error {
	sum := sha256.New()
	err := again(func() error { // want "dirtyretry: while sum keeps"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(io.MultiWriter(io.Discard, sum), resp.Body)
		return err
	})
	log.Printf("%x", sum.Sum(nil))
	return err
}

func Own(url string) error {
	return again(func() error {
		var buf bytes.Buffer
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(&buf, resp.Body)
		return err
	})
}

func Dropped(url string) error {
	return again(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		_, err = io.Copy(io.Discard, resp.Body)
		return err
	})
}

type Scale interface {
	Weigh(ctx context.Context, report []byte) error
}

func Encoded(ctx context.Context, s Scale, report any) error {
	var buf bytes.Buffer
	return again(func() error { // want "dirtyretry: while buf keeps"
		if err := json.NewEncoder(&buf).Encode(report); err != nil {
			return err
		}
		return s.Weigh(ctx, buf.Bytes())
	})
}

func Replaced(ctx context.Context, s Scale, report any, encode bool) error {
	var buf bytes.Buffer
	return again(func() error {
		if encode {
			buf = bytes.Buffer{}
			if err := json.NewEncoder(&buf).Encode(report); err != nil {
				return err
			}
		}
		return s.Weigh(ctx, buf.Bytes())
	})
}

func ReplacedThroughPointer(ctx context.Context, s Scale, buf *bytes.Buffer, line string) error {
	return again(func() error {
		*buf = bytes.Buffer{}
		buf.WriteString(line)
		return s.Weigh(ctx, buf.Bytes())
	})
}

func Drained(url string, report any) error {
	var buf bytes.Buffer
	return again(func() error {
		if err := json.NewEncoder(&buf).Encode(report); err != nil {
			return err
		}
		req, err := http.NewRequest(http.MethodPut, url, &buf)
		if err != nil {
			return err
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}

func Prefixed(req *http.Request, prefix string) error {
	return again(func() error { // want "dirtyretry: while req.URL.Path keeps"
		req.URL.Path = prefix + req.URL.Path
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return err
		}
		return resp.Body.Close()
	})
}

func copyInto(url string, w io.Writer) (int64, error) {
	resp, err := http.Get(url)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	return io.Copy(w, resp.Body)
}

// Neither a result that the loop hands on nor a trim after success lets the next attempt start afresh.
func Trimmed(url string, f *os.File) (kind string, err error) {
	for attempt := range 3 { // want "dirtyretry: keeps what the failed attempt wrote"
		var size int64
		if size, err = copyInto(url, f); err == nil {
			kind, err = f.Name(), f.Truncate(size-10)
		}
		if !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return kind, err
}
