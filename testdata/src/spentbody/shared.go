package spentbody

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

func encodedRequest(url string, content any) (*http.Request, error) {
	var body io.ReadWriter = new(bytes.Buffer)
	if err := json.NewEncoder(body).Encode(content); err != nil {
		return nil, err
	}
	return http.NewRequest(http.MethodPut, url, body)
}

// The calls may lie in generated files. The one place to mend is here, two calls below them.
func untilAdmitted(req *http.Request) (*http.Response, error) {
	for attempt := 0; ; attempt++ { // want "spentbody" "retryafter"
		resp, err := http.DefaultClient.Do(req)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests || attempt == 3 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second << attempt)
	}
}

func execute(req *http.Request) error {
	resp, err := untilAdmitted(req)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func putGroup(url, name string) error {
	req, err := encodedRequest(url+"/group", name)
	if err != nil {
		return err
	}
	return execute(req)
}

func putRule(url string, rule int) error {
	req, err := encodedRequest(url+"/rule", rule)
	if err != nil {
		return err
	}
	return execute(req)
}
