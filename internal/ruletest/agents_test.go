package ruletest

import (
	"go/format"
	"path/filepath"
	"testing"
)

func TestAgentSDKs(t *testing.T) {
	if *only != "..." {
		t.Skip("is not in testdata/src")
	}
	t.Parallel()
	const module = project + "/testdata/agentsdks"
	dir := copyOf(t, module)
	checkWants(t, dir)

	// The command succeeds only if the result type-checks and has no finding left.
	_, err := run(dir, binary, "-fix", "-unsafe-fixes", "./...")
	check(t, err)
	for name, text := range sources(t, dir) {
		if formatted, err := format.Source([]byte(text)); err != nil || string(formatted) != text {
			t.Errorf("%s is not gofmt-clean after the fixes", name)
		}
		golden(t, filepath.Join(module, name+".golden"), text)
	}
}
