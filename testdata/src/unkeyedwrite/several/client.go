// Package several holds retries in one file of writes that are made in another.
package several

import (
	"net/http"
	"strings"

	"example.com/src/lib/web"
)

type Shop struct{ URL string }

func (s *Shop) Charge(order string) error { return s.post("/charges", order) }

func (s *Shop) Ship(order string) error { return s.post("/shipments", order) }

func (s *Shop) post(path, body string) error {
	req, err := http.NewRequest(http.MethodPost, s.URL+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	return web.Send(req)
}

// The package's test calls this, so its signature must stay.
func (s *Shop) refund(order string) error { return s.post("/refunds", order) }
