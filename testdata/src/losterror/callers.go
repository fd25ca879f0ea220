package losterror

import (
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"
)

func outlastTimeouts(try func() error) (err error) {
	for attempt := range 3 {
		var late net.Error
		if err = try(); !errors.As(err, &late) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func outlastWithName(name string, try func() error) error {
	if err := outlastTimeouts(try); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func readGauge(url string) error {
	resp, err := http.Get(url)
	if err != nil {
		return err
	}
	return resp.Body.Close()
}

func dropsHelpersError(url string) error {
	outlastTimeouts(func() error { return readGauge(url) }) // want "losterror"
	return nil
}

func stopsAtHelpersError(urls []string) error {
	for _, url := range urls {
		if err := outlastWithName("gauge", func() error { return readGauge(url) }); err != nil { // want "losterror"
			break
		}
	}
	return nil
}

func logsHelpersError(url string) error {
	if err := outlastWithName("gauge", func() error { return readGauge(url) }); err != nil {
		log.Print(err)
	}
	return nil
}

func gathersHelpersErrors(urls []string) error {
	var errs []error
	for _, url := range urls {
		errs = append(errs, outlastTimeouts(func() error { return readGauge(url) }))
	}
	return errors.Join(errs...)
}

func answersByHelpersError(url string) bool {
	return outlastTimeouts(func() error { return readGauge(url) }) == nil
}

// A line in the log does not tell a caller that gets neither a connection nor an error.
func dialOrNothing(address string) (net.Conn, error) {
	for attempt := range 3 { // want "losterror"
		conn, err := net.Dial("tcp", address)
		if err == nil {
			return conn, nil
		}
		log.Print(err)
		time.Sleep(time.Second << attempt)
	}
	return nil, nil
}
