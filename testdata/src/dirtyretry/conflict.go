package dirtyretry

import (
	"context"
	"errors"
)

var ErrVersionConflict = errors.New("version conflict")

type Hive struct {
	Queen   string
	Version int
}

type Register interface {
	Get(ctx context.Context, name string) (*Hive, error)
	Update(ctx context.Context, h *Hive) error
}

func Stale(ctx context.Context, r Register, name, queen string) error {
	hive, err := r.Get(ctx, name)
	if err != nil {
		return err
	}
	hive.Queen = queen
	for range 5 { // want "dirtyretry: sending hive again"
		if err = r.Update(ctx, hive); !errors.Is(err, ErrVersionConflict) {
			break
		}
	}
	return err
}

func ReadAgain(ctx context.Context, r Register, name, queen string) error {
	hive, err := r.Get(ctx, name)
	for attempt := 0; err == nil; attempt++ {
		hive.Queen = queen
		if err = r.Update(ctx, hive); !errors.Is(err, ErrVersionConflict) || attempt == 5 {
			break
		}
		hive, err = r.Get(ctx, name)
	}
	return err
}

// To set the same field in each attempt does not read the object again.
func renameHive(ctx context.Context, r Register, name string) error {
	hive, err := r.Get(ctx, name)
	if err != nil {
		return err
	}
	for range 5 { // want "dirtyretry"
		hive.Queen = name
		if err = r.Update(ctx, hive); !errors.Is(err, ErrVersionConflict) {
			break
		}
	}
	return err
}
