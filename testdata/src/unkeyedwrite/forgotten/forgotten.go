// Package forgotten holds writes that an attempt starts in a goroutine, and does not wait for.
package forgotten

import (
	"context"
	"log"
	"time"

	"example.com/src/depot"
)

type Mailer interface {
	SendEmail(ctx context.Context, to string) error
	Warm(ctx context.Context) error
}

func beforeTheStep(ctx context.Context, mail Mailer, url string) (err error) {
	for range 3 { // want "unkeyedwrite: mail.SendEmail has succeeded"
		go mail.SendEmail(ctx, "owner")
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func inALiteral(ctx context.Context, mail Mailer, url string) (err error) {
	for range 3 { // want "unkeyedwrite: mail.SendEmail has succeeded"
		go func() {
			if err := mail.SendEmail(ctx, "owner"); err != nil {
				log.Print(err)
			}
		}()
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func afterSuccess(ctx context.Context, mail Mailer, url string) (err error) {
	for range 3 {
		go mail.Warm(ctx)
		if err = depot.Touch(ctx, url); err == nil {
			go mail.SendEmail(ctx, "owner")
		}
		if !depot.Transient(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func aboutEachFailure(ctx context.Context, mail Mailer, url string) (err error) {
	for range 3 {
		if err = depot.Touch(ctx, url); !depot.Transient(err) {
			break
		}
		go mail.SendEmail(ctx, "operator")
		time.Sleep(time.Second)
	}
	return err
}
