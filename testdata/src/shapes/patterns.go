package shapes

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"
	"time"
)

var entityBusy = regexp.MustCompile(`(?i)(is busy.$|BUSY_ENTITY)`)
var anyCode = regexp.MustCompile(`code \d+`)

func openEntity(url string) (*http.Response, error) {
	resp, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("unhandled response: %s", resp.Status)
	}
	return resp, nil
}

// No status that leaves the response open has those words.
func MatchesPhrases(url string) (resp *http.Response, err error) {
	for attempt := range 4 {
		if resp, err = openEntity(url); err == nil || !entityBusy.MatchString(err.Error()) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

type entityError struct{ Message string }

func (e *entityError) Error() string { return fmt.Sprintf("refused: %s", e.Message) }

func dropEntity(url string, explain func() string) error {
	resp, err := http.Get(url)
	if err != nil {
		return &entityError{explain()}
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return &entityError{explain()}
	}
	return xml.NewDecoder(resp.Body).Decode(new(string))
}

// A pattern sorts the errors, though their text is not known.
func MatchesUnknownText(url string, explain func() string) (err error) {
	for attempt := range 4 {
		if err = dropEntity(url, explain); err == nil || !anyCode.MatchString(err.Error()) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

var refusedOrDown = regexp.MustCompile(`Unauthorized|Service Unavailable`)

func MatchesStatus(url string) (resp *http.Response, err error) {
	for attempt := range 4 { // want "leakedresponse" "permanentretry: HTTP 401"
		if resp, err = openEntity(url); err == nil || !refusedOrDown.MatchString(err.Error()) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

var spaces = regexp.MustCompile(`\s+`)

// A pattern that tidies the request changes nothing from one attempt to the next.
func TidiesRequest(url string, explain func() string) (err error) {
	for range 4 { // want "blindretry" "hotretry"
		if err = dropEntity(spaces.ReplaceAllString(url, "+"), explain); err == nil {
			break
		}
	}
	return err
}
