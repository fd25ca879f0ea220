package shapes

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"
	"time"
)

type Allocator interface {
	Allocate(ctx context.Context) error
	Pending(ctx context.Context) (int, error)
	PublishBuildInfo(name string) error
	PublishOrderPlaced(name string) error
}

// Each attempt answers a change, so there is no pause to lengthen and nothing to give up on.
func AllocatesOnChange(ctx context.Context, a Allocator, changed <-chan struct{}) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
			if err := a.Allocate(ctx); err == nil {
				return nil
			}
		}
	}
}

func AllocatesOnTicks(ctx context.Context, a Allocator, ticks <-chan time.Time) (err error) {
	for range 3 { // want "blindretry"
		<-ticks
		if err = a.Allocate(ctx); err == nil {
			return nil
		}
	}
	return err
}

type Node struct{ settled bool }

func settled(ctx context.Context, a Allocator) (bool, error) {
	pending, err := a.Pending(ctx)
	if err != nil {
		return false, err
	}
	return pending == 0, nil
}

// The flag tells how the poll ended.
func (n *Node) Settle(ctx context.Context, a Allocator) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Second) {
		if ok, _ := settled(ctx, a); ok {
			n.settled = true
			return
		}
	}
}

func verdict(out chan<- string, text string) error {
	out <- text
	return nil
}

// The failure is told through a helper.
func ReportsOnChannel(ctx context.Context, a Allocator, out chan<- string) error {
	done := false
	for range 3 { // want "blindretry"
		if err := a.Allocate(ctx); err == nil {
			done = true
			break
		}
		time.Sleep(time.Second)
	}
	if !done {
		return verdict(out, "allocation failed")
	}
	return verdict(out, "done")
}

var ErrBeaten = errors.New("someone else was first")

// The sentinel stands for the one error that is retried.
func LocksFile(fd, tries int) error {
	for range tries {
		if err := syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); err != syscall.EWOULDBLOCK {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	return ErrBeaten
}

// A build is put in its place, and a message is added to a log.
func PublishesBoth(a Allocator) (err error) {
	for range 3 { // want "blindretry"
		if err = a.PublishBuildInfo("b"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	if err != nil {
		return err
	}
	for range 3 { // want "blindretry" "unkeyedwrite"
		if err = a.PublishOrderPlaced("o"); err == nil {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

var ErrInvalidZone = errors.New("invalid zone")

type Zones interface {
	Best(ctx context.Context) (string, error)
	Block(zone string)
	Launch(ctx context.Context, zone string) error
}

// The refused zone is struck off, so the next attempt is another request.
func LaunchesInSomeZone(ctx context.Context, z Zones) (err error) {
	for range 3 {
		zone, failed := z.Best(ctx)
		if failed != nil {
			return failed
		}
		if err = z.Launch(ctx, zone); errors.Is(err, ErrInvalidZone) {
			z.Block(zone)
		} else if !errors.Is(err, syscall.ECONNREFUSED) {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func getReport(url string) error {
	resp, err := http.Post(url+"/export", "text/plain", nil)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("report: %s", resp.Status)
	}
	return nil
}

// A POST that only reads has the schedule of a wait, as a GET would.
func ReadsReport(url string) (err error) {
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(time.Second) {
		if err = getReport(url); err == nil {
			break
		}
	}
	return err
}
