package shapes

import (
	"context"
	"errors"
	"net/http"
	"os"
	"time"
)

// Each item's last error goes into the list that is returned.
func CollectsErrors(ctx context.Context, s Store, names []string) error {
	var errs []error
	for _, name := range names {
		var err error
		for range 2 {
			if _, err = s.Load(ctx, name); !os.IsTimeout(err) {
				break
			}
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// The last error goes to the caller's function.
func YieldsError(ctx context.Context, s Store, yield func(string, error) bool) {
	var text string
	var err error
	for range 2 {
		if text, err = s.Load(ctx, "one"); !os.IsTimeout(err) {
			break
		}
	}
	yield(text, err)
}

// Cancelling the context is how a permanent error stops this loop.
func CancelsOnPermanent(ctx context.Context, s Store) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for i := 0; i < 2 && ctx.Err() == nil; i++ {
		if _, err = s.Load(ctx, "one"); err == nil {
			return nil
		}
		if errors.Is(err, os.ErrPermission) {
			cancel()
		}
	}
	return err
}

// An empty channel of tokens ends the attempts.
func SpendsTokens(s Store, tokens <-chan struct{}) error {
	for {
		_, err := s.Load(context.Background(), "one")
		if !os.IsTimeout(err) {
			return err
		}
		select {
		case <-tokens:
			time.Sleep(time.Second)
		default:
			return err
		}
	}
}

// The clock starts again on each pass.
func RestartsClock(s Store) error {
	for { // want "unboundedretry: starts again"
		began := time.Now()
		_, err := s.Load(context.Background(), "one")
		if !os.IsTimeout(err) || time.Since(began) > time.Minute {
			return err
		}
		time.Sleep(time.Second)
	}
}

func KeepsClock(s Store) error {
	for began := time.Now(); ; {
		_, err := s.Load(context.Background(), "one")
		if !os.IsTimeout(err) || time.Since(began) > time.Minute {
			return err
		}
		time.Sleep(time.Second)
	}
}

// The operation's own flag can stop this helper.
func WhileAsked(step func() (again bool, err error)) error {
	for n := 0; ; n++ {
		if again, err := step(); !again || err == nil || n == 3 {
			return err
		}
		time.Sleep(time.Second)
	}
}

type Rules struct{ Worth func(error) bool }

// An option can replace the predicate that holds for everything.
func WithRules(step func() error, options ...func(*Rules)) (err error) {
	rules := Rules{Worth: func(error) bool { return true }}
	for _, option := range options {
		option(&rules)
	}
	for range 3 {
		if err = step(); err == nil || !rules.Worth(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Bodiless struct{ Next http.RoundTripper }

// Only a request with no body is sent again.
func (t Bodiless) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	for range 2 {
		if resp, err = t.Next.RoundTrip(req); !os.IsTimeout(err) || req.Body != nil {
			break
		}
	}
	return resp, err
}

type Careless struct{ Next http.RoundTripper }

func (t Careless) RoundTrip(req *http.Request) (resp *http.Response, err error) {
	for range 2 { // want "spentbody"
		if resp, err = t.Next.RoundTrip(req); !os.IsTimeout(err) {
			break
		}
	}
	return resp, err
}
