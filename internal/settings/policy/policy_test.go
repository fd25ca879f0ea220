package policy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/retrylint/retrylint/internal/catalog"
	"github.com/retrylint/retrylint/internal/settings/document"
	"github.com/retrylint/retrylint/internal/settings/symbol"
	"github.com/retrylint/retrylint/internal/site"
)

const (
	schemaFile = "../../../schema/policy.schema.json"
	timeout    = `"network_timeout": {"retry": true, "max_attempts": 4, "backoff": "exponential", "initial_delay_ms": 500, "dead_letter": "queue_for_manual_review"}`
	ownCodes   = `{"$schema": "x", "retry_budget": 5, ` + timeout + `,
		"unauthorized": {"retry": false, "dead_letter": "alert_oncall"},
		"business_validation_failed": {"retry": false, "dead_letter": "page"},
		"quota": {"retry": true, "max_attempts": 3, "backoff": "linear", "initial_delay_ms": 2e3, "max_delay_ms": 60000, "dead_letter": "page",
			"match": {"statuses": [403, 408], "grpc_codes": ["OUT_OF_RANGE"], "errors": ["example.com/pay.ErrSlow"]}}}`
)

var terms = Terms{Catalog: catalog.New(catalog.File{}), DeadLetters: map[string][]symbol.Symbol{"page": nil}}

