package catalog

import (
	"net/http"
	"slices"
	"strconv"
)

// Class tells whether trying again can help.
type Class string

// The classes. The zero value means that it is not known.
const (
	Transient Class = "transient"
	Permanent Class = "permanent"
	Business  Class = "business"
	Contended Class = "contention" // not done: go again
	Absent    Class = "absent"     // not there yet: the expected state of a wait
)

// A Failure is one way in which an attempt can fail.
type Failure struct {
	Name      string // "timeout", "503", "ErrCardDeclined"
	Class     Class
	Ambiguous bool // a write may have happened
	Context   bool // a context has ended

	Status int    // its HTTP status, or 0
	Code   string // the name of its gRPC code, or empty
	Text   string // what its message or its code string says
	Symbol string // the sentinel, type or predicate that stands for it
}

// String names the failure so that it can follow the word "after".
func (f Failure) String() string {
	switch f.Name {
	case Timeout, Expired:
		return "a timeout"
	case Dropped:
		return "a dropped connection"
	case Refused:
		return "a refused connection"
	case Refusal:
		return "a reply that refuses it"
	case Opaque:
		return "an unknown error"
	case strconv.Itoa(f.Status):
		return "HTTP " + f.Name
	}
	return f.Name
}

// The names of the standard failures that are not a status.
const (
	Refused   = "refused"
	Timeout   = "timeout"
	Dropped   = "reset"
	Malformed = "malformed"
	Unlisted  = "unlisted" // a 4xx status that no code names
	Opaque    = "opaque"
	Refusal   = "refusal"       // a reply with no error, whose content says that the call has not worked
	Nameless  = "its own error" // visible code returns it by itself, and it is no sentinel and has no type
	Canceled  = "canceled"
	Expired   = "deadline"
)

// StandardFailures returns the failures that every site is tried with.
func StandardFailures() []Failure {
	failures := []Failure{
		{Name: Timeout, Class: Transient, Ambiguous: true, Code: "DeadlineExceeded", Text: "i/o timeout (client.timeout exceeded): timed out"},
		{Name: Dropped, Class: Transient, Ambiguous: true, Code: "Unavailable", Text: "connection reset by peer: broken pipe: unexpected eof"},
		{Name: Refused, Class: Transient, Code: "Unavailable", Text: "dial tcp: connect: connection refused: no such host"},
	}
	for _, status := range []int{503, 500, 502, 504, 429, 400, 422, 401, 403, 404, 409} {
		failures = append(failures, StatusFailure(status))
	}
	return append(failures,
		Failure{Name: Malformed, Class: Permanent, Text: "invalid character"},
		Failure{Name: Unlisted, Status: 498, Code: "Unknown"},
		Failure{Name: Opaque},
		Failure{Name: Canceled, Context: true, Code: "Canceled", Text: "context canceled"},
		Failure{Name: Expired, Class: Transient, Ambiguous: true, Context: true, Code: "DeadlineExceeded", Text: "context deadline exceeded"},
	)
}

var codeOfStatus = map[int]string{
	400: "InvalidArgument", 401: "Unauthenticated", 403: "PermissionDenied", 404: "NotFound", 409: "Aborted",
	422: "FailedPrecondition", 429: "ResourceExhausted", 500: "Internal", 501: "Unimplemented",
	502: "Unavailable", 503: "Unavailable", 504: "DeadlineExceeded",
}

// StatusFailure returns the failure that an HTTP status stands for.
func StatusFailure(status int) Failure {
	name := strconv.Itoa(status)
	f := Failure{Name: name, Status: status, Code: codeOfStatus[status], Text: name + " " + http.StatusText(status)}
	switch status {
	case http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests:
		f.Class = Transient
	case http.StatusConflict, http.StatusPreconditionFailed, http.StatusLocked:
		f.Class = Contended
	case http.StatusPaymentRequired:
		f.Class = Business
	case 400, 401, 403, 404, 405, 410, 413, 415, 422:
		f.Class = Permanent
	default:
		if status >= 500 {
			f.Class, f.Ambiguous = Transient, true
		}
	}
	return f
}

// Codes names the gRPC codes, by number.
var Codes = []string{
	"OK", "Canceled", "Unknown", "InvalidArgument", "DeadlineExceeded", "NotFound", "AlreadyExists",
	"PermissionDenied", "ResourceExhausted", "FailedPrecondition", "Aborted", "OutOfRange",
	"Unimplemented", "Internal", "Unavailable", "DataLoss", "Unauthenticated",
}

// CodeFailure returns the failure that the gRPC code with that name stands for.
func CodeFailure(code string) Failure {
	standard := StandardFailures()
	if i := slices.IndexFunc(standard, func(f Failure) bool { return f.Code == code }); i >= 0 {
		return standard[i]
	}
	f := Failure{Name: code, Code: code}
	switch code {
	case "OutOfRange", "Unimplemented":
		f.Class = Permanent
	case "AlreadyExists":
		f.Class = Contended
	}
	return f
}

// IsAbsence reports whether the failure says that something is not there.
func (f Failure) IsAbsence() bool { return f.Class == Absent || f.Status == http.StatusNotFound }

// IsContention reports whether the failure says "not done, go again".
func (f Failure) IsContention() bool { return f.Class == Contended }

// IsHopeless reports whether the same request will meet the failure again.
func (f Failure) IsHopeless() bool { return f.Class == Permanent || f.Class == Business }
