package stops

import (
	"errors"
	"fmt"
	"io"
	"net/http"
)

var (
	ErrScale       = errors.New("scale trouble")
	ErrUnsupported = errors.New("unit is not supported") // nothing returns it
)

func timed(op func() error) error { return op() }

func read(url string) error {
	return timed(func() error {
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if resp.StatusCode != http.StatusOK {
			text, _ := io.ReadAll(resp.Body)
			return fmt.Errorf("%w: %s", ErrScale, text)
		}
		return nil
	})
}