func parse(t *testing.T, text string) *Policy {
	t.Helper()
	p, err := Parse("p.json", []byte(text), terms)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func waysToSayNothing() []string {
	texts := []string{`{"x": {"retry": false}}`}
	for _, none := range []string{`0`, `1`, `"none"`, `null`} {
		texts = append(texts, fmt.Sprintf(`{"x": {"retry": false, "max_attempts": %[1]s, "backoff": %[1]s, "initial_delay_ms": %[1]s, "max_delay_ms": %[1]s, "dead_letter": %[1]s}}`, none))
	}
	return texts
}

func TestAllWaysToSayNothingMeanTheSame(t *testing.T) {
	want := parse(t, waysToSayNothing()[0])
	for _, text := range waysToSayNothing() {
		if p := parse(t, text); p.Entries[0].String() != "x: {retry: false}" || !reflect.DeepEqual(p.Review(), want.Review()) {
			t.Errorf("%s is read as %s, with %v", text, p.Entries[0], p.Review())
		}
	}
}

var mistakes = []struct {
	text, want string
	schema     bool // the schema can see it too
}{
	{"", `1: bad JSON: the file is empty`, false},
	{"{\n\"a\": {\"retry\": false},\n}", `2: bad JSON: a comma after the last item`, false},
	{"{\n// why\n}", `2: bad JSON: comments are not allowed`, false},
	{"{\n\"a\": {\"retry\": False}}", `2: bad JSON: invalid character 'F'`, false},
	{"{}\n{}", `2: bad JSON: invalid character '{' after top-level value`, false},
	{"{\n\"a\": {", `2: bad JSON: unexpected end of JSON input`, false},
	{strings.Repeat("[", 1<<19), `1: bad JSON`, false},
	{"[]", `1: a policy must be keys with values, not a list`, true},
	{"null", `1: a policy must be keys with values, not null`, true},
	{"{\"a\": {\"retry\": false},\n\n\"a\": {\"retry\": true}}", `3: "a" is repeated; it is first on line 1`, false},
	{"{\"a\": {\"retry\": false,\n\"retry\": true}}", `2: "retry" is repeated`, false},
	{"{\"a\": {\n\"max_atempts\": 3}}", `2: unknown key "max_atempts" in a; did you mean "max_attempts"?`, true},
	{`{"a": {"initialDelay": 3}}`, `1: unknown key "initialDelay" in a; did you mean "initial_delay_ms"?`, true},
	{`{"retry_budjet": 3}`, `1: unknown key "retry_budjet"; did you mean "retry_budget"?`, true},
	{`{"retry_budget": -1}`, `1: retry_budget must not be negative, and is -1`, true},
	{"{\"a\": {\"retry\": true,\n\"initial_delay_ms\":\n-5}}", `3: initial_delay_ms must not be negative, and is -5`, true},
	{`{"a": {"retry": true, "max_attempts": 2.5}}`, `1: max_attempts must be a whole number, not 2.5`, true},
	{`{"a": {"retry": true, "max_attempts": "4"}}`, `1: max_attempts must be a whole number, not "4"`, true},
	{`{"a": {"retry": true, "max_attempts": 1e30}}`, `1: max_attempts must be at most`, true},
	{`{"a": {"retry": "true"}}`, `1: retry must be true or false, not "true"`, true},
	{`{"a": {}}`, `1: a does not say whether it is retried`, true},
	{`{"a": true}`, `1: a must be keys with values, not true`, true},
	{`{"a\nb": {}}`, `1: "a\nb" is no error code`, true},
	{`{"a": {"retry": true, "backoff": "exponental"}}`, `1: unknown backoff "exponental"; did you mean "exponential"?`, true},
	{`{"a": {"retry": true, "dead_letter": "alert_on_call"}}`, `1: dead_letter "alert_on_call" is neither built in nor declared under deadLetters in the configuration; did you mean "alert_oncall"?`, false},
	{`{"a": {"retry": true, "initial_delay_ms": 9, "max_delay_ms": 5}}`, `1: max_delay_ms is less than initial_delay_ms`, false},
	{`{"a": {"retry": true, "match": {"statuses": [200]}}}`, `1: 200 is not the HTTP status of a failure`, true},
	{`{"a": {"retry": true, "match": {"grpc_codes": ["Unavalable"]}}}`, `1: an item of grpc_codes must be the name of a gRPC code, not "Unavalable"; did you mean "Unavailable"?`, true},
	{"{\"a\": {\"retry\": true, \"match\": {\"statuses\": [409]}},\n\"b\": {\"retry\": false, \"match\": {\"statuses\": [409]}}}", `2: b matches status 409, and so does a`, false},
}

func TestMistakes(t *testing.T) {
	for _, m := range mistakes {
		if _, err := Parse("p.json", []byte(m.text), terms); err == nil || !strings.HasPrefix(err.Error(), "p.json:"+m.want) {
			t.Errorf("%.60q\ngot  %v\nwant %s", m.text, err, m.want)
		}
	}
}

func TestReview(t *testing.T) {
	const paced = `"retry": true, "max_attempts": 3, "backoff": "linear", "initial_delay_ms": 100, "dead_letter": "fail_visible"`
	for entry, want := range map[string]string{
		`"rate_limit_exceeded": {` + paced + `}`:                                           "",
		`"invalid_response_format": {` + paced + `}`:                                       "",
		`"mystery": {` + paced + `}`:                                                       "",
		`"unauthorized": {` + paced + `}`:                                                  "unsound: unauthorized is a permanent failure",
		`"business_validation_failed": {` + paced + `}`:                                    "unsound: business_validation_failed is a business failure",
		`"insufficient_funds": {` + paced + `}`:                                            "unsound: insufficient_funds is a business failure",
		`"e17": {` + paced + `, "match": {"statuses": [400, 404]}}`:                        "unsound: e17 is a permanent failure",
		`"invalid_response_format": {` + strings.Replace(paced, "3", "4", 1) + `}`:         "unsound: invalid_response_format is permanent, and gets 4 attempts",
		`"x": {` + strings.Replace(paced, "3", "0", 1) + `}`:                               "unsound: x is retried without a limit",
		`"x": {` + strings.Replace(paced, "100", "null", 1) + `}`:                          "unsound: x is retried without a pause",
		`"x": {"retry": false}`:                                                            "unsound: x has no dead letter",
		`"rate_limit_exceeded": {` + strings.Replace(paced, "linear", "constant", 1) + `}`: "warning: rate_limit_exceeded is retried after a flat pause",
		`"x": {` + strings.Replace(paced, "3", "1", 1) + `}`:                               "warning: x is never retried",
		`"retry_budget": 3, "x": {` + strings.Replace(paced, "3", "5", 1) + `}`:            "warning: x allows 4 retries, more than the retry_budget of 3",
		`"x": {"retry": false, "max_attempts": 3, "dead_letter": "page"}`:                  "warning: x is not retried, so its max_attempts",
		`"business_validation_failed": {"retry": false, "dead_letter": "alert_oncall"}`:    "warning: business_validation_failed is a business failure, which nobody on call",
		`"invalid_response_format": {"retry": false, "dead_letter": "notify_user"}`:        "warning: invalid_response_format is a permanent failure, which the user",
		`"retry_budget": 0`: "unsound: nothing is retried",
	} {
		var got []string
		for _, problem := range parse(t, "{"+timeout+", "+entry+"}").Review() {
			if !strings.Contains(problem.Message, "left out") {
				got = append(got, map[bool]string{true: "unsound: ", false: "warning: "}[problem.Unsound]+problem.Message)
			}
		}
		if len(got) != min(len(want), 1) || want != "" && !strings.HasPrefix(got[0], want) {
			t.Errorf("%s\ngot  %q\nwant %s", entry, got, want)
		}
	}
}

func TestSchedule(t *testing.T) {
	for fields, want := range map[string]string{
		`"max_attempts": 4, "backoff": "exponential", "initial_delay_ms": 500`: "500 ms, 1 s, 2 s, then manual review",
		`"max_attempts": 4, "backoff": "linear", "initial_delay_ms": 750`:      "750 ms, 1.5 s, 2.25 s, then manual review",
		`"max_attempts": 3, "initial_delay_ms": 100`:                           "100 ms, 100 ms, then manual review",
		`"max_attempts": 1`:                             "no retry, then manual review",
		`"backoff": "linear", "initial_delay_ms": 1000`: "1 s, 2 s, 3 s, and so on for ever",
		`"max_attempts": 2e9, "backoff": "exponential", "initial_delay_ms": 1000, "max_delay_ms": 5000`: "1 s, 2 s, 4 s, 5 s, 5 s, 5 s, 5 s, 5 s, 1999999991 more of up to 5 s, then manual review",
	} {
		if got := parse(t, `{"x": {"retry": true, "dead_letter": "queue_for_manual_review", `+fields+`}}`).Entries[0].Schedule(); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", fields, got, want)
		}
	}
}

