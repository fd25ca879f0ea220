// Package conditional holds requests that a server refuses once they have taken effect.
package conditional

import (
	"net/http"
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
