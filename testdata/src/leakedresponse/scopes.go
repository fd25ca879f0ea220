package leakedresponse

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/avast/retry-go/v4"

	"example.com/src/lib/web"
)

func awaitKitchen(url string) bool {
	for range 30 { // want "leakedresponse"
		if resp, err := http.Get(url + "/healthz"); err == nil && resp.StatusCode == http.StatusOK {
			resp.Body.Close()
			return true
		}
		time.Sleep(time.Second)
	}
	return false
}

func download(url string) ([]byte, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		return nil, &web.StatusError{Status: resp.StatusCode}
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

func photos(url string) (photo []byte, err error) {
	for range 3 { // want "leakedresponse"
		if photo, err = download(url); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return photo, err
}

var errBusy = errors.New("the kitchen is busy")

func tables(url string) (*http.Response, error) {
	var resp *http.Response
	err := retry.Do(func() error { // want "leakedresponse"
		req, err := http.NewRequest(http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		if resp, err = http.DefaultClient.Do(req); err != nil {
			return err
		}
		if resp.StatusCode == http.StatusServiceUnavailable {
			return errBusy
		}
		return nil
	}, retry.RetryIf(func(err error) bool { return errors.Is(err, errBusy) }))
	if err != nil {
		return nil, err
	}
	return resp, nil
}
