package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A pace trades a bounded amount of memory for time. Most of the live heap is
// types and facts that stay to the end, so collecting often costs much and frees little.
type pace struct {
	garbage    uint64 // bytes between two collections
	maxPercent uint64 // keeps a small heap small
}

var (
	wholeProgram = pace{512 << 20, 400}
	// go vet runs a process for each core. Few reach the 64 MiB of the first collection.
	onePackage = pace{256 << 20, 1600}
)

// minPercent keeps a huge program from spending its time collecting.
const minPercent = 30

// tuneCollector sets the pace, unless the user has tuned the collector.
func tuneCollector(p pace) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		p.retune()
	}
}

// retune sets the collector's percentage from the live heap, and does so again after the next collection.
// A fixed memory limit would have it run without pause on a program that outgrows the limit.
func (p pace) retune() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*p.garbage/max(live[0].Value.Uint64(), 1), minPercent), p.maxPercent)))
	runtime.AddCleanup(new(*byte), pace.retune, p)
}
