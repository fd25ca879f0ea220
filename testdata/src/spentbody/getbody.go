package spentbody

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"time"
)

func shipPacked(req *http.Request, packed *bytes.Buffer) (resp *http.Response, err error) {
	if packed != nil {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(packed), nil }
	}
	for attempt := range 3 { // want "spentbody: GetBody returns packed every time"
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
		if resp, err = http.DefaultTransport.RoundTrip(req); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

func shipCopied(req *http.Request, packed *bytes.Buffer) (resp *http.Response, err error) {
	if packed != nil {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(packed.Bytes())), nil }
	}
	for attempt := range 3 {
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
		if resp, err = http.DefaultTransport.RoundTrip(req); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

func shipRewound(req *http.Request, packed *bytes.Reader) (resp *http.Response, err error) {
	if packed != nil {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(packed), nil }
	}
	for attempt := range 3 {
		if packed != nil {
			_, _ = packed.Seek(0, io.SeekStart)
		}
		if req.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
		if resp, err = http.DefaultTransport.RoundTrip(req); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}
