// Package container wires the stall with dig. Of the two kiosks, it offers only one.
package container

import (
	"errors"

	"go.uber.org/dig"

	"example.com/src/wired/adapter"
	"example.com/src/wired/kiosk"
	"example.com/src/wired/port"
)

func Provide(c *dig.Container) error {
	return errors.Join(
		c.Provide(func() adapter.Keyed { return adapter.Keyed{} }),
		c.Provide(adapter.NewPlain, dig.As(new(port.Kiosk))),
		c.Provide(kiosk.NewStall),
	)
}
