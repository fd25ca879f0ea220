package cli_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/driver/cli"
)

func run(args ...string) (output string, code int) {
	var out strings.Builder
	code = cli.Run(context.Background(), args, &out, &out)
	return out.String(), code
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestTheFirstPolicyIsSoundAndInTheManual(t *testing.T) {
	policy, _ := run("policy", "init")
	name := filepath.Join(t.TempDir(), "policy.json")
	write(t, name, policy)
	report, code := run("policy", "check", name)
	if code != 0 || strings.Contains(report, "warning") {
		t.Errorf("exit %d:\n%s", code, report)
	}
	manual, err := os.ReadFile("../../../docs/policy.md")
	if err != nil || !strings.Contains(string(manual), policy) || !strings.Contains(string(manual), report) {
		t.Errorf("docs/policy.md (%v) lacks\n%s\nor\n%s", err, policy, report)
	}
}

func TestPolicyCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	const sound = `{"network_timeout": {"retry": true, "max_attempts": 2, "backoff": "linear", "initial_delay_ms": 5, "dead_letter": "page"}}`
	write(t, ".retrylint.yml", "policy: elsewhere.json\ndeadLetters: {page: []}")
	write(t, "plain.yml", "")
	for _, test := range []struct {
		policy, args, want string
		code               int
	}{
		{sound, "check p.json", "network_timeout  5 ms, then page\n\np.json: warning: the built-in code rate_limit_exceeded is left out", 0},
		{"\uFEFF" + sound + "\r\n", "check p.json", "5 ms, then page", 0},
		{strings.Replace(sound, "timeout", "timout", 1), "check p.json", "is network_timout meant to be it?", 0},
		{"{\n" + `"unauthorized": {"retry": false}}`, "check p.json", "p.json:2: error: unauthorized has no dead letter", 1},
		{"{}", "check p.json", "p.json: error: nothing is retried", 1},
		{sound, "check p.json -config plain.yml", `retrylint: p.json:1: dead_letter "page" is neither`, 2},
		{sound + strings.Repeat(" ", 1<<20), "check p.json", "p.json: the file is larger than the limit of 1 MiB", 2},
		{sound, "check gone.json", "retrylint: gone.json: ", 2},
		{sound, "check", "usage:", 2},
		{sound, "init extra", "usage:", 2},
		{sound, "check -loud p.json", "-loud", 2},
		{sound, "-help", "Usage:", 0},
	} {
		write(t, "p.json", test.policy)
		if got, code := run(strings.Fields("policy " + test.args)...); code != test.code || !strings.Contains(got, test.want) {
			t.Errorf("%s on %.40s: exit %d, want %d and %q:\n%s", test.args, test.policy, code, test.code, test.want, got)
		}
	}
}
