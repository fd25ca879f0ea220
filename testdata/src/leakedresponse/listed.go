package leakedresponse

import (
	"io"
	"net/http"
	"time"
)

func closedWithTheRest(url string) (resp *http.Response, err error) {
	var failed []io.Closer
	defer func() {
		for _, body := range failed {
			body.Close()
		}
	}()
	for attempt := range 3 {
		if resp, err = http.Get(url); err != nil || resp.StatusCode < 500 || attempt == 2 {
			break
		}
		failed = append(failed, resp.Body)
		time.Sleep(time.Second)
	}
	return resp, err
}
