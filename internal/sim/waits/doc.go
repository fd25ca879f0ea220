// Package waits models what a goroutine can wait for: the clock, a context and a channel.
//
// No time passes in a simulation. A sleep or a receive adds its duration, known or not, to the path's pause.
// A select has one outcome for each case that can be taken, and the condition of each says what it depends
// on: the clock, a context, or another goroutine. From those a trial learns what can end a retry.
package waits
