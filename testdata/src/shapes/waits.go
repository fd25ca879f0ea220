package shapes

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v4"
	"k8s.io/apimachinery/pkg/util/wait"
)

// A log line says that failure is the expected state.
func LogsNotReady(ctx context.Context, s Store) (err error) {
	for attempt := range 5 {
		if _, err = s.Load(ctx, "schema"); err == nil {
			return nil
		}
		log.Println("schema not ready:", err)
		time.Sleep(time.Second << attempt)
	}
	return err
}

// What this one waits for is only its next attempt.
func LogsItsPause(ctx context.Context, s Store) (err error) {
	for attempt := range 5 { // want "blindretry"
		if _, err = s.Load(ctx, "schema"); err == nil {
			return nil
		}
		log.Printf("waiting for the next attempt: %v", err)
		time.Sleep(time.Second << attempt)
	}
	return err
}

// The attempt's own error says it.
func NotYetActive(ctx context.Context, s Store) error {
	return backoff.Retry(func() error {
		state, err := s.Load(ctx, "state")
		if err == nil && state != "active" {
			return fmt.Errorf("the index is not yet active: %s", state)
		}
		return err
	}, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 5))
}

// So does the final one.
func GivesUpWaiting(ctx context.Context, s Store) (err error) {
	for attempt := range 5 {
		if _, err = s.Load(ctx, "marker"); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return fmt.Errorf("gave up waiting for the marker: %w", err)
}

// Hundreds of evenly spaced reads are a poll.
func SteadyBeat(ctx context.Context, s Store) (err error) {
	for range 300 {
		if _, err = s.Load(ctx, "marker"); err == nil {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// Memory has no errors to tell apart.
func Registered(plugins *sync.Map, name string) error {
	return backoff.Retry(func() error {
		if _, ok := plugins.Load(name); !ok {
			return fmt.Errorf("plugin %s not found", name)
		}
		return nil
	}, backoff.WithMaxRetries(backoff.NewExponentialBackOff(), 5))
}

// "Until successful" waits for nothing.
func LoadUntilSuccessful(ctx context.Context, s Store) (err error) {
	for attempt := range 5 { // want "blindretry"
		if _, err = s.Load(ctx, "prices"); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Labeller interface {
	UpdateLabels(ctx context.Context, node string) error
}

// A poller that changes something is a retry.
func Relabel(ctx context.Context, l Labeller) error {
	return wait.PollUntilContextTimeout(ctx, time.Second, time.Minute, true, func(ctx context.Context) (bool, error) { // want "blindretry"
		err := l.UpdateLabels(ctx, "one")
		if err != nil {
			log.Print(err)
		}
		return err == nil, nil
	})
}

// A person chooses whether to go again.
func AsksFirst(ctx context.Context, s Store) error {
	answers := bufio.NewReader(os.Stdin)
	for {
		_, err := s.Load(ctx, "one")
		if err == nil || !confirmed(answers) {
			return err
		}
	}
}

func confirmed(answers *bufio.Reader) bool {
	answer, _ := answers.ReadString('\n')
	return strings.HasPrefix(answer, "y")
}

var ErrInvalidSlot = errors.New("invalid slot")

type Slots interface {
	Derive(index int) (string, error)
}

// The next pass tries the next number.
func FirstValidSlot(slots Slots, index int) (string, error) {
	for {
		slot, err := slots.Derive(index)
		if !errors.Is(err, ErrInvalidSlot) {
			return slot, err
		}
		index++
	}
}

type Response struct{ Status int }

type Lease interface {
	Extend(ctx context.Context) (*Response, error)
}

// This status is no HTTP status, so the loop goes on after a success too.
func KeepsLease(ctx context.Context, lease Lease) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Minute):
		}
		if answer, err := lease.Extend(ctx); err == nil && answer.Status != 0 {
			return
		}
	}
}

type Disks interface{ Detach(name string) error }

// There is little to tell apart in an unmount.
func unmountDisk(disks Disks) (err error) {
	for attempt := range 5 {
		if err = disks.Detach("data"); err == nil {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// Hundreds of calls that change something are no poll.
func SteadyUpdates(ctx context.Context, l Labeller) (err error) {
	for range 300 { // want "blindretry"
		if err = l.UpdateLabels(ctx, "one"); err == nil {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return err
}

// The loop sees a state, and never an error.
func BlocksOnMarker() {
	for !exists("marker") {
		time.Sleep(time.Second)
	}
}

// The error is dropped unread, so only the state counts.
func BecomesPrimary(ctx context.Context, s Store) error {
	for attempt := range 10 {
		if role, _ := s.Load(ctx, "role"); role == "primary" {
			return nil
		}
		time.Sleep(time.Second << attempt)
	}
	return errors.New("still a replica")
}

// With no count and no look at the error, it expects the failure to pass.
func ByTheClock(ctx context.Context, s Store) (err error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(time.Until(end) / 2) {
		if _, err = s.Load(ctx, "status"); err == nil {
			break
		}
	}
	return err
}

func DatabaseUp(ctx context.Context, db *sql.DB) (err error) {
	for attempt := range 5 {
		if _, err = db.ExecContext(ctx, "SELECT 1"); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// This retry is written for the one error, which is expected to clear.
func PermissionArrives(ctx context.Context, s Store) (err error) {
	for attempt := range 5 {
		if _, err = s.Load(ctx, "secret"); !errors.Is(err, os.ErrPermission) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
