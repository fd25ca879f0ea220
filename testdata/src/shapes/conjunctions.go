package shapes

import (
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"strings"
	"syscall"
	"time"
)

// Each of these stops on one error, which it knows by its type and then by a part of it.

type GatewayError struct {
	StatusCode   int
	Code, Detail string
}

func (e *GatewayError) Error() string { return e.Detail }

type Coded interface {
	error
	ErrorCode() string
}

var lastCoded Coded

func StopsByStatusTypeAndCode(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *GatewayError
		if errors.As(err, &e) && e.Code == "Gone" {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByStatusTypeAndDetail(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *GatewayError
		if errors.As(err, &e) && strings.Contains(e.Detail, "was deleted") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByStatusTypeAndText(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *GatewayError
		if errors.As(err, &e) && strings.HasSuffix(err.Error(), "was deleted") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByStatusAndCode(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *GatewayError
		if errors.As(err, &e) && e.StatusCode == 400 && e.Code == "Gone" {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByPlainTypeAndText(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *NodeError
		if errors.As(err, &e) && strings.Contains(e.Reason, "was deleted") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByInterfaceAndCode(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if errors.As(err, &lastCoded) && lastCoded.ErrorCode() == "Gone" {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByStandardTypeAndText(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *url.Error
		if errors.As(err, &e) && strings.Contains(e.Error(), "unknown authority") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByStandardTypeAndField(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *net.OpError
		if errors.As(err, &e) && e.Op == "proxyconnect" {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByTypeAndSentinel(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *os.PathError
		if errors.As(err, &e) && errors.Is(e.Err, syscall.ENOSPC) {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByStatusTypeAndSentinel(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		var e *GatewayError
		if errors.As(err, &e) && errors.Is(err, ErrBeaten) {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByTwoTexts(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if strings.Contains(err.Error(), "table") && strings.Contains(err.Error(), "was dropped") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsBySentinelAndText(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if errors.Is(err, ErrBeaten) && strings.Contains(err.Error(), "for good") {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}

func StopsByCodeAndDetail(ctx context.Context, l Ledger) (err error) {
	for range 3 {
		if err = l.Fetch(ctx); err == nil {
			return nil
		}
		if e, ok := err.(*GatewayError); ok && e.Code == "Invalid" && e.Detail == "no such group" {
			return err
		}
		time.Sleep(time.Second)
	}
	return err
}
