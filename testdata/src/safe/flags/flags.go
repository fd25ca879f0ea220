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

// The status comes as a result, so the error stays as it is.
func sight(url string) (int, error) {
	resp, err := http.Get(url)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 400 {
		return resp.StatusCode, fmt.Errorf("no sight: %s", resp.Status)
	}
	return resp.StatusCode, nil
}

func sightAgain(url string) (code int, err error) {
	for n := range 5 { // want "blindretry"
		if code, err = sight(url); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return code, err
}

// No status is read where there may be no response.
func signal(url string) error {
	resp, err := http.Get(url)
	if err == nil {
		defer resp.Body.Close()
	}
	if err != nil || resp.StatusCode != http.StatusOK {
		if err != nil {
			return fmt.Errorf("no signal: %v", err)
		}
		return fmt.Errorf("no signal: %s", resp.Status)
	}
	return nil
}

func flare(url string) error {
	resp, err := http.Get(url)
	if err == nil {
		defer resp.Body.Close()
	}
	if resp == nil || resp.StatusCode != http.StatusOK {
		return fmt.Errorf("no flare at %s", url)
	}
	return nil
}

func signalAgain(url string) (err error) {
	for n := range 5 { // want "blindretry"
		if err = signal(url); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

func flareAgain(url string) (err error) {
	for n := range 5 { // want "blindretry"
		if err = flare(url); err == nil {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// The list is of what to drop, and no caller hears of it.
func enter(url string) bool {
	for n := range 9 { // want "permanentretry"
		resp, err := http.Get(url)
		if err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return true
			}
			if resp.StatusCode == http.StatusBadRequest || resp.StatusCode == http.StatusConflict {
				return true
			}
		}
		fmt.Println("not entered:", err)
		time.Sleep(time.Second << n)
	}
	return false
}
