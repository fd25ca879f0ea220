package site

import "go/token"

// A Witness is what happened on one path that the simulation took, in order.
type Witness []Event

// An Event is one line of a witness. Unlike the other positions of a site, its own may lie in any of the user's packages.
type Event struct {
	Pos  token.Pos
	Text string
}
