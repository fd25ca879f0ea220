package catalog

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/semver"
)

// Validate reports every mistake in the entries that can be found without the
// libraries themselves. Each is one line that begins with its place, such as
// "libraries[0].calls[2].effect".
func (f File) Validate() error {
	top := place{problems: new([]error)}
	for i, lib := range f.Libraries {
		lib.validate(top.item("libraries", i))
	}
	for _, list := range f.Words.lists() {
		for _, phrase := range *list {
			if !phraseSyntax().MatchString(phrase) {
				top.field("words").errorf("%q is not lower-case words with single spaces between them, and a * only first or last", phrase)
			}
		}
	}
	return errors.Join(*top.problems...)
}

var (
	phraseSyntax   = syntaxOf(`^(\* )?[\p{Ll}\p{Lo}\p{Nd}]+( [\p{Ll}\p{Lo}\p{Nd}]+)*\*?$`)
	nameSyntax     = syntaxOf(`^[\pL\p{Nd}_*]+(\.[\pL\p{Nd}_*]+)?$`)
	methodSyntax   = syntaxOf(`^[A-Z]*$`)
	argumentSyntax = syntaxOf(`^\$[1-9][0-9]?$`)
)

// syntaxOf compiles a pattern on first use: Unicode classes take milliseconds, and go vet starts a process for each package.
func syntaxOf(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A place is a part of a File, at which problems are noted.
type place struct {
	path     string
	problems *[]error
}

func (p place) field(name string) place {
	return place{strings.TrimPrefix(p.path+"."+name, "."), p.problems}
}

func (p place) item(list string, i int) place { return p.field(fmt.Sprintf("%s[%d]", list, i)) }

func (p place) errorf(format string, args ...any) {
	*p.problems = append(*p.problems, fmt.Errorf("%s: %s", p.path, fmt.Sprintf(format, args...)))
}

// oneOf checks a choice. An empty string among the allowed values makes it optional.
func oneOf[T ~string](at place, value T, allowed ...T) {
	if slices.Contains(allowed, value) {
		return
	}
	var names []string
	for _, name := range allowed {
		if name != "" {
			names = append(names, string(name))
		}
	}
	at.errorf("%q is not one of %s", value, strings.Join(names, ", "))
}

func (p place) names(patterns []string) {
	if len(patterns) == 0 {
		p.field("names").errorf("at least one is needed")
	}
	p.field("names").patterns(patterns)
}

func (p place) patterns(patterns []string) {
	for _, pattern := range patterns {
		if !nameSyntax().MatchString(pattern) {
			p.errorf("%q is not of the form Name or Type.Member, without package, pointer or parentheses", pattern)
		}
	}
}

func (p place) failures(names []string) {
	var standard []string
	for _, failure := range StandardFailures() {
		standard = append(standard, failure.Name)
	}
	for _, name := range names {
		if !isStatus(name) {
			oneOf(p, name, standard...)
		}
	}
}

func isStatus(text string) bool {
	status, err := strconv.Atoi(text)
	return err == nil && status >= 400 && status < 600
}

func (l *Library) validate(at place) {
	if l == nil || len(l.Packages) == 0 {
		at.field("packages").errorf("at least one is needed")
		return
	}
	for _, pattern := range l.Packages {
		root := strings.TrimSuffix(pattern, "/...")
		if _, err := path.Match(root, ""); err != nil || root != path.Clean(root) || strings.Contains(root, "...") || strings.HasPrefix(root, ".") {
			at.field("packages").errorf("%q is not an import path, with * for part of an element or a final /...", pattern)
		}
	}
	l.Versions.validate(at.field("versions"))
	oneOf(at.field("reach"), l.Reach, "", Pure, Local, Remote)
	oneOf(at.field("purpose"), l.Purpose, "", Logger, Prompt)
	for i, call := range l.Calls {
		call.validate(at.item("calls", i))
	}
	for i, e := range l.Errors {
		e.validate(at.item("errors", i))
	}
	if l.Retry != nil {
		l.Retry.validate(at.field("retry"))
	}
	if l.Queue != nil {
		l.Queue.validate(at.field("queue"))
	}
}

func (v Versions) validate(at place) {
	for _, version := range []string{v.From, v.Before} {
		if version != "" && !semver.IsValid(version) {
			at.errorf("%q is not a version such as v1.2.3", version)
			return
		}
	}
	if v.Before != "" && semver.Compare(v.From, v.Before) >= 0 {
		at.errorf("no version is from %s and before %s", v.From, v.Before)
	}
}

func (c Call) validate(at place) {
	at.names(c.Names)
	oneOf(at.field("reach"), c.Reach, "", Pure, Local, Remote)
	oneOf(at.field("effect"), c.Effect, "", Read, Probe, Idempotent, Write, Blunt, HTTP, SQL, Commit, Decode, Fresh)
	if min(c.Key.Arg, c.KeyFrom, c.Header, c.SetsBody, c.MethodArg, c.URL, c.Body, c.Request, c.Query) < 0 {
		at.errorf("arguments count from 1")
	}
	if !methodSyntax().MatchString(c.Method) {
		at.field("method").errorf("%q is not an HTTP method in capitals", c.Method)
	}
	if _, err := regexp.Compile(c.Says.Pattern); err != nil || (c.Says.Field == "") != (c.Says.Pattern == "") {
		at.field("says").errorf("a field and a regular expression are needed")
	}
	if c.Effect == SQL && c.Query == 0 {
		at.field("query").errorf("effect sql needs the number of the argument that holds the statement")
	}
	if c.Key.None && c.Key != (KeySlot{None: true}) {
		at.field("key").errorf("none excludes the other fields")
	}
}

func (e Error) validate(at place) {
	at.names(e.Names)
	at.field("matches").failures(e.Matches)
	oneOf(at.field("class"), e.Class, "", Transient, Permanent, Business, Contended, Absent)
	if len(e.Matches) > 0 && (e.Class != "" || e.Ambiguous) {
		at.errorf("matches excludes class and ambiguous")
	}
}

func (r *Retry) validate(at place) {
	r.Defaults.validate(at.field("defaults"))
	for i, option := range r.Options {
		option.validate(at.item("options", i))
	}
	for i, field := range r.Fields {
		field.validate(at.item("fields", i))
	}
	for i, runner := range r.Runners {
		runner.validate(at.item("runners", i))
	}
	for i, marker := range r.Markers {
		at.item("markers", i).names(marker.Names)
		oneOf(at.item("markers", i).field("mark"), marker.Mark, MarkStop, MarkAgain, MarkAfter, MarkBreak, MarkTyped)
	}
	for i, stepper := range r.Steppers {
		at.item("steppers", i).names(stepper.Names)
		oneOf(at.item("steppers", i).field("role"), stepper.Role, Ongoing, Sleeps, Next, Delays, Counted, Reason, Reset)
	}
	at.field("on").failures(r.On)
	at.field("policies").patterns(r.Policies)
	at.field("only").patterns(r.Only)
	at.field("strategies").patterns(r.Strategies)
	at.field("unanswered").patterns(r.Unanswered)
	for _, setting := range r.NeedCount {
		oneOf(at.field("needCount"), setting, RetryIf, StopIf, RetryOn, StopOn)
	}
}

func (o Option) validate(at place) {
	at.names(o.Names)
	o.Sets.validate(at.field("sets"))
	oneOf(at.field("zero"), o.Zero, "", Forever, Never, Once, Default)
	oneOf(at.field("negative"), o.Negative, "", Forever, Never, Once, Default)
}

func (r Runner) validate(at place) {
	r.Option.validate(at)
	oneOf(at.field("protocol"), r.Protocol, AnyError, OptIn, Condition, While, Request, Transaction)
	if r.Protocol != Request && r.Op < 1 {
		at.field("op").errorf("the number of the argument that is the operation is needed, counting from 1")
	}
}

// A literal is the syntax of a setting's value when it is written out.
type literal struct {
	described string
	valid     func(string) bool
}

func parses[T any](parse func(string) (T, error)) func(string) bool {
	return func(text string) bool {
		_, err := parse(text)
		return err == nil
	}
}

func among(values ...string) func(string) bool {
	return func(text string) bool { return slices.Contains(values, text) }
}

var literals = func() map[Setting]literal {
	isInt, isBool := parses(strconv.Atoi), among("true", "false")
	isNumber := parses(func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
	isFailure := func(text string) bool { return isStatus(strings.TrimSuffix(text, "+")) || slices.Contains(Codes, text) }
	var (
		count    = literal{"a count, forever, ", func(text string) bool { return isInt(text) || text == string(Forever) }}
		duration = literal{"a duration such as 500ms, ", parses(time.ParseDuration)}
		flag     = literal{"true, false, ", isBool}
		failure  = literal{"an HTTP status, all from one on as in 500+, a gRPC code, ", isFailure}
		growth   = literal{"none, constant, linear, exponential, ", among(string(NoPause), string(Constant), string(Linear), string(Exponential))}
		value    = literal{"", among()}
	)
	return map[Setting]literal{
		Attempts: count, Retries: count,
		Elapsed: duration, Delay: duration, MaxDelay: duration,
		RetryAfter: flag, SafeMethods: flag, AnyMethod: flag, LosesCause: flag,
		RetryOn: failure, StopOn: failure,
		Context: value, DelayFunc: value, RetryIf: value, StopIf: value, ServiceConfig: value, Interceptors: value, Hooks: value,
		Endless: flag, Shrinks: flag, CapEnds: flag, KeepsDefault: flag,
		Buffers: flag, Seeks: flag, Multipart: flag, SeeksParts: flag,
		Grows: growth, ZeroCap: growth, ZeroFactor: growth,
		Spreads: {"scaled, upToCap, ", among(string(Scaled), string(UpToCap))},
		Factor:  {"a number, ", isNumber},
		Jitter:  {"true, false, a number, ", func(text string) bool { return isBool(text) || isNumber(text) }},
		Stop:    {"a whole number, ", isInt},
	}
}()

func (s Settings) validate(at place) {
	for _, setting := range slices.Sorted(maps.Keys(s)) {
		text := s[setting]
		syntax, known := literals[setting]
		switch {
		case !known:
			oneOf(at, setting, slices.Sorted(maps.Keys(literals))...)
		case text != "?" && !argumentSyntax().MatchString(text) && !syntax.valid(text):
			at.field(string(setting)).errorf(`%q is not %san argument such as $1, or "?"`, text, syntax.described)
		}
	}
}
