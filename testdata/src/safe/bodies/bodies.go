// Package bodies holds readers that the first attempt uses up.
package bodies

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"
)

type Vault interface {
	Put(ctx context.Context, name string, content io.ReadCloser) error
	Upload(ctx context.Context, input UploadInput) error
}

type UploadInput struct {
	Name string
	Body io.Reader
}

// The parameter is more than a reader.
func archive(ctx context.Context, vault Vault, name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	for n := range 3 { // want "spentbody"
		if err = vault.Put(ctx, name, file); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}

// The reader is a field of the request.
func deposit(ctx context.Context, vault Vault, content []byte) (err error) {
	input := UploadInput{Name: "ledger", Body: bytes.NewReader(content)}
	for n := range 3 { // want "spentbody"
		if err = vault.Upload(ctx, input); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << n)
	}
	return err
}
