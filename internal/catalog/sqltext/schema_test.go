package sqltext

import (
	"fmt"
	"testing"
)

func TestUniqueKeys(t *testing.T) {
	for text, want := range map[string]string{
		"CREATE TABLE seats (label VARCHAR(8) PRIMARY KEY, price INT)":                    "[[label]]",
		"create table %s (price numeric(8, 2), `code` text not null unique)":              "[[code]]",
		"CREATE TABLE seats (hall TEXT, label TEXT, CONSTRAINT one UNIQUE (hall, label))": "[[hall label]]",
		"CREATE UNIQUE INDEX by_label ON seats (hall, label)":                             "[[hall label]]",
		"CREATE TABLE notes (body TEXT DEFAULT 'unique')":                                 "[]",
		"INSERT INTO seats (label) VALUES ('primary key')":                                "[]",
	} {
		if got := fmt.Sprint(UniqueKeys(text)); got != want {
			t.Errorf("%s has the keys %s, want %s", text, got, want)
		}
	}
}
