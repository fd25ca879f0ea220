package blindretry

import (
	"fmt"
	"net/http"
	"time"
)

func Manifest(client *http.Client, url string) (*http.Response, error) {
	var last error
	for attempt := range 3 { // want "blindretry"
		time.Sleep(time.Duration(attempt) * time.Second)
		resp, err := client.Get(url)
		if err != nil {
			last = err
			continue
		}
		if resp.StatusCode != http.StatusOK {
			resp.Body.Close()
			last = fmt.Errorf("manifest: %s", resp.Status)
			continue
		}
		return resp, nil
	}
	return nil, last
}

func Invoice(client *http.Client, url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ { // want "blindretry"
		resp, err := client.Get(url)
		if attempt == 3 || err == nil && resp.StatusCode == http.StatusOK {
			return resp, err
		}
		if err == nil {
			resp.Body.Close()
		}
		time.Sleep(time.Second)
	}
}

// Only the transport error is retried.
func Receipt(client *http.Client, url string) (resp *http.Response, err error) {
	for range 3 {
		if resp, err = client.Get(url); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return resp, err
}
