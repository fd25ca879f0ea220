package sentinels

import (
	"context"
	"errors"
	"time"
)

var (
	ErrUnavailable       = errors.New("unavailable")
	ErrUnauthorized      = errors.New("unauthorized")
	ErrInsufficientFunds = errors.New("insufficient funds")
	ErrPurged            = errors.New("purged")
	ErrCold              = errors.New("cold")
)

type Bank interface {
	GetBalance(ctx context.Context) error
}

func keepsThePolicy(ctx context.Context, bank Bank) (err error) {
	for attempt := range 3 {
		if err = bank.GetBalance(ctx); !errors.Is(err, ErrUnavailable) && !errors.Is(err, ErrCold) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func keepsItWithAStopList(ctx context.Context, bank Bank) (err error) {
	for attempt := range 3 {
		if err = bank.GetBalance(ctx); err == nil || errors.Is(err, ErrUnauthorized) || errors.Is(err, ErrPurged) || errors.Is(err, ErrInsufficientFunds) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func forgetsTheTeamsError(ctx context.Context, bank Bank) (err error) {
	for attempt := range 3 { // want `retried after \S*ErrPurged, but the policy says gone_for_good`
		if err = bank.GetBalance(ctx); err == nil || errors.Is(err, ErrUnauthorized) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func retriesABusinessError(ctx context.Context, bank Bank) (err error) {
	for attempt := range 3 { // want `retried after \S*ErrInsufficientFunds, but the policy says business_validation_failed`
		if err = bank.GetBalance(ctx); !errors.Is(err, ErrCold) && !errors.Is(err, ErrInsufficientFunds) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func givesUpOnTheTeamsError(ctx context.Context, bank Bank) (err error) {
	for attempt := range 3 { // want `given up after \S*ErrCold, but the policy says warming_up`
		if err = bank.GetBalance(ctx); !errors.Is(err, ErrUnavailable) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func again(attempts int, op func() error) (err error) {
	for attempt := range attempts {
		if err = op(); !errors.Is(err, ErrCold) {
			break
		}
		time.Sleep(time.Second << attempt)
	}
	return err
}

func choosesTooMany(ctx context.Context, bank Bank) error {
	return again(9, func() error { return bank.GetBalance(ctx) }) // want `attempted 9 times after \S*ErrCold`
}

func choosesFew(ctx context.Context, bank Bank) error {
	return again(2, func() error { return bank.GetBalance(ctx) })
}