func TestGoverning(t *testing.T) {
	p := parse(t, ownCodes)
	for _, test := range []struct {
		failure catalog.Failure
		grpc    bool
		want    string
	}{
		{catalog.StatusFailure(401), false, unauthorized},
		{catalog.StatusFailure(403), false, "quota"},
		{catalog.StatusFailure(403), true, unauthorized},
		{catalog.CodeFailure("OutOfRange"), true, "quota"},
		{catalog.Failure{Name: "pay.ErrSlow", Symbol: "example.com/pay.ErrSlow"}, false, "quota"},
		{catalog.Failure{Name: "ErrNetworkTimeout"}, false, NetworkTimeout},
		{catalog.Failure{Name: "ErrNoFunds", Class: catalog.Business}, false, businessFailure},
		{catalog.StatusFailure(503), false, ""},
		{catalog.StatusFailure(429), false, ""},
	} {
		got := ""
		if entry := p.Governing(test.failure, test.grpc); entry != nil {
			got = entry.Code
		}
		if got != test.want {
			t.Errorf("%s (gRPC: %t) falls under %q, want %q", test.failure.Name, test.grpc, got, test.want)
		}
	}
}

func TestPaceKeepsEveryEntry(t *testing.T) {
	want := site.Pace{Attempts: 3, Growth: catalog.Exponential, First: 2 * time.Second, Cap: time.Minute}
	if got := parse(t, ownCodes).Pace(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := parse(t, `{"unauthorized": {"retry": false}}`).Pace(); got != site.DefaultPace {
		t.Errorf("a policy that retries nothing gives %+v", got)
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for _, text := range append(waysToSayNothing(), ownCodes) {
		if err := validate(text); err != nil {
			t.Error(err)
		}
	}
	for _, m := range mistakes {
		if m.schema && validate(m.text) == nil {
			t.Errorf("the schema accepts %s", m.text)
		}
	}
}

func TestSchemaHasTheFieldsOfTheTypes(t *testing.T) {
	type object struct {
		Properties map[string]object
		Defs       map[string]object `json:"$defs"`
	}
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	var root object
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	entry := root.Defs["entry"]
	for kind, described := range map[reflect.Type]object{reflect.TypeFor[entryFields](): entry, reflect.TypeFor[Match](): entry.Properties["match"]} {
		keys, _ := document.Fields(kind)
		if slices.Sort(keys); !slices.Equal(keys, slices.Sorted(maps.Keys(described.Properties))) {
			t.Errorf("the schema does not have just the keys %v", keys)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(ownCodes)
	for _, m := range mistakes {
		f.Add(m.text[:min(len(m.text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse("p.json", []byte(text), terms)
		if err != nil {
			if failure, ok := err.(*document.Error); !ok || failure.Line < 1 || failure.Line > 1+strings.Count(text, "\n") || strings.Contains(failure.Cause, "\n") {
				t.Errorf("the error is not one line about one line: %v", err)
			}
			return
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(text), "", "\t"); err != nil {
			t.Fatalf("what is not JSON is accepted: %v", err)
		}
		again, err := Parse("p.json", indented.Bytes(), terms)
		if err != nil || again.Pace() != p.Pace() || !slices.Equal(again.Failures(), p.Failures()) || len(again.Review()) != len(p.Review()) {
			t.Errorf("indenting the policy changes it to %+v, %v", again, err)
		}
		pace := p.Pace()
		for _, e := range p.Entries {
			if e.Schedule() == "" || e.Delay(e.Attempts) < 0 {
				t.Errorf("%s has no schedule", e)
			}
			if e.Retries() && !e.incurable() && (pace.First < e.First || e.Attempts > 0 && pace.Attempts > e.Attempts) {
				t.Errorf("%+v breaks %s", pace, e)
			}
		}
	})
}
