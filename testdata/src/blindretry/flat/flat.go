// Package flat turns a status into text before its retry can see it.
package flat

import (
	"fmt"
	"io"
	"net/http"
	"time"
)

func download(url string) ([]byte, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("download %s: %s", url, resp.Status)
	}
	return io.ReadAll(resp.Body)
}

func Poster(url string) (image []byte, err error) {
	for attempt := range 3 { // want "blindretry"
		if image, err = download(url); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return image, err
}
