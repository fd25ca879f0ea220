package sqltext

import (
	"slices"
	"strings"
	"testing"
)

var statements = []struct{ text, verb string }{
	{"INSERT INTO visits (page) VALUES ($1)", "INSERT"},
	{"  insert into \"visits\"(page)\nvalues (?) returning id", "INSERT"},
	{"/* on conflict */ INSERT INTO notes (body) VALUES ('on conflict do nothing')", "INSERT"},
	{"INSERT INTO visits (page) VALUES ($1) ON CONFLICT DO NOTHING", ""},
	{"INSERT INTO visits (page) VALUES (?) ON DUPLICATE KEY UPDATE page = VALUES(page)", ""},
	{"INSERT INTO visits (page) SELECT $1 WHERE NOT EXISTS (SELECT 1 FROM visits)", ""},
	{"INSERT OR IGNORE INTO visits (page) VALUES (?)", ""},
	{"INSERT INTO visits (page) VALUES ($1) \x00", ""},
	{"INSERT INTO hits (page, n) VALUES ($1, 1) ON CONFLICT (page) DO UPDATE SET n = hits.n + 1", "UPDATE"},
	{"UPDATE accounts SET balance = balance - $1 WHERE id = $2", "UPDATE"},
	{"UPDATE \x00 SET `n` = COALESCE(`n`, 0) + 1", "UPDATE"},
	{"UPDATE accounts SET balance = $1 WHERE id = $2", ""},
	{"UPDATE accounts SET total = net + tax WHERE id = $1", ""},
	{"UPDATE docs SET body = $1, version = version + 1 WHERE id = $2 AND version = $3", ""},
	{"UPDATE jobs SET state = 'running', runs = runs + 1 WHERE state = 'queued'", ""},
	{"WITH t AS (SELECT n FROM rates) INSERT INTO fees (n) SELECT n FROM t", "INSERT"},
	{"WITH t AS (INSERT INTO fees (n) VALUES ($1) RETURNING n) SELECT n FROM t", "INSERT"},
	{"WITH t AS (SELECT n FROM rates) INSERT INTO fees (n) SELECT n FROM t ON CONFLICT DO NOTHING", ""},
	{"WITH t AS (SELECT n FROM rates) SELECT n FROM t", ""},
	{"DELETE FROM visits WHERE page = $1", ""},
	{"SELECT n + 1 FROM hits", ""},
}

func TestParse(t *testing.T) {
	for _, test := range statements {
		if got := Parse(test.text); got.Verb != test.verb || (got.Doubles == "") != (test.verb == "") {
			t.Errorf("Parse(%q) = %+v, want verb %q", test.text, got, test.verb)
		}
	}
	if got := Parse("INSERT INTO t (ID, `page`) VALUES (?, ?)").Columns; !slices.Equal(got, []string{"id", "page"}) {
		t.Errorf("columns are %q", got)
	}
}

func TestIsStatement(t *testing.T) {
	for text, want := range map[string]bool{
		"SELECT id FROM t": true, "\n update t set n = 1": true, "BEGIN": true,
		"-- name: Add :exec\nINSERT INTO t (n) VALUES ($1)": true, "/* hint */ SELECT n FROM t": true, "-- select n from t": false,
		"select a colour": false, "update failed": false, "begin the upload": false,
	} {
		if IsStatement(text) != want {
			t.Errorf("IsStatement(%q) = %t", text, !want)
		}
	}
}

// respell changes a character in a way that means nothing to SQL.
func respell(r rune) rune {
	switch {
	case r == ' ':
		return '\t'
	case 'a' <= r && r <= 'z':
		return r - 'a' + 'A'
	}
	return r
}

func FuzzParse(f *testing.F) {
	for _, test := range statements {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := Parse(text)
		if (got.Verb == "") != (got.Doubles == "") || got.Doubles != "" && (got.Reads || got.Begins) {
			t.Errorf("Parse(%q) = %+v, which contradicts itself", text, got)
		}
		if commented := Parse("-- insert into t (a) values (1)\n" + text); commented.Verb != got.Verb {
			t.Errorf("a comment before %q makes it %+v", text, commented)
		}
		if respelled := Parse(strings.Map(respell, text)); respelled.Verb != got.Verb || respelled.Reads != got.Reads || respelled.Begins != got.Begins {
			t.Errorf("Parse(%q) = %+v, but with capitals and tabs %+v", text, got, respelled)
		}
		if upsert := text + "\non conflict do nothing"; Parse(upsert).Verb == "INSERT" {
			t.Errorf("%q counts as a plain INSERT", upsert)
		}
	})
}
