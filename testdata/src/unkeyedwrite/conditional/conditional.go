// Package conditional holds writes that are repeated only on condition that they have not taken effect.
package conditional

import (
	"context"
	"net/http"
	"os"
	"strings"
	"time"

	"example.com/src/lib/web"
)

func ifUnchanged(url, version string) (err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url+"/entries", strings.NewReader(version))
		req.Header.Set("If-Match", version)
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ifAbsent(url, version string) (err error) {
	for range 3 {
		req, _ := http.NewRequest(http.MethodPost, url+"/entries", strings.NewReader(version))
		req.Header.Set("if-none-match", "*")
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func ifPresent(url, version string) (err error) {
	for range 3 { // want "unkeyedwrite"
		req, _ := http.NewRequest(http.MethodPost, url+"/entries", strings.NewReader(version))
		req.Header.Set("If-Match", "*")
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

type Till interface {
	Charge(ctx context.Context, order string) error
	FindCharge(ctx context.Context, order string) (bool, error)
}

func unlessFound(ctx context.Context, till Till, order string) (err error) {
	for range 3 { // want "unkeyedwrite"
		if err = till.Charge(ctx, order); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
		if found, err := till.FindCharge(ctx, order); found || err != nil {
			return err
		}
	}
	return err
}
