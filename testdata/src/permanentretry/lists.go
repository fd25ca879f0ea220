package permanentretry

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/go-resty/resty/v2"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"example.com/src/depot"
)

func statusOf(err error) int {
	var answer *depot.StatusError
	if errors.As(err, &answer) {
		return answer.Code
	}
	return 0
}

func worthAnotherGo(err error) bool {
	switch statusOf(err) {
	case http.StatusForbidden, http.StatusBadGateway, http.StatusServiceUnavailable:
		return true
	}
	return false
}

func Named(ctx context.Context, url string) ([]byte, error) {
	for attempt := 1; ; attempt++ { // want "permanentretry: after HTTP 403"
		body, err := depot.Get(ctx, url)
		if attempt == 4 || !worthAnotherGo(err) {
			return body, err
		}
		time.Sleep(time.Second << attempt)
	}
}

func NamedTransient(ctx context.Context, url string) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		body, err := depot.Get(ctx, url)
		if attempt == 4 || statusOf(err) != http.StatusServiceUnavailable {
			return body, err
		}
		time.Sleep(time.Second << attempt)
	}
}

func ShortStopList(ctx context.Context, url string) ([]byte, error) {
	for attempt := 1; ; attempt++ { // want "permanentretry: after HTTP 400"
		body, err := depot.Get(ctx, url)
		if code := statusOf(err); code == 401 || code == 404 {
			return nil, err
		}
		if err == nil || attempt == 4 {
			return body, err
		}
		time.Sleep(time.Second << attempt)
	}
}

func FullStopList(ctx context.Context, url string) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		body, err := depot.Get(ctx, url)
		if code := statusOf(err); code == 400 || code == 422 {
			return nil, err
		}
		if err == nil || attempt == 4 {
			return body, err
		}
		time.Sleep(time.Second << attempt)
	}
}

func Range(client *http.Client, url string) (*http.Response, error) {
	for attempt := 1; ; attempt++ { // want "permanentretry"
		resp, err := client.Get(url)
		if err != nil || resp.StatusCode < 400 || attempt == 4 {
			return resp, err
		}
		resp.Body.Close()
		time.Sleep(time.Second << attempt)
	}
}

type Registry interface {
	GetOwner(ctx context.Context, plate string) (string, error)
}

func Owner(ctx context.Context, registry Registry, plate string) (string, error) {
	again := []codes.Code{codes.Unavailable, codes.PermissionDenied, codes.DeadlineExceeded}
	for attempt := 1; ; attempt++ { // want "permanentretry: PermissionDenied"
		owner, err := registry.GetOwner(ctx, plate)
		if attempt == 4 || !slices.Contains(again, status.Code(err)) {
			return owner, err
		}
		time.Sleep(time.Second << attempt)
	}
}

var (
	ErrOutOfStock = errors.New("out of stock")
	ErrBusy       = errors.New("service busy")
)

func Quote(ctx context.Context, quote func(context.Context) error) error {
	for attempt := 1; ; attempt++ { // want "permanentretry: ErrOutOfStock, a refusal"
		err := quote(ctx)
		if again := errors.Is(err, ErrBusy) || errors.Is(err, ErrOutOfStock); !again || attempt == 4 {
			return err
		}
		time.Sleep(time.Second << attempt)
	}
}

func Client(url string) (*resty.Response, error) {
	client := resty.New().SetRetryCount(3)
	client.AddRetryCondition(func(r *resty.Response, err error) bool { return err == nil && r.StatusCode() >= 400 })
	return client.R().Get(url) // want "permanentretry"
}

// The request changes in answer to the 401.
func Renewed(ctx context.Context, url string, login func() string) ([]byte, error) {
	token := login()
	for attempt := 1; ; attempt++ {
		body, err := depot.Get(ctx, url+"?token="+token)
		if attempt == 3 || statusOf(err) != http.StatusUnauthorized {
			return body, err
		}
		token = login()
	}
}
