// Package catalog holds what is known of libraries, errors and words.
//
// All of it is data: YAML files embedded from data/, to which a configuration
// adds entries of the same format.
//
// A symbol is "import/path.Name" or "import/path.Type.Member", with no pointer
// and no type arguments. An entry names symbols relative to its packages, by
// patterns in which * stands for any run of characters other than a dot.
// Arguments count from 1, without the receiver; 0 means "none".
package catalog

import (
	"regexp"
)

// A Library describes some packages of one module.
type Library struct {
	Name     string   `yaml:"name"`     // for people: "cenkalti/backoff v4"
	Module   string   `yaml:"module"`   // "std" for the standard library
	Packages []string `yaml:"packages"` // import paths; * stands for part of one element, a final /... for any more
	Versions Versions `yaml:"versions"` // the entry applies to these only

	Reach     Reach   `yaml:"reach"`     // of the calls that can fail and have no reach of their own
	GRPC      bool    `yaml:"grpc"`      // its errors carry a gRPC code
	Versioned bool    `yaml:"versioned"` // it refuses to replace an object that has changed since it was read
	Purpose   Purpose `yaml:"purpose"`

	Calls  []Call  `yaml:"calls"` // the first match counts
	Errors []Error `yaml:"errors"`
	Retry  *Retry  `yaml:"retry"`
	Queue  *Queue  `yaml:"queue"`
}

// Versions is a range of module versions. Either end may be left out.
// An entry with Before does not apply when the version is not known.
type Versions struct {
	From   string `yaml:"from"`
	Before string `yaml:"before"`
}

// Reach tells how far a call goes. The zero value means that its body cannot be seen.
type Reach string

// The reaches.
const (
	Pure   Reach = "pure"   // computes only: its error is no failure to retry
	Local  Reach = "local"  // files, processes, the kernel
	Remote Reach = "remote" // the network, a database or a broker
)

// Purpose tells what a library is for, where that changes the meaning of its calls.
type Purpose string

// The purposes.
const (
	Logger Purpose = "logger" // it writes logs, metrics or traces
	Prompt Purpose = "prompt" // it asks a person
)

// Effect tells what a call does to the world.
type Effect string

// The effects.
const (
	Read       Effect = "read"
	Probe      Effect = "probe"      // dial, ping, stat, lookup: repeating it is a wait
	Idempotent Effect = "idempotent" // changes something, and twice is as once
	Write      Effect = "write"      // happens twice if it is sent twice
	Blunt      Effect = "blunt"      // runs a subprocess, or removes, renames or unmounts
	HTTP       Effect = "http"       // decided by method and path; a status is no error
	SQL        Effect = "sql"        // decided by the statement in Query
	Commit     Effect = "commit"     // ends a transaction, whose writes then count
	Decode     Effect = "decode"     // parses an answer, and fails if it is malformed
	Fresh      Effect = "fresh"      // returns a new value each time, or fills its buffer with one
)

// A Call describes functions and methods that behave alike.
type Call struct {
	Names  []string `yaml:"names"`
	Reach  Reach    `yaml:"reach"`
	Effect Effect   `yaml:"effect"`
	Harm   string   `yaml:"harm"` // of a write; completes "it can ...": "charge twice"

	// When and Unless make a write of only some calls. Each lists fields or
	// constant map keys, looked for at any depth of the arguments: one of When
	// must be set, and none of Unless. On a call that builds a later one, Unless
	// makes that one safe.
	When   []string `yaml:"when"`
	Unless []string `yaml:"unless"`
	// Says makes a write only of the calls in whose arguments a field has a text that matches.
	Says FieldText `yaml:"says"`

	Key KeySlot `yaml:"key"`
	// KeyFrom is the argument that this call turns into an idempotency key, which
	// then travels in its result and its receiver: an option, a setter, a context.
	KeyFrom int `yaml:"keyFrom"`
	// Header is the argument that names a header, whose value is the next
	// argument, or that is a map of headers. They travel as KeyFrom does.
	Header int `yaml:"header"`
	// SetsBody gives a request builder its body from this argument.
	SetsBody int `yaml:"setsBody"`

	// For Effect HTTP, and with Builds for a function that only makes the request.
	Builds    bool   `yaml:"builds"`
	Method    string `yaml:"method"`
	MethodArg int    `yaml:"methodArg"`
	URL       int    `yaml:"url"`
	Body      int    `yaml:"body"`
	Request   int    `yaml:"request"`

	Query       int  `yaml:"query"`       // for Effect SQL
	Transaction bool `yaml:"transaction"` // the statement, or the callback, runs in a transaction

	// Dials marks a write that connects once, and returns the *net.OpError if that
	// fails. Such an error proves that nothing was sent, so a fix may retry on it.
	Dials bool `yaml:"dials"`

	// Deferred marks a call that reports its failure through its result:
	// an Err, Result, Scan or Get method, or an Error field.
	Deferred bool `yaml:"deferred"`
}

// A FieldText is a test of the text that a field holds.
type FieldText struct {
	Field   string `yaml:"field"`
	Pattern string `yaml:"pattern"` // a regular expression
}

// Matches reports whether a text matches the pattern.
func (t FieldText) Matches(text string) bool {
	matches, _ := regexp.MatchString(t.Pattern, text) // the pattern has been validated
	return matches
}

// A KeySlot is where a write takes its idempotency key. A field or parameter
// whose name is in Words.Keys needs no entry.
type KeySlot struct {
	Arg    int    `yaml:"arg"`    // the key is this argument
	Field  string `yaml:"field"`  // or this field, at any depth of the arguments
	Option string `yaml:"option"` // or what this function of the library returns, as one more argument
	Setter string `yaml:"setter"` // the method of the request that sets it, if that is the idiom
	Stored bool   `yaml:"stored"` // if Field is unset, the SDK stores a key of its own in the caller's request
	None   bool   `yaml:"none"`   // the API has no slot
	Manual bool   `yaml:"manual"` // a random string alone does not fill the slot, so no fix does
}

// An Error describes sentinels, constants, error types and predicates.
type Error struct {
	Names []string `yaml:"names"`

	// Matches lists the standard failures for which the test holds. If it is
	// empty, the test stands for a failure of its own, of the given Class.
	Matches   []string `yaml:"matches"`
	Class     Class    `yaml:"class"`
	Ambiguous bool     `yaml:"ambiguous"`

	// Status is the field or method of an error type that holds the HTTP status.
	Status string `yaml:"status"`
}
