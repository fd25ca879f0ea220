package dependence

import (
	"context"
	"errors"
	"time"
)

type Pilot struct{ dock Dock }

func (p *Pilot) moor(ctx context.Context) error {
	err := p.dock.Moor(context.WithoutCancel(ctx), "a")
	if errors.Is(err, ErrFog) {
		return p.sitOut(ctx) // want "unboundedretry"
	}
	return err
}

func (p *Pilot) sitOut(ctx context.Context) error {
	time.Sleep(time.Second)
	return p.moor(ctx)
}

func (p *Pilot) moorCounted(ctx context.Context, left int) error {
	err := p.dock.Moor(ctx, "a")
	if errors.Is(err, ErrFog) {
		return p.sitOutCounted(ctx, left, err)
	}
	return err
}

func (p *Pilot) sitOutCounted(ctx context.Context, left int, cause error) error {
	if left == 0 {
		return cause
	}
	time.Sleep(time.Second)
	return p.moorCounted(ctx, left-1)
}

// The count is tested and lowered on one path only.
func (p *Pilot) approach(ctx context.Context, left int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Second):
	}
	if err := p.dock.Moor(ctx, "outer"); errors.Is(err, ErrFog) {
		return p.approach(ctx, left) // want "unboundedretry: .*left"
	} else if err != nil {
		return err
	}
	return p.enter(ctx, left-1)
}

func (p *Pilot) enter(ctx context.Context, left int) error {
	if left > 0 && time.Now().Hour() < 6 {
		return p.approach(ctx, left)
	}
	return nil
}

func (p *Pilot) moorByClosure() error {
	var try func() error
	try = func() error {
		err := p.dock.Moor(context.Background(), "a")
		if errors.Is(err, ErrFog) {
			time.Sleep(time.Second)
			return try() // want "unboundedretry"
		}
		return err
	}
	return try()
}

func (p *Pilot) moorInNewGoroutine() {
	if errors.Is(p.dock.Moor(context.Background(), "a"), ErrFog) {
		time.Sleep(time.Second)
		go p.moorInNewGoroutine() // want "unboundedretry"
	}
}

func (p *Pilot) moorByTimer(ctx context.Context) {
	if errors.Is(p.dock.Moor(context.WithoutCancel(ctx), "a"), ErrFog) {
		time.AfterFunc(time.Second, func() { p.moorByTimer(ctx) }) // want "unboundedretry"
	}
}

// A timer that is set after a success too is a schedule.
func (p *Pilot) moorHourly(ctx context.Context) {
	if errors.Is(p.dock.Moor(context.WithoutCancel(ctx), "a"), ErrFog) {
		println("fog")
	}
	time.AfterFunc(time.Hour, func() { p.moorHourly(ctx) })
}
