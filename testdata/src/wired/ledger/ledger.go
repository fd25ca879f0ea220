package ledger

import (
	"context"
	"database/sql/driver"
	"errors"
)

// Transactor is what a store needs. Nothing in sight gives it one, but the package has a single one to offer.
type Transactor interface {
	InTx(ctx context.Context, work func(Rows) error) error
}

type Rows interface {
	List(ctx context.Context) ([]string, error)
	Touch(ctx context.Context) error
}

type Runner struct{ rows Rows }

func (r *Runner) InTx(_ context.Context, work func(Rows) error) (err error) {
	for range 3 {
		if err = work(r.rows); !errors.Is(err, driver.ErrBadConn) {
			break
		}
	}
	return err
}

type Store struct{ tx Transactor }

func NewStore(tx Transactor) *Store { return &Store{tx} }

func (s *Store) Names(ctx context.Context) ([]string, error) {
	var names []string
	err := s.tx.InTx(ctx, func(rows Rows) error { // want "dirtyretry: names"
		page, err := rows.List(ctx)
		if err != nil {
			return err
		}
		names = append(names, page...)
		return rows.Touch(ctx)
	})
	return names, err
}
