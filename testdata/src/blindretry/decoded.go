package blindretry

import (
	"encoding/json"
	"net/http"
	"time"
)

// The error is nil where the fix stops, so the fix has to make one.
func fetchManifest(url string) (err error) {
	for attempt := 0; ; attempt++ { // want "blindretry"
		resp, err := http.Get(url)
		if err != nil {
			if attempt == 5 {
				return err
			}
			time.Sleep(time.Second << attempt)
			continue
		}
		defer resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		var problem struct{ Detail string }
		err = json.NewDecoder(resp.Body).Decode(&problem)
		if err != nil {
			if attempt == 5 {
				return err
			}
			time.Sleep(time.Second << attempt)
			continue
		}
		if attempt >= 5 {
			return &json.UnsupportedValueError{Str: problem.Detail}
		}
		time.Sleep(time.Second << attempt)
	}
}
