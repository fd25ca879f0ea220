package libraries

import (
	"io"

	v2 "github.com/go-resty/resty/v2"
	v3 "resty.dev/v3"
)

func Resty2Post(body []byte) (*v2.Response, error) {
	return v2.New().SetRetryCount(3).R().SetBody(body).Post(charges) // want "unkeyedwrite"
}

func Resty2PostOnce(body []byte) (*v2.Response, error) {
	return v2.New().R().SetBody(body).Post(charges)
}

func Resty2PostWithKey(key string, body []byte) (*v2.Response, error) {
	return v2.New().SetRetryCount(3).R().SetHeader("Idempotency-Key", key).SetBody(body).Post(charges)
}

func Resty2Reader(body io.Reader) (*v2.Response, error) {
	return v2.New().SetRetryCount(3).R().SetBody(body).Put(charges) // want "spentbody"
}

func Resty2EveryStatus() (*v2.Response, error) {
	return v2.New().SetRetryCount(3).AddRetryCondition(func(r *v2.Response, err error) bool { return err != nil || r.IsError() }).R().Get(charges) // want "blindretry"
}

func Resty2ServerErrors() (*v2.Response, error) {
	return v2.New().SetRetryCount(3).AddRetryCondition(func(r *v2.Response, err error) bool { return err != nil || r.StatusCode() >= 500 }).R().Get(charges)
}

func Resty3PostAllowed(body []byte) (*v3.Response, error) {
	return v3.New().SetRetryCount(3).SetRetryAllowNonIdempotent(true).R().SetBody(body).Post(charges) // want "unkeyedwrite"
}

func Resty3PostNotRetried(body []byte) (*v3.Response, error) {
	return v3.New().SetRetryCount(3).R().SetBody(body).Post(charges)
}
