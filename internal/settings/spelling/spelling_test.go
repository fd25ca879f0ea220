package spelling

import (
	"strings"
	"testing"
)

func TestHint(t *testing.T) {
	names := []string{"max_attempts", "backoff", "retry"}
	for word, want := range map[string]string{
		"maxAttempts":                `; did you mean "max_attempts"?`,
		"attempts":                   `; did you mean "max_attempts"?`,
		"BACKOF":                     `; did you mean "backoff"?`,
		"colour":                     "; use max_attempts, backoff or retry",
		"":                           "; use max_attempts, backoff or retry",
		strings.Repeat("retry", 100): "; use max_attempts, backoff or retry",
	} {
		if got := Hint(word, names); got != want {
			t.Errorf("%.20q: got %q, want %q", word, got, want)
		}
	}
	if got := Hint("colour", strings.Split("abcdefghi", "")); got != "" {
		t.Errorf("a long list is spelled out: %q", got)
	}
}
