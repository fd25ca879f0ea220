package sqltext

import (
	"regexp"
	"strings"
)

var (
	creates   = regexp.MustCompile(`(?i)^\s*create\s+(?:table|unique\s+index)\b`)
	columnKey = regexp.MustCompile(`[(,]\s*(\w+)\s+\w(?:[^,()]|\([^()]*\))*?\b(?:primary\s+key|unique)\b`)
	tableKey  = regexp.MustCompile(`\b(?:primary\s+key|unique)\b[^,()]*\(([\w\s,]*)\)`)
)

// UniqueKeys returns the sets of columns that a CREATE statement makes unique. For any other text it returns nil.
func UniqueKeys(text string) (keys [][]string) {
	if !creates.MatchString(text) {
		return nil
	}
	text = unquote.Replace(strings.ToLower(noise.ReplaceAllString(text, " ")))
	for _, match := range columnKey.FindAllStringSubmatch(text, -1) {
		if match[1] != "constraint" {
			keys = append(keys, match[1:])
		}
	}
	for _, match := range tableKey.FindAllStringSubmatch(text, -1) {
		if columns := strings.Fields(strings.ReplaceAll(match[1], ",", " ")); len(columns) > 0 {
			keys = append(keys, columns)
		}
	}
	return keys
}
