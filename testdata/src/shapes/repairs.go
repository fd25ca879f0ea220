package shapes

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"
)

type Session struct {
	token   string
	refresh func(ctx context.Context) (string, error)
}

func (s *Session) send(ctx context.Context, url string) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", s.token)
	return http.DefaultClient.Do(req)
}

// A server that refuses every token is asked for ever.
func (s *Session) RenewsForEver(url string) (*http.Response, error) {
	resp, err := s.send(context.Background(), url)
	if err != nil || resp.StatusCode != http.StatusUnauthorized || s.refresh == nil {
		return resp, err
	}
	resp.Body.Close()
	if s.token, err = s.refresh(context.Background()); err != nil {
		return nil, err
	}
	return s.RenewsForEver(url) // want "unboundedretry"
}

func (s *Session) RenewsOnce(url string, renewed bool) (*http.Response, error) {
	resp, err := s.send(context.Background(), url)
	if err != nil || resp.StatusCode != http.StatusUnauthorized || renewed {
		return resp, err
	}
	resp.Body.Close()
	if s.token, err = s.refresh(context.Background()); err != nil {
		return nil, err
	}
	return s.RenewsOnce(url, true)
}

func (s *Session) RenewsWhileItHelps(url string) (*http.Response, error) {
	resp, err := s.send(context.Background(), url)
	if err != nil || resp.StatusCode != http.StatusUnauthorized {
		return resp, err
	}
	token, err := s.refresh(context.Background())
	if err != nil || token == s.token {
		return resp, err
	}
	resp.Body.Close()
	s.token = token
	return s.RenewsWhileItHelps(url)
}

var ErrServerBusy = errors.New("server busy")

// Another server takes the next attempt, so it needs no pause.
func MovesToAnother(ctx context.Context, s Store, replace func() error) (err error) {
	for range 3 {
		if _, err = s.Load(ctx, "one"); !errors.Is(err, ErrServerBusy) {
			return err
		}
		if err := replace(); err != nil {
			return err
		}
	}
	return err
}

// The inner attempt only renews a token, which multiplies nothing.
func (s *Session) AroundRenewal(url string) (resp *http.Response, err error) {
	for attempt := range 3 {
		resp, err = s.RenewsOnce(url, false)
		if err != nil || resp.StatusCode != http.StatusUnauthorized && resp.StatusCode < 500 || attempt == 2 {
			break
		}
		resp.Body.Close()
		time.Sleep(time.Second << attempt)
	}
	return resp, err
}

func refreshToken(ctx context.Context, s Store) (token string, err error) {
	for attempt := range 3 {
		if token, err = s.Load(ctx, "token"); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return token, err
}

func relabelAs(ctx context.Context, s Store, l Labeller) error {
	token, err := refreshToken(ctx, s)
	if err != nil {
		return err
	}
	return l.UpdateLabels(ctx, token)
}

// The inner retry is of the token, not of the request.
func RelabelsWithToken(ctx context.Context, s Store, l Labeller) (err error) {
	for attempt := range 3 {
		if err = relabelAs(ctx, s, l); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Tracer interface{ Note(line string) error }

// What follows every failure alike is no cure for a bad request.
func NotesEveryFailure(url string, tracer Tracer) error {
	for attempt := range 3 { // want "permanentretry"
		resp, err := http.Get(url)
		if err != nil {
			return err
		}
		resp.Body.Close()
		if resp.StatusCode == http.StatusOK {
			return nil
		}
		if resp.StatusCode == http.StatusForbidden || attempt == 2 {
			return errors.New(resp.Status)
		}
		_ = tracer.Note("again")
		time.Sleep(time.Second << attempt)
	}
	return nil
}
