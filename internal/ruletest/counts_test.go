package ruletest

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

// A loop is run pass by pass at first and in the abstract later, and no count may fall between the two.
// One that is too large to run is worked out.
func TestCountsAreExact(t *testing.T) {
	t.Parallel()
	const body = "if err = send(); err == nil {\nreturn nil\n}\ntime.Sleep(time.Second)\n"
	loops := []string{
		"for i := 0; i < %d; i++ {\n" + body + "}",
		"for i := 1; i <= %d; i++ {\n" + body + "}",
		"for i := %d; i > 0; i-- {\n" + body + "}",
		"for range %d {\n" + body + "}",
		"for i := 0; i != %d; {\n" + body + "i++\n}",
		"for i := 1; ; i++ {\n" + body + "if i >= %d {\nbreak\n}\n}",
		"for i := 0; ; i++ {\nif i == %d {\nbreak\n}\n" + body + "}",
	}
	dir, want := emptyModule(t), map[string]string{}
	for _, count := range []int{2, 3, 4, 5, 6, 7, 8, 129, 100_000} {
		for i, loop := range loops {
			name := fmt.Sprintf("Count%dLoop%d", count, i)
			want[name] = strconv.Itoa(count)
			write(t, filepath.Join(dir, name+".go"),
				fmt.Sprintf("package counts\nimport \"time\"\nfunc %s(send func() error) (err error) {\n"+loop+"\nreturn err\n}\n", name, count))
		}
	}
	got := map[string]string{}
	for _, match := range regexp.MustCompile(`(?s) in (Count\w+) .*?attempts +([^\n]+)`).FindAllStringSubmatch(retrylint(t, dir, "sites", "./..."), -1) {
		got[match[1]] = match[2]
	}
	for name, count := range want {
		if got[name] != count {
			t.Errorf("%s makes %q attempts, want %s", name, got[name], count)
		}
	}
}
