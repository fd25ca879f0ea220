// Package shelf declares an interface, and errors that only some of its methods return.
package shelf

import (
	"context"
	"errors"
)

var (
	ErrNotFound     = errors.New("not found")
	ErrInvalidTable = errors.New("invalid table")
)

type Store interface {
	ListTitles(ctx context.Context) ([]string, error)
	Find(ctx context.Context, table, title string) (int, error)
}
