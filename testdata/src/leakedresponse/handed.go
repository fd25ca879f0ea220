package leakedresponse

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"time"
)

var errGateway = errors.New("bad gateway")

func accepted(resp *http.Response) (*http.Response, error) {
	if resp.StatusCode >= 500 {
		return nil, errGateway
	}
	return resp, nil
}

// None of these three may get a defer: their callers read the body.
func openChecked(url string) (*http.Response, error) {
	resp, err := http.Get(url)
	if err != nil {
		return resp, err
	}
	return accepted(resp)
}

func openRenamed(url string) (*http.Response, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	checked, err := accepted(resp)
	if err != nil {
		return nil, err
	}
	return checked, nil
}

func openDecoder(url string) (*json.Decoder, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode >= 500 {
		return nil, errGateway
	}
	return json.NewDecoder(resp.Body), nil
}

func readChecked(url string) (resp *http.Response, err error) {
	for attempt := range 3 { // want "leakedresponse"
		if resp, err = openChecked(url); !errors.Is(err, errGateway) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

func readRenamed(url string) (resp *http.Response, err error) {
	for attempt := range 3 { // want "leakedresponse"
		if resp, err = openRenamed(url); !errors.Is(err, errGateway) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

func readDecoded(url string) (list *json.Decoder, err error) {
	for attempt := range 3 { // want "leakedresponse"
		if list, err = openDecoder(url); !errors.Is(err, errGateway) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return list, err
}

func reservations(url string) (*http.Response, error) {
	if err := touch(url + "/door"); err != nil {
		return nil, err
	}
	return http.Get(url)
}

func touch(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 {
		return errGateway
	}
	return nil
}

// The response that leaks is that of the attempt's second request.
func readAfterTouch(url string) (*http.Response, error) {
	for attempt := 0; ; attempt++ { // want "leakedresponse"
		resp, err := reservations(url)
		again := os.IsTimeout(err) || errors.Is(err, errGateway) || err == nil && resp.StatusCode >= 500
		if !again || attempt == 3 {
			return resp, err
		}
		time.Sleep(time.Second << attempt)
	}
}
