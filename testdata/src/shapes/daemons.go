package shapes

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/avast/retry-go/v4"
)

type Link interface {
	Restore() error
	Info(ctx context.Context) error
	TransactionReceipt(id string) (string, error)
	PublishTransaction(ctx context.Context, signed []byte) error
	Tasks(ctx context.Context) ([]string, error)
}

// Nobody waits for its result, and the process is of no use without the connection.
func reconnectQuietly(l Link) {
	for {
		log.Print("the link is down")
		time.Sleep(time.Second)
		if l.Restore() == nil {
			return
		}
	}
}

// Here a caller does wait.
func reconnect(l Link) error {
	for { // want "unboundedretry"
		time.Sleep(time.Second)
		if l.Restore() == nil {
			return nil
		}
	}
}

func connectToServer(ctx context.Context, l Link) (err error) {
	for i := range 3 { // want "blindretry"
		if err = l.Info(ctx); err == nil {
			break
		}
		time.Sleep(time.Second << i)
	}
	return err
}

func Confirms(l Link, id string) (receipt string, err error) {
	for i := range 3 {
		if receipt, err = l.TransactionReceipt(id); err == nil {
			break
		}
		time.Sleep(time.Second << i)
	}
	return receipt, err
}

// A signed transaction is the same one, however often it is sent.
func Broadcasts(ctx context.Context, l Link, signed []byte) (err error) {
	for range 3 { // want "blindretry"
		if err = l.PublishTransaction(ctx, signed); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// An answer that was cut short may come whole the next time.
func RereadsGarbled(ctx context.Context, l Link) (err error) {
	for range 3 {
		if err = l.Info(ctx); err == nil || !strings.Contains(err.Error(), "unmarshal output") && !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func TakesLockFolder(path string) error {
	for range 10 {
		if err := os.Mkdir(path, 0o700); !errors.Is(err, os.ErrExist) {
			return err
		}
		time.Sleep(time.Second)
	}
	return fmt.Errorf("cannot lock %s", path)
}

// The result says that nothing has come.
func WaitsForTask(ctx context.Context, l Link) (string, error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(time.Second) {
		if tasks, err := l.Tasks(ctx); err == nil && len(tasks) > 0 {
			return "running " + tasks[0], nil
		}
	}
	return "no task has started", nil
}

func TriesEachField(ctx context.Context, fields []int, find func(ctx context.Context, field int) error) (err error) {
	for _, field := range slices.Backward(fields) {
		if err = find(ctx, field); err == nil {
			break
		}
	}
	return err
}

type Record interface {
	Set(addresses []string)
	Sign(ctx context.Context) error
}

func FitsAsManyAsItCan(ctx context.Context, r Record, addresses []string) (err error) {
	for i := len(addresses); i > 0; i-- {
		r.Set(addresses[:i])
		if err = r.Sign(ctx); err == nil {
			break
		}
	}
	return err
}

// The inner retry does the pausing.
func AsksAgainAtOnce(ctx context.Context, l Link) (err error) {
	for range 3 { // want "nestedretry"
		err = retry.Do(func() error { return l.Info(ctx) }, retry.RetryIf(os.IsTimeout), retry.LastErrorOnly(true))
		if !os.IsTimeout(err) {
			break
		}
	}
	return err
}

func NamesErrnoInLog(ctx context.Context, l Link) error {
	for range 3 {
		if err := l.Info(ctx); !errors.Is(err, syscall.ETXTBSY) {
			return err
		}
	}
	log.Print("met ETXTBSY each time")
	return errors.New("the check has not run")
}

func SaysWhatItDoesInstead(ctx context.Context, l Link) {
	for i := range 3 { // want "blindretry"
		if l.Info(ctx) == nil {
			break
		}
		if i == 2 {
			log.Print("couldn't detect a cloud, using none")
		}
		time.Sleep(time.Second)
	}
}
