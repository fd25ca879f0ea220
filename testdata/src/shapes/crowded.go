package shapes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"time"
)

// An attempt with many paths through it must not blur what the retry does next.

type Cluster interface {
	Status(ctx context.Context, endpoint string) error
	Call(ctx context.Context, url string) (string, error)
}

type ClusterConfig struct{ Endpoints []string }

func clusterRuns(ctx context.Context, c Cluster, config *ClusterConfig) bool {
	if len(config.Endpoints) == 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if err := c.Status(ctx, config.Endpoints[0]); err != nil {
		log.Print(err)
		return false
	}
	return true
}

func AwaitsClusterUntilCancelled(ctx context.Context, c Cluster, config *ClusterConfig) error {
	ticker := time.NewTicker(4 * time.Second)
	defer ticker.Stop()
	for !clusterRuns(ctx, c, config) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
	}
	return nil
}

func callService(ctx context.Context, c Cluster, service string) (string, error) {
	if service != "iam" && service != "vpc" {
		return "", fmt.Errorf("%w: %s", errors.ErrUnsupported, service)
	}
	return c.Call(ctx, service)
}

func SearchesTextsBesideAnErrorOfItsOwn(ctx context.Context, c Cluster, service string) (answer string, err error) {
	for attempt := range 3 {
		if answer, err = callService(ctx, c, service); err == nil {
			break
		}
		again := false
		for _, text := range []string{"EOF", "i/o timeout", "connection reset"} {
			if strings.Contains(err.Error(), text) {
				again = true
				break
			}
		}
		if !again {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return answer, err
}

// The deadline is the page's own, since cancellation does not stop the retry.
func StopsOnItsOwnTimeout(navigate interface{ Load() error }) (err error) {
	for attempt := range 3 {
		if err = navigate.Load(); err == nil || errors.Is(err, context.DeadlineExceeded) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func IsConsoleAvailable(url string) (err error) {
	for range 10 {
		var resp *http.Response
		if resp, err = http.Get(url); err == nil {
			resp.Body.Close()
			if resp.StatusCode == http.StatusOK {
				return nil
			}
			err = fmt.Errorf("status %d", resp.StatusCode)
		}
		time.Sleep(5 * time.Second)
	}
	return err
}

type Host interface {
	ExecPrivilegedCommand(out io.Writer, args ...string) error
	GetDisk(ctx context.Context, id string) (string, error)
}

func PullsImage(h Host) (err error) {
	for attempt := range 3 {
		if err = h.ExecPrivilegedCommand(io.Discard, "podman", "pull"); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

var ErrDiskNotFound = errors.New("no such disk")

// A lookup that ends in "not found" was waiting for the thing to appear.
func FindsNewDisk(ctx context.Context, h Host, id string) (string, error) {
	for range 3 {
		if disk, err := h.GetDisk(ctx, id); err == nil {
			return disk, nil
		}
		time.Sleep(3 * time.Second)
	}
	return "", fmt.Errorf("%w: %s", ErrDiskNotFound, id)
}

func ResendsOnlyAfterTimeout(ctx context.Context, c Cluster) (err error) {
	for range 3 { // want "hotretry"
		var timeout interface{ Timeout() bool }
		if _, err = c.Call(ctx, "gas"); !errors.As(err, &timeout) || !timeout.Timeout() {
			break
		}
	}
	return err
}

func waitAMinute(done func() (bool, error)) error {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(time.Second) {
		if ok, err := done(); ok || err != nil {
			return err
		}
	}
	return errors.New("timeout")
}

// Nobody reads the error that lacks its cause.
func DropsWhatTheWaitSays(ctx context.Context, h Host, id string) {
	_ = waitAMinute(func() (bool, error) {
		disk, err := h.GetDisk(ctx, id)
		if err != nil {
			return false, nil
		}
		return disk == "detached", nil
	})
	log.Print("done")
}

func fits(slot, used int) error {
	if slot < used {
		return errors.New("duty cycle")
	}
	return nil
}

// Nothing in the attempt is a service that could refuse it.
func ChecksAgainLater(slot int, used *int) (err error) {
	for attempt := range 3 {
		if err = fits(slot, *used); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}
