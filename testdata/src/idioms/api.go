package idioms

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

var (
	ErrBusy     = errors.New("service unavailable")
	ErrNotFound = errors.New("not found")
	ErrDeclined = errors.New("card declined")
)

type APIError struct {
	Status    int
	Code, Msg string
}

func (e *APIError) Error() string { return e.Msg }
func get(ctx context.Context, u string) error {
	req, err := http.NewRequestWithContext(ctx, "GET", u, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return fmt.Errorf("get: %w", err)
	}
	defer resp.Body.Close()
	b, _ := io.ReadAll(resp.Body)
	if resp.StatusCode >= 300 {
		return &APIError{Status: resp.StatusCode, Msg: string(b)}
	}
	return nil
}

func transient(err error) bool { var e *APIError; return errors.As(err, &e) && e.Status >= 500 }
func pause(i int)              { time.Sleep(time.Duration(i+1) * time.Second) }
