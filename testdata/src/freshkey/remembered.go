package freshkey

import (
	"crypto/rand"
	"net/http"
	"time"

	"example.com/src/lib/web"
)

func rememberedByOrder(keys map[string]string, order string) (err error) {
	for range 3 {
		if _, ok := keys[order]; !ok {
			keys[order] = rand.Text()
		}
		req, _ := http.NewRequest(http.MethodPost, "https://till.example/charges", nil)
		req.Header.Set("Idempotency-Key", keys[order])
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func overwrittenByOrder(keys map[string]string, order string) (err error) {
	for range 3 { // want "freshkey"
		keys[order] = rand.Text()
		req, _ := http.NewRequest(http.MethodPost, "https://till.example/charges", nil)
		req.Header.Set("Idempotency-Key", keys[order])
		if err = web.Send(req); !web.Temporary(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
