package shapes

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"strings"
	"time"
)

type Gateway interface {
	MapPort(ctx context.Context, port int) error
	Resolve(ctx context.Context, host string) error
}

// Each pass tries another port.
func RandomPort(ctx context.Context, g Gateway) (err error) {
	for range 10 {
		if err = g.MapPort(ctx, 1024+rand.IntN(60000)); err == nil {
			break
		}
	}
	return err
}

func SamePort(ctx context.Context, g Gateway) (err error) {
	for range 10 { // want "blindretry" "hotretry"
		if err = g.MapPort(ctx, 8080); err == nil {
			break
		}
	}
	return err
}

func anyReplica(ctx context.Context, g Gateway, hosts []string) error {
	return g.Resolve(ctx, hosts[rand.IntN(len(hosts))])
}

// Whichever replica answers, these are attempts at one thing.
func RandomReplica(ctx context.Context, g Gateway, hosts []string) (err error) {
	for attempt := range 3 { // want "blindretry"
		if err = anyReplica(ctx, g, hosts); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

type Target struct{ Host string }

func tidyAndResolve(ctx context.Context, g Gateway, target *Target) error {
	target.Host = strings.TrimSuffix(target.Host, ".")
	return g.Resolve(ctx, target.Host)
}

// The callee's change to its options is no answer to the failure.
func TidiedOptions(ctx context.Context, g Gateway, target *Target) (err error) {
	for attempt := range 3 { // want "blindretry"
		if err = tidyAndResolve(ctx, g, target); err == nil {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

// A listener goes on listening.
func NextPeer(l net.Listener) (net.Conn, error) {
	for {
		conn, err := l.Accept()
		if timeout, ok := errors.AsType[net.Error](err); !ok || !timeout.Timeout() {
			return conn, err
		}
	}
}
