package errortext

import (
	"errors"
	"log"
	"net/http"
	"strings"
	"syscall"
	"time"
)

func Reset(url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ { // want "errortext"
		resp, err := http.Get(url)
		if err == nil || attempt == 3 || !strings.Contains(err.Error(), "connection reset") {
			return resp, err
		}
		time.Sleep(time.Second)
	}
}

func Logged(url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ {
		resp, err := http.Get(url)
		if attempt == 3 || !errors.Is(err, syscall.ECONNRESET) {
			return resp, err
		}
		log.Println(err.Error())
		time.Sleep(time.Second)
	}
}

// Nothing shows that the operation's error is more than text, so there is no fix.
func Unseen(op func() error) error {
	for attempt := 1; ; attempt++ { // want "errortext"
		err := op()
		if err == nil || attempt == 3 || !strings.Contains(err.Error(), "connection refused") {
			return err
		}
		time.Sleep(time.Second)
	}
}
