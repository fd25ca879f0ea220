package unkeyedwrite

import (
	"context"
	"database/sql"
	"errors"
	"log"
	"net"
	"net/smtp"
	"os"
	"time"
)

var (
	ErrThrottled = errors.New("throttled")
	ErrDeclined  = errors.New("declined")
)

type Withdrawal struct {
	Account        string
	Cents          int
	IdempotencyKey string
}

type Bank interface {
	Withdraw(ctx context.Context, w *Withdrawal) error
	Deposit(ctx context.Context, account string, cents int) error
	Balance(ctx context.Context, account string) (int, error)
}

func payRent(ctx context.Context, bank Bank, account string) (err error) {
	for range 3 { // want "unkeyedwrite: bank.Withdraw"
		if err = bank.Withdraw(ctx, &Withdrawal{Account: account, Cents: 90000}); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func payGas(ctx context.Context, bank Bank, account string) (err error) {
	w := &Withdrawal{
		Account: account,
		Cents:   4500, // the monthly rate
	}
	for range 3 { // want "unkeyedwrite: bank.Withdraw"
		if err = bank.Withdraw(ctx, w); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func payInvoice(ctx context.Context, bank Bank, account, invoice string) (err error) {
	for range 3 {
		if err = bank.Withdraw(ctx, &Withdrawal{Account: account, IdempotencyKey: invoice}); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

// Deposit takes no key. A throttled call did nothing, and may still be repeated.
func payInterest(ctx context.Context, bank Bank, account string) (err error) {
	for range 3 { // want "unkeyedwrite: bank.Deposit"
		err = bank.Deposit(ctx, account, 12)
		if err == nil || errors.Is(err, ErrDeclined) {
			return err
		}
		if errors.Is(err, ErrThrottled) {
			log.Print("the bank asks us to slow down")
		}
		time.Sleep(time.Second)
	}
	return err
}

func balance(ctx context.Context, bank Bank, account string) (cents int, err error) {
	for range 3 {
		if cents, err = bank.Balance(ctx, account); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return cents, err
}

func mailStatement(server, to string, text []byte) (err error) {
	for range 3 { // want "unkeyedwrite: nothing was sent"
		if err = smtp.SendMail(server, nil, "bank@example.com", []string{to}, text); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func mailReminder(server, to string, text []byte) (err error) {
	for range 3 {
		err = smtp.SendMail(server, nil, "bank@example.com", []string{to}, text)
		if op := new(net.OpError); !errors.As(err, &op) || op.Op != "dial" {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func countVisit(db *sql.DB, branch int) (err error) {
	for range 3 { // want "unkeyedwrite: make the statement idempotent"
		if _, err = db.Exec("UPDATE branches SET visits = visits + 1 WHERE id = ?", branch); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}

func resetVisits(db *sql.DB, branch int) (err error) {
	for range 3 {
		if _, err = db.Exec("UPDATE branches SET visits = 0 WHERE id = ?", branch); !os.IsTimeout(err) {
			break
		}
		time.Sleep(time.Second)
	}
	return err
}
