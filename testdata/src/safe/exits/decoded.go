package exits

import (
	"encoding/json"
	"log"
	"net/http"
	"time"
)

func goesOn(tries int, why string) bool {
	if tries >= maxTries {
		log.Print(why)
		return false
	}
	time.Sleep(time.Second)
	return true
}

// Once the reply is decoded, err is nil, and so is no error to stop with.
func unload(url string) error {
	for tries := 0; ; tries++ { // want "blindretry"
		resp, err := http.Get(url)
		if err != nil {
			if !goesOn(tries, "no answer") {
				return err
			}
			continue
		}
		defer resp.Body.Close()
		if resp.StatusCode < 300 {
			return nil
		}
		var reply struct{ Reason string }
		err = json.NewDecoder(resp.Body).Decode(&reply)
		if err != nil {
			if !goesOn(tries, "bad answer") {
				return err
			}
			continue
		}
		if !goesOn(tries, reply.Reason) {
			return KilnError{reply.Reason}
		}
	}
}
