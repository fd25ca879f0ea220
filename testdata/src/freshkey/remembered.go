package freshkey

import (
	"context"
	"crypto/rand"
	"log"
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

type Keys interface {
	Load(ctx context.Context, order string) (string, error)
	Save(ctx context.Context, order, key string) error
}

func sendWith(key string) error {
	req, _ := http.NewRequest(http.MethodPost, "https://till.example/charges", nil)
	req.Header.Set("Idempotency-Key", key)
	if err := web.Send(req); web.Temporary(err) {
		return err
	} else if err != nil {
		log.Print(err)
	}
	return nil
}

//retrylint:redelivered
func loadedOrSaved(ctx context.Context, keys Keys, order string) error {
	key, err := keys.Load(ctx, order)
	if err == nil && key == "" {
		key = rand.Text()
		err = keys.Save(ctx, order, key)
	}
	if err != nil {
		return err
	}
	return sendWith(key)
}

//retrylint:redelivered
func loadedAndNeverSaved(ctx context.Context, keys Keys, order string) error { // want "freshkey"
	key, err := keys.Load(ctx, order)
	if err != nil {
		return err
	}
	if key == "" {
		key = rand.Text()
	}
	return sendWith(key)
}

//retrylint:redelivered
func savedAndNeverLoaded(ctx context.Context, keys Keys, order string) error { // want "freshkey"
	key := rand.Text()
	if err := keys.Save(ctx, order, key); err != nil {
		return err
	}
	return sendWith(key)
}
