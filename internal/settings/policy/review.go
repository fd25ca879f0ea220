package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/spelling"
)

const (
	fewAttempts = 3 // what is fair for a model's malformed output
	maxShown    = 8 // the pauses that a schedule spells out
)

// A Problem is something wrong with a policy that can be read.
type Problem struct {
	Line    int  // 0 if it concerns the whole
	Unsound bool // otherwise it is a warning
	Message string
}

// Review returns the problems of a policy: those of each entry, then those of the whole.
func (p *Policy) Review() []Problem {
	var problems []Problem
	for _, e := range p.Entries {
		for _, message := range e.faults() {
			problems = append(problems, Problem{e.Line, true, e.Code + " " + message})
		}
		for _, message := range e.doubts(p.Budget) {
			problems = append(problems, Problem{e.Line, false, e.Code + " " + message})
		}
	}
	if !slices.ContainsFunc(p.Entries, (*Entry).Retries) || p.Budget != nil && *p.Budget == 0 {
		problems = append(problems, Problem{Unsound: true, Message: "nothing is retried, so one timeout fails the whole request; retry the transient codes"})
	}
	for _, b := range builtIns {
		if !slices.ContainsFunc(p.Entries, func(e *Entry) bool { return e.Code == b.code }) {
			problems = append(problems, Problem{Message: fmt.Sprintf("the built-in code %s is left out, so no site is held to it%s", b.code, p.misspelling(b.code))})
		}
	}
	return problems
}

func (p *Policy) misspelling(code string) string {
	for _, e := range p.Entries {
		if spelling.Nearest(e.Code, []string{code}) != "" {
			return fmt.Sprintf("; is %s meant to be it?", e.Code)
		}
	}
	return ""
}

// faults returns what makes an entry unsound, each as a predicate of its code.
func (e *Entry) faults() []string {
	var faults []string
	if e.Retries() {
		switch {
		case e.Code == InvalidResponse && e.Attempts > fewAttempts:
			faults = append(faults, fmt.Sprintf("is permanent, and gets %d attempts; allow a model's output at most %d", e.Attempts, fewAttempts))
		case e.Code != InvalidResponse && e.incurable():
			faults = append(faults, fmt.Sprintf(`is a %s failure, which another attempt cannot cure; set "retry": false`, e.Class))
		}
		if e.Attempts == 0 {
			faults = append(faults, "is retried without a limit; set max_attempts")
		}
		if e.First == 0 {
			faults = append(faults, "is retried without a pause; set initial_delay_ms")
		}
	}
	if e.DeadLetter == "" {
		faults = append(faults, "has no dead letter, so nobody learns of the failure; set dead_letter to "+spelling.List(deadLetters, "or"))
	}
	return faults
}

// doubts returns what is probably not meant, each as a predicate of the entry's code.
func (e *Entry) doubts(budget *int) []string {
	var doubts []string
	switch {
	case e.Retry && e.Attempts == 1:
		doubts = append(doubts, "is never retried, since max_attempts counts the first attempt; allow 2 or more")
	case !e.Retry && e.Attempts > 1:
		doubts = append(doubts, fmt.Sprintf("is not retried, so its max_attempts of %d has no effect", e.Attempts))
	case e.Retry && budget != nil && *budget > 0 && e.Attempts-1 > *budget:
		doubts = append(doubts, fmt.Sprintf("allows %d retries, more than the retry_budget of %d", e.Attempts-1, *budget))
	}
	if e.Retries() && e.Class == catalog.Transient && e.First > 0 && (e.Backoff == catalog.Constant || e.Cap == e.First) {
		doubts = append(doubts, "is retried after a flat pause, which keeps the load on a struggling service; let it grow with exponential backoff")
	}
	switch {
	case e.Class == catalog.Business && e.DeadLetter == alertOncall:
		doubts = append(doubts, "is a business failure, which nobody on call can mend; use "+notifyUser)
	case e.Class == catalog.Permanent && e.DeadLetter == notifyUser:
		doubts = append(doubts, "is a permanent failure, which the user can seldom mend; use "+alertOncall+" or "+failVisible)
	}
	return doubts
}

var outcomes = map[string]string{
	"":           "nothing",
	manualReview: "manual review",
	alertOncall:  "an alert to on-call",
	notifyUser:   "a notice to the user",
	failVisible:  "a visible failure",
}

// Schedule tells what the entry does about a failure that never clears: "500 ms, 1 s, 2 s, then manual review".
func (e *Entry) Schedule() string {
	outcome, known := outcomes[e.DeadLetter]
	if !known {
		outcome = e.DeadLetter
	}
	if !e.Retries() {
		return "no retry, then " + outcome
	}
	shown := min(e.Attempts-1, maxShown)
	if e.Attempts == 0 {
		shown = fewAttempts
	}
	var steps []string
	for n := range shown {
		steps = append(steps, FormatDelay(e.Delay(n)))
	}
	switch {
	case e.Attempts == 0:
		return strings.Join(append(steps, "and so on for ever"), ", ")
	case e.Attempts-1 > shown:
		steps = append(steps, fmt.Sprintf("%d more of up to %s", e.Attempts-1-shown, FormatDelay(e.Delay(e.Attempts-2))))
	}
	return strings.Join(append(steps, "then "+outcome), ", ")
}

// FormatDelay writes a pause in the units of a policy: "500 ms", "1.5 s".
func FormatDelay(d time.Duration) string {
	if d < time.Second {
		return strconv.FormatFloat(float64(d)/float64(time.Millisecond), 'f', -1, 64) + " ms"
	}
	return strconv.FormatFloat(float64(d.Milliseconds())/1000, 'f', -1, 64) + " s"
}
