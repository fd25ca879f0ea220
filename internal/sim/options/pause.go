package options

import (
	"math"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/sim/value"
	"github.com/retrylint/retrylint/internal/site"
)

// The seeds of the IDs of pauses whose length is not known.
const (
	constantPauseID value.ID = 16
	growingPauseID  value.ID = 17
)

// mostDoublings is how far a pause that grows or shrinks is worked out. Any has overflowed or vanished by then.
const mostDoublings = 100

// number returns a setting as a number, and whether it is known.
func (p Policy) number(name catalog.Setting) (float64, bool) {
	v := p.Get(name)
	if v.Kind == value.Float {
		return v.Float, true
	}
	return float64(v.Num), v.Kind == value.Number
}

func (p Policy) isZero(name catalog.Setting) bool {
	n, known := p.number(name)
	return known && n == 0
}

// Growth returns how the pause grows, given what the library makes of a cap of zero.
func (p Policy) Growth() catalog.Growth {
	growth, capless := catalog.Growth(p.Get(catalog.Grows).Str), catalog.Growth(p.Get(catalog.ZeroCap).Str)
	if growth == catalog.Exponential && capless != "" && p.isZero(catalog.MaxDelay) {
		return capless
	}
	return growth
}

// Delay returns the pause after an attempt, counted from 1.
func (p Policy) Delay(attempt int) *value.Value {
	growth, t := p.Growth(), p.jitter()
	d, known := p.number(catalog.Delay)
	factor, hasFactor := p.factor()
	limit, hasLimit := p.number(catalog.MaxDelay)
	unknownCap := !hasLimit && p.Get(catalog.MaxDelay) != value.Absent && growth != catalog.Constant
	switch {
	case growth == catalog.NoPause:
		return value.NumberOf(0)
	case growth == catalog.Constant && !known:
		return value.UnknownOf(constantPauseID, value.NoType, t|value.FromParam)
	case !known, growth == "", growth == catalog.Exponential && !hasFactor, unknownCap:
		return value.UnknownOf(growingPauseID.With(value.ID(attempt)), value.NoType, t|value.FromCounter)
	case growth == catalog.Linear:
		d, t = d*float64(attempt), t|value.FromCounter
	case growth == catalog.Exponential && factor != 1:
		d, t = d*math.Pow(factor, float64(min(attempt-1, mostDoublings))), t|value.FromCounter
	}
	if limit > 0 {
		d = min(d, limit)
	}
	if d < 1 && p.jitterVanishes() {
		t &^= value.FromRandom
	}
	return value.NumberOf(int64(min(d, 1<<62))).Tainted(t)
}

// factor returns what each pause is multiplied by for the next, and whether that is known.
func (p Policy) factor() (float64, bool) {
	factor, known := p.number(catalog.Factor)
	switch {
	case factor == 0 && catalog.Growth(p.Get(catalog.ZeroFactor).Str) == catalog.NoPause:
		return 0, known
	case factor <= 0, factor < 1 && !p.IsTrue(catalog.Shrinks):
		return 1, known
	}
	return factor, known
}

// jitter returns the taint that the random part gives a pause.
func (p Policy) jitter() value.Taint {
	switch jitter := p.Get(catalog.Jitter); {
	case jitter.Kind == value.Unknown:
		return value.FromUnseen
	case isZero(jitter):
		return 0
	}
	return value.FromRandom
}

// jitterVanishes reports whether a pause of zero has no random part either.
func (p Policy) jitterVanishes() bool {
	spread := catalog.Spread(p.Get(catalog.Spreads).Str)
	return spread == catalog.Scaled || spread == catalog.UpToCap && p.isZero(catalog.MaxDelay)
}

// Fading returns why a pause that the code asks for comes to nothing within some attempts, or "".
// Their number is 0 if they are not counted.
func (p Policy) Fading(attempts int) site.Fading {
	last := mostDoublings
	if attempts > 0 {
		last = min(attempts-1, mostDoublings)
	}
	d, known := p.number(catalog.Delay)
	factor, hasFactor := p.factor()
	grows := catalog.Growth(p.Get(catalog.Grows).Str) == catalog.Exponential
	switch {
	case !known || d < float64(time.Microsecond) || last < 2:
	case grows && p.Growth() == catalog.NoPause:
		return site.ZeroCap
	case grows && hasFactor && d*math.Pow(factor, float64(last-1)) < float64(time.Microsecond):
		return site.SmallFactor
	case p.hasTimeLimit() && p.Get(catalog.Stop).Empty() && attempts == 0 && !p.Counts():
		return site.NoStopValue
	}
	return ""
}

// attemptsUnderCap returns how many attempts a library makes if it gives up when the pause would pass
// its cap. It returns nil if the cap does not end them before their count does.
func (p Policy) attemptsUnderCap() *value.Value {
	if _, capped := p.Chosen.Choices[catalog.MaxDelay]; !capped || !p.IsTrue(catalog.CapEnds) {
		return nil
	}
	limit, hasLimit := p.number(catalog.MaxDelay)
	factor, hasFactor := p.number(catalog.Factor)
	d, hasDelay := p.number(catalog.Delay)
	attempts, counted := p.Get(catalog.Attempts).Integer()
	switch {
	case hasLimit && limit <= 0, hasFactor && factor == 0, counted && attempts <= 1:
		return nil
	case !hasLimit, !hasFactor, !hasDelay, !counted:
		return value.UnknownSetting
	case d*factor > limit:
		return value.NumberOf(1)
	case factor <= 1 || d <= 0:
		return nil
	}
	n := int64(math.Log(limit/d) / math.Log(factor))
	for d*math.Pow(factor, float64(n)) <= limit {
		n++
	}
	if n >= attempts {
		return nil
	}
	return value.NumberOf(n)
}
