package catalog_test

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/retrylint/retrylint/internal/catalog"
)

func parse(t *testing.T, text string) (file catalog.File) {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEmbeddedDataIsValid(t *testing.T) {
	c := catalog.New(catalog.File{})
	for _, lib := range c.Libraries() {
		if err := (catalog.File{Libraries: []*catalog.Library{lib}}).Validate(); err != nil {
			t.Errorf("%s: %v", lib.Name, err)
		}
	}
	if err := (catalog.File{Words: c.Words()}).Validate(); err != nil {
		t.Error(err)
	}
}

func TestValidateNamesTheMistake(t *testing.T) {
	for entry, want := range map[string]string{
		`reach: far`:                                            `.reach: "far" is not one of pure, local, remote`,
		`versions: {from: "1.2"}`:                               `.versions: "1.2" is not a version`,
		`versions: {from: v2.0.0, before: v1.0.0}`:              `.versions: no version is from v2.0.0 and before v1.0.0`,
		`calls: [{effect: read}]`:                               `.calls[0].names: at least one`,
		`calls: [{names: ["(*Client).Do"]}]`:                    `.calls[0].names: "(*Client).Do" is not of the form`,
		`calls: [{names: [pay.Client.Do]}]`:                     `.calls[0].names: "pay.Client.Do" is not of the form`,
		`calls: [{names: [F]}, {names: [G], effect: post}]`:     `.calls[1].effect: "post" is not one of read, probe`,
		`calls: [{names: [F], effect: sql}]`:                    `.calls[0].query: effect sql needs`,
		`calls: [{names: [F], method: post}]`:                   `.calls[0].method: "post" is not an HTTP method`,
		`calls: [{names: [F], url: -1}]`:                        `.calls[0]: arguments count from 1`,
		`calls: [{names: [F], key: {none: true, arg: 1}}]`:      `.calls[0].key: none excludes`,
		`errors: [{names: [E], matches: [slow]}]`:               `.errors[0].matches: "slow" is not one of timeout, reset`,
		`errors: [{names: [E], matches: ["200"]}]`:              `.errors[0].matches: "200" is not one of`,
		`errors: [{names: [E], class: fatal}]`:                  `.errors[0].class: "fatal" is not one of transient`,
		`errors: [{names: [E], class: absent, matches: [404]}]`: `.errors[0]: matches excludes class`,
		`retry: {defaults: {tries: 3}}`:                         `.retry.defaults: "tries" is not one of anyMethod, attempts`,
		`retry: {defaults: {attempts: many}}`:                   `.retry.defaults.attempts: "many" is not a count`,
		`retry: {defaults: {delay: 500}}`:                       `.retry.defaults.delay: "500" is not a duration`,
		`retry: {defaults: {growth: fast}}`:                     `.retry.defaults.growth: "fast" is not none, constant`,
		`retry: {options: [{names: [F], sets: {delay: $0}}]}`:   `.retry.options[0].sets.delay: "$0" is not`,
		`retry: {options: [{names: [F], sets: {retryIf: f}}]}`:  `.retry.options[0].sets.retryIf: "f" is not an argument`,
		`retry: {fields: [{names: [T.F], zero: always}]}`:       `.retry.fields[0].zero: "always" is not one of forever`,
		`retry: {runners: [{names: [F], op: 1}]}`:               `.retry.runners[0].protocol: "" is not one of error`,
		`retry: {runners: [{names: [F], protocol: error}]}`:     `.retry.runners[0].op: the number of the argument`,
		`retry: {markers: [{names: [F], mark: halt}]}`:          `.retry.markers[0].mark: "halt" is not one of stop`,
		`retry: {steppers: [{names: [T.M], role: wait}]}`:       `.retry.steppers[0].role: "wait" is not one of ongoing`,
		`retry: {on: [5xx]}`:                                    `.retry.on: "5xx" is not one of`,
	} {
		err := parse(t, "libraries: [{packages: [example.com/p], "+entry+"}]").Validate()
		if err == nil || !strings.HasPrefix(err.Error(), "libraries[0]"+want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s:\ngot  %v\nwant libraries[0]%s...", entry, err, want)
		}
	}
}

func TestValidateReportsEveryMistake(t *testing.T) {
	err := parse(t, `{libraries: [null, {name: x}, {packages: [./pay, "a/.../b", "a/[", a/, a/*/...]}], words: {payments: [Charge, "", top up*]}}`).Validate()
	want := []string{"libraries[0].packages", "libraries[1].packages", `"./pay"`, `"a/.../b"`, `"a/["`, `"a/"`, `words: "Charge"`, `words: ""`}
	if err == nil || strings.Count(err.Error(), "\n") != len(want)-1 {
		t.Fatalf("got %v, want %d lines", err, len(want))
	}
	for i, line := range strings.Split(err.Error(), "\n") {
		if !strings.Contains(line, want[i]) {
			t.Errorf("line %d is %q, want %s in it", i, line, want[i])
		}
	}
}
