package notretry

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"sync/atomic"
	"time"
)

type mailbox struct {
	closed   atomic.Value
	interval time.Duration
	deliver  func(headers map[string]any, text []byte) error
}

func fetchMail(address string) (*http.Response, error) {
	resp, err := http.Get(address)
	if err != nil {
		return nil, fmt.Errorf("fetching mail: %v", err)
	}
	return resp, nil
}

// Nothing but shutdown ends it, whatever it does with an answer.
func (b *mailbox) collect(address string) {
	for {
		if b.closed.Load().(bool) {
			return
		}
		resp, err := fetchMail(address)
		if err != nil {
			log.Print(err)
		}
		if resp != nil {
			text, err := io.ReadAll(resp.Body)
			if err != nil {
				continue
			}
			if b.deliver != nil {
				headers := map[string]any{}
				for name, values := range resp.Header {
					headers[name] = values
				}
				_ = b.deliver(headers, text)
			}
			if err := resp.Body.Close(); err != nil {
				log.Print(err)
			}
		}
		time.Sleep(b.interval)
	}
}
