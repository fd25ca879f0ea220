package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/retrylint/retrylint/internal/output/finding"
)

const sample = "retrylint baseline 1\nexample.com/m Pay blindretry aaaa bank.Charge\nexample.com/m Send sharedkey bbbb -\n"

var sampleFindings = []finding.Finding{
	{Package: "example.com/m", Func: "Send", Rule: "sharedkey", Digest: "bbbb"},
	{Package: "example.com/m", Func: "Pay", Rule: "blindretry", Digest: "aaaa", Operation: "bank.Charge"},
}

func TestWriteSorts(t *testing.T) {
	var out strings.Builder
	if err := Write(&out, sampleFindings); err != nil || out.String() != sample {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestReadTakesFilesAsTheyAreSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(sample, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain":            sample,
		"byte order mark":  "\uFEFF" + sample,
		"PowerShell":       utf16,
		"tabs":             strings.ReplaceAll(sample, " ", "\t"),
		"comments":         "# Ours.\n\n" + sample + "# The end.",
		"two concatenated": "retrylint baseline 1\n" + sample,
	} {
		file := filepath.Join(t.TempDir(), "baseline")
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		entries, err := Read(file)
		if left, stale := Apply(entries, sampleFindings); err != nil || len(left)+len(stale) > 0 {
			t.Errorf("%s: left %v, stale %v, error %v", name, left, stale, err)
		}
	}
}

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "f: the baseline is empty",
		"{}\n":                     `f:1: want "retrylint baseline 1"`,
		"retrylint baseline 2\n":   "f:1: this retrylint reads baselines of version 1",
		sample + "<<<<<<< HEAD\n":  "f:4: unresolved merge conflict",
		sample + "example.com/m\n": "f:4: want package, function",
	} {
		if _, err := parse("f", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnEntryExcusesOneFinding(t *testing.T) {
	entries, err := parse("f", sample)
	if err != nil {
		t.Fatal(err)
	}
	old := sampleFindings[1]
	edited, other := old, old
	edited.Digest, other.Digest, other.Operation = "cccc", "dddd", "bank.Refund"
	reworded, requalified, more := old, edited, old
	reworded.Operation, requalified.Operation, more.Operation = "post", "Bank.Charge", "bank.Charge,bank.Refund"
	for name, test := range map[string]struct {
		findings []finding.Finding
		left     string // their digests and operations
		stale    int
	}{
		"edited":             {[]finding.Finding{edited}, "", 1},
		"copied":             {[]finding.Finding{old, old}, "aaaa bank.Charge", 1},
		"a new one above it": {[]finding.Finding{edited, old}, "cccc bank.Charge", 1},
		"another operation":  {[]finding.Finding{other}, "dddd bank.Refund", 2},
		"named otherwise":    {[]finding.Finding{reworded}, "", 1},
		"another receiver":   {[]finding.Finding{requalified}, "", 1},
		"one more write":     {[]finding.Finding{more}, "aaaa bank.Charge,bank.Refund", 2},
	} {
		left, stale := Apply(entries, test.findings)
		var got string
		for _, f := range left {
			got += f.Digest + " " + f.Operation
		}
		if got != test.left || len(stale) != test.stale {
			t.Errorf("%s: left %q and %d stale, want %q and %d", name, got, len(stale), test.left, test.stale)
		}
	}
}

// FuzzParse checks that whatever is read can be written and read again to the same effect.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{sample, "", "retrylint baseline 1\r\n# x\n\n", sample + "<<<<<<< a\n", "retrylint baseline \xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := parse("f", text)
		if crlf, crlfErr := parse("f", strings.ReplaceAll(text, "\n", "\r\n")); !slices.Equal(entries, crlf) || (err == nil) != (crlfErr == nil) {
			t.Errorf("got %v, %v, but with CRLF %v, %v", entries, err, crlf, crlfErr)
		}
		if err != nil {
			return
		}
		var findings []finding.Finding
		for _, e := range entries {
			findings = append(findings, finding.Finding{Package: e.Package, Func: e.Func, Rule: e.Rule, Digest: e.Digest, Operation: e.Operation})
		}
		slices.Reverse(findings)
		var out strings.Builder
		if err := Write(&out, findings); err != nil {
			t.Fatal(err)
		}
		again, err := parse("f", out.String())
		if left, stale := Apply(again, findings); err != nil || len(left)+len(stale) > 0 {
			t.Errorf("left %v, stale %v, error %v", left, stale, err)
		}
	})
}
