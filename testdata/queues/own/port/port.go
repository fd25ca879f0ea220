// Package port declares what a team's own queue runs.
package port

import "context"

type Letter struct{ ID, Rider string }

type Receiver interface {
	//retrylint:redelivered
	Receive(ctx context.Context, l Letter) error
}

// A Sweeper is named under handlers in the configuration.
type Sweeper interface {
	Sweep(ctx context.Context, l Letter) error
}
