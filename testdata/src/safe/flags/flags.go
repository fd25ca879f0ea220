// Package flags shows stops on a status that the operation turns into text.
package flags

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// The operation's own flag gets to say no.
func read(url string) (again bool, err error) {
	resp, err := http.Get(url)
	if err != nil {
		return true, err
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
		return false, nil
	case http.StatusGone:
		return false, io.EOF
	}
	return true, fmt.Errorf("the buoy answers %s", resp.Status)
}

func readAgain(url string) (err error) {
	for n := range 5 { // want "permanentretry"
		var again bool
		if again, err = read(url); !again {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// Both errors get the status, whether or not the body decodes.
func sound(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		var problem struct{ Detail string }
		if err := json.NewDecoder(resp.Body).Decode(&problem); err == nil {
			return fmt.Errorf("no depth: %s", problem.Detail)
		}
		return fmt.Errorf("no depth at %s", url)
	}
	return nil
}

func soundAgain(url string) (err error) {
	for n := range 5 { // want "blindretry"
		if err = sound(url); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// Only the text of a page leads to another attempt, and that may be a challenge to answer at once.
func hail(url string) (string, error) {
	for range 3 { // want "hotretry"
		page, err := fetch(url)
		if err != nil {
			return "", err
		}
		if !strings.Contains(page, "who goes there") {
			return page, nil
		}
	}
	return "", io.ErrNoProgress
}

func fetch(url string) (string, error) {
	resp, err := http.Get(url)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	page, err := io.ReadAll(resp.Body)
	return string(page), err
}
