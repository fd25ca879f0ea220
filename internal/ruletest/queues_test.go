package ruletest

import (
	"go/format"
	"path/filepath"
	"testing"
)

// TestQueues checks the findings and the fixes of handlers. Its proof runs two of them, before and after
// the fixes, under a real JetStream server and under Temporal's test environment, and a transaction on SQLite.
func TestQueues(t *testing.T) {
	if *only != "..." || testing.Short() {
		t.Skip("is not in testdata/src, and builds large frameworks")
	}
	t.Parallel()
	const module = project + "/testdata/queues"
	dir := copyOf(t, module)
	checkWants(t, dir)
	prove := func(stage, want string) {
		if got := goCommand(t, dir, "run", "./proof"); got != want {
			t.Errorf("%s the fixes, the proof prints\n%swant\n%s", stage, got, want)
		}
	}
	prove("before", "JetStream: charges 2 and 2, tries of the expired card 4\nTemporal: charges 2 and 2, tries of the expired card 4\n"+
		"SQLite: billed [ann bo ann bo]\n")

	original := sources(t, dir)
	retrylint(t, dir, "-fix", "-unsafe-fixes", "./...")
	for name, text := range sources(t, dir) {
		if text == original[name] {
			text = ""
		} else if formatted, err := format.Source([]byte(text)); err != nil || string(formatted) != text {
			t.Errorf("%s is not gofmt-clean after the fixes", name)
		}
		golden(t, filepath.Join(module, name+".golden"), text)
	}
	prove("after", "JetStream: charges 1 and 1, tries of the expired card 1\nTemporal: charges 1 and 1, tries of the expired card 1\n"+
		"SQLite: billed [ann bo]\n")
}
