// Package sqltext tells whether a SQL statement does its work twice when it is run twice.
package sqltext

import (
	"regexp"
	"strings"
)

// A Statement is what the text of a statement shows.
type Statement struct {
	Verb    string   // "INSERT" or "UPDATE", for one that doubles
	Doubles string   // completes "it can ...", or is empty if the statement is safe to repeat or not understood
	Reads   bool     // it is a plain SELECT
	Pings   bool     // it selects a constant, to see whether the database is up
	Begins  bool     // it starts a transaction
	Columns []string // those that an INSERT names
}

var (
	noise     = regexp.MustCompile(`(?s)'(?:[^']|'')*'|--[^\n]*|/\*.*?\*/`)
	insert    = regexp.MustCompile(`(?s)^\s*(?:with\s.*?[\s()])?insert\s+into\s+[^\s(]+\s*(?:\(([^)]*)\))?`)
	ping      = regexp.MustCompile(`^\s*select\s+1[\s;]*$`)
	with      = regexp.MustCompile(`^\s*with\s`)
	changes   = regexp.MustCompile(`\b(?:insert|update|delete|merge)\b|\x00`)
	begin     = regexp.MustCompile(`^\s*(?:begin|start\s+transaction)\b`)
	statement = regexp.MustCompile(`(?is)^(?:\s|--[^\n]*\n|/\*.*?\*/)*(?:with\s.*\sas\s*\(|select\s.*\sfrom\s|insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s|(?-i:BEGIN)\b)`)
	guarded   = regexp.MustCompile(`\bon\s+conflict\b|\bon\s+duplicate\s+key\b|\bnot\s+exists\b`)
	update    = regexp.MustCompile(`(?s)\b(?:update\s.*?\bset|key\s+update)\s(.*?)(?:\bwhere\b(.*))?$`)
	increment = regexp.MustCompile(`(\w+)\s*=\s*(?:coalesce\s*\(\s*)?(?:\w+\.)?(\w+)\s*(?:,[^)]*\)\s*)?(?:\+|-|\|\|)`)
	equality  = regexp.MustCompile(`(\w+)\s*=`)
	unquote   = strings.NewReplacer(`"`, "", "`", "", "[", "", "]", "")
)

// IsStatement reports whether a text begins as a SQL statement does, after any comments.
func IsStatement(text string) bool { return statement.MatchString(text) }

// Parse reads a statement, in which a NUL stands for any part that is not known.
func Parse(text string) Statement {
	text = unquote.Replace(strings.ToLower(noise.ReplaceAllString(text, " ")))
	if strings.HasPrefix(strings.TrimSpace(text), "select") {
		return Statement{Reads: true, Pings: ping.MatchString(text)}
	}
	if with.MatchString(text) && !changes.MatchString(text) {
		return Statement{Reads: true}
	}
	if begin.MatchString(text) {
		return Statement{Begins: true}
	}
	if increments(text) {
		return Statement{Verb: "UPDATE", Doubles: "count twice"}
	}
	match := insert.FindStringSubmatch(text)
	// An unknown ending may be the clause that makes it an upsert.
	if match == nil || guarded.MatchString(text) || strings.HasSuffix(strings.TrimSpace(text), "\x00") {
		return Statement{}
	}
	columns := strings.FieldsFunc(match[1], func(r rune) bool { return r == ',' || r <= ' ' })
	return Statement{Verb: "INSERT", Doubles: "insert the row twice", Columns: columns}
}

// increments reports whether a statement sets a column from its old value, with nothing that stops a second time.
func increments(text string) bool {
	match := update.FindStringSubmatch(text)
	if match == nil {
		return false
	}
	assignments, condition := match[1], match[2]
	assigned := map[string]bool{}
	for _, column := range equality.FindAllStringSubmatch(assignments, -1) {
		assigned[column[1]] = true
	}
	// A condition on a column that the statement changes, such as a version or a state, fails the second time.
	for _, column := range equality.FindAllStringSubmatch(condition, -1) {
		if assigned[column[1]] {
			return false
		}
	}
	for _, assignment := range increment.FindAllStringSubmatch(assignments, -1) {
		if assignment[1] == assignment[2] {
			return true
		}
	}
	return false
}
