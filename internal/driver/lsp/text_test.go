package lsp

import (
	"go/token"
	"math/rand/v2"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestPositions(t *testing.T) {
	const sample text = "aé😀x\r\ny\rz\n"
	for char, want := range map[string]protocol.Position{
		"a": {Line: 0, Character: 0}, "😀": {Line: 0, Character: 2}, "x": {Line: 0, Character: 4},
		"y": {Line: 1, Character: 0}, "z": {Line: 2, Character: 0},
	} {
		offset := strings.Index(string(sample), char)
		if got := sample.position(offset); got != want || sample.offset(want) != offset {
			t.Errorf("%s is at %v, want %v; and that is at byte %d, want %d", char, got, want, sample.offset(want), offset)
		}
	}
	if got := sample.offset(protocol.Position{Character: 99}); got != strings.Index(string(sample), "\r") {
		t.Errorf("a position past its line is at byte %d", got)
	}
	if got := sample.offset(protocol.Position{Line: 99}); got != len(sample) {
		t.Errorf("a position past the text is at byte %d", got)
	}
	if got := sample.goOffset(token.Position{Line: 2, Column: 3}); sample[got] != 'z' {
		t.Errorf("Go's 2:3 is at byte %d", got)
	}
}

// A line that no edit touches is found again, wherever the others have gone.
func TestShift(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		var before, after strings.Builder
		for i := range 12 {
			line := strings.Repeat(string(rune('a'+i)), 1+r.IntN(4)) + "\n"
			before.WriteString(line)
			after.WriteString([]string{line, line, "", "123\n" + line, strings.ToUpper(line)}[r.IntN(5)])
		}
		s := newShift(text(before.String()), text(after.String()))
		for offset, char := range s.from {
			got := s.carry(offset)
			if got > len(s.to) || char != '\n' && strings.ContainsRune(string(s.to), char) && s.to[got] != byte(char) {
				t.Fatalf("byte %d of %q is carried to byte %d of %q", offset, s.from, got, s.to)
			}
		}
	}
}

func TestACommentIsNotPutInsideAToken(t *testing.T) {
	for before, want := range map[text]bool{
		"x := 1\n": false, "x := `a\n": true, "x := `a`\n": false, "/* a\n": true, "// ` /*\n": false, "x := \"`\"\n": false,
	} {
		if insideToken(before+"f()", len(before)) != want {
			t.Errorf("after %q, want %t", before, want)
		}
	}
}
