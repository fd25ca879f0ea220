package notretry

import (
	"io"
	"log"
	"net/http"
	"sync/atomic"
	"time"
)

type mailbox struct {
	closed  atomic.Value
	deliver func(headers map[string]any, text []byte) error
}

// Nothing but shutdown ends it, whatever it does with an answer.
func (b *mailbox) collect(address string) {
	for {
		if b.closed.Load().(bool) {
			return
		}
		resp, err := http.Get(address)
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
		time.Sleep(time.Minute)
	}
}
