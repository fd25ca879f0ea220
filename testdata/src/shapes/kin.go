package shapes

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"os"
	"strings"
	"time"
)

// These look like flawed retries, and are their harmless kin.

type Daemon interface {
	Info(ctx context.Context) error
	GetName(ctx context.Context, name string) error
	Client(network, address string) (io.Closer, error)
	NetworkRemove(ctx context.Context, name string) error
	ReadMessage(r io.Reader) (string, error)
}

func GivesDaemonTwoMinutes(ctx context.Context, d Daemon) (err error) {
	for range 120 {
		if err = d.Info(ctx); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func DialsUnderAnotherName(d Daemon, address string) (client io.Closer, err error) {
	for attempt := range 4 {
		if client, err = d.Client("tcp", address); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return client, err
}

func SkipsUnknownMessages(d Daemon, r io.Reader) (string, error) {
	for {
		message, err := d.ReadMessage(r)
		if err == nil || !strings.Contains(err.Error(), "unhandled command") {
			return message, err
		}
	}
}

func ReadsOnAfterTimeout(d Daemon, r io.Reader) (message string, err error) {
	for attempt := range 3 {
		if message, err = d.ReadMessage(r); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return message, err
}

var ErrNameFree = errors.New("not found")

type Naming struct{ Name string }

func LooksForFreeName(ctx context.Context, d Daemon, n *Naming) error {
	retries := 3
	for i := 0; i < retries; i++ {
		if err := d.GetName(ctx, n.Name); errors.Is(err, ErrNameFree) {
			break
		} else if err != nil {
			return err
		}
		n.Name += "-" + rand.Text()[:5]
	}
	return nil
}

func thriceInSilence(op func() error) {
	for attempt := range 3 {
		if err := op(); !os.IsTimeout(err) {
			return
		}
		time.Sleep(time.Second << attempt)
	}
}

func LogsWithinTheOperation(ctx context.Context, d Daemon) {
	thriceInSilence(func() error {
		err := d.Info(ctx)
		if err != nil {
			log.Print(err)
		}
		return err
	})
}

func RemovesNetwork(ctx context.Context, d Daemon) (err error) {
	for attempt := range 3 {
		if err = d.NetworkRemove(ctx, "build"); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func InfoWithKeyFailover(ctx context.Context, d Daemon) (err error) {
	for range 8 {
		if err = d.Info(ctx); !os.IsTimeout(err) && !errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		switchKey()
	}
	return err
}

var keyInUse int

func switchKey() { keyInUse++ }

func StreamsChunks(ctx context.Context, produce func(context.Context) (<-chan string, error)) (chunks <-chan string, err error) {
	for attempt := range 3 {
		if chunks, err = produce(ctx); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return chunks, err
}

func RetransmitsAfterSilence(ctx context.Context, d Daemon, attempts int) (err error) {
	for range attempts { // want "hotretry"
		if err = d.Info(ctx); !os.IsTimeout(err) {
			break
		}
	}
	return err
}
