package retrymap

import (
	"math"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/site"
)

// worst is what a site costs when its operation never succeeds, with inner retries multiplied in.
type worst struct {
	Endless  bool     `json:"endless,omitempty"`
	Attempts int      `json:"attempts,omitempty"`
	Waiting  *seconds `json:"waiting_seconds,omitempty"` // in pauses, without jitter and Retry-After
}

// worstCase takes the costliest of several inner retries, since the first that fails ends the attempt.
func worstCase(s *site.Site, waitingIn func(site.Inner) float64) worst {
	if s.Kind == site.Dead {
		return worst{}
	}
	if s.Bound.Limit == site.None || s.Bound.Broken != "" {
		return worst{Endless: true}
	}
	// NaN stands for a number that is not known, and spreads to all that depends on it.
	innerAttempts, innerWaiting := 1.0, 0.0
	for _, in := range s.Inner {
		if !in.Shared {
			innerAttempts, innerWaiting = max(innerAttempts, known(in.Attempts)), max(innerWaiting, waitingIn(in))
		}
	}
	attempts := known(s.Bound.Attempts) * innerAttempts
	total := waiting(s.Pause, s.Bound.Attempts) + known(s.Bound.Attempts)*innerWaiting
	if s.Bound.Attempts == 0 && s.Bound.Elapsed > 0 {
		total = s.Bound.Elapsed.Seconds() + innerWaiting
	}

	var w worst
	if attempts < math.MaxInt32 {
		w.Attempts = int(attempts)
	}
	if total < math.Inf(1) {
		w.Waiting = new(seconds(math.Round(total*1e9) / 1e9))
	}
	return w
}

func known(count int) float64 {
	if count <= 0 {
		return math.NaN()
	}
	return float64(count)
}

// waiting returns the seconds of pause between that many attempts, or NaN.
// Past the pauses that are known, it counts the cap.
func waiting(p site.Pause, attempts int) float64 {
	if p.Growth == catalog.NoPause {
		return 0
	}
	total, left := 0.0, known(attempts)-1
	for _, delay := range p.Delays {
		if left > 0 {
			total, left = total+delay.Seconds(), left-1
		}
	}
	switch {
	case left == 0:
		return total
	case p.Growth == catalog.Constant && p.First > 0:
		return total + left*p.First.Seconds()
	case p.Cap > 0:
		return total + left*p.Cap.Seconds()
	}
	return math.NaN()
}
