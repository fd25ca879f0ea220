package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Most of what an analysis allocates stays alive to its end, so collecting often costs much and frees little.
const (
	maxGarbage = 768 << 20 // bytes between two collections
	minPercent = 30        // below this, a huge program would spend its time collecting
	maxPercent = 400
)

// tuneCollector trades a bounded amount of memory for time, unless the user has tuned the collector.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		retune(struct{}{})
	}
}

// retune sets the collector's pace from the live heap, and does so again after the next collection.
// A fixed memory limit would have it run without pause on a program that outgrows the limit.
func retune(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), retune, struct{}{})
}

func gcPercent(live uint64) int {
	return int(min(max(100*maxGarbage/max(live, 1), minPercent), maxPercent))
}
