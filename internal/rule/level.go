package rule

import "fmt"

// A Level tells whether a finding fails the gate. It travels in the diagnostic's Category.
type Level string

// The levels. A finding is an error only on evidence that it can show.
const (
	Error   Level = "error"   // its author would change the code
	Warning Level = "warning" // it is true and is shown, and fails nothing
)

// ErrorIf returns Error if a condition holds, and else Warning.
func ErrorIf(condition bool) Level {
	if condition {
		return Error
	}
	return Warning
}

// Below reports whether l is less severe than other. No level is below the empty one.
func (l Level) Below(other Level) bool { return l == Warning && other == Error }

// MarshalText implements [encoding.TextMarshaler].
func (l Level) MarshalText() ([]byte, error) { return []byte(l), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. Empty text stands for no choice.
func (l *Level) UnmarshalText(text []byte) error {
	if *l = Level(text); *l != Error && *l != Warning && *l != "" {
		return fmt.Errorf("must be %s or %s", Error, Warning)
	}
	return nil
}
