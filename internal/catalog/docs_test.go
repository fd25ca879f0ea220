package catalog_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/retrylint/retrylint/internal/catalog"
)

var update = flag.Bool("update", false, "write the tables of docs/libraries.md anew")

// TestLibrariesPageIsCurrent keeps what stands above the page's marker, and generates the rest.
func TestLibrariesPageIsCurrent(t *testing.T) {
	const (
		name   = "../../docs/libraries.md"
		marker = "<!-- What follows is generated: go test ./internal/catalog -run Page -update -->\n"
	)
	page, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	head, _, _ := strings.Cut(string(page), marker)
	want := head + marker + tables(catalog.New(catalog.File{}).Libraries())
	if *update {
		if err := os.WriteFile(name, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(page) != want {
		t.Error("docs/libraries.md is out of date: run this test with -update")
	}
}

type row []string

func tables(libraries []*catalog.Library) string {
	libraries = slices.SortedStableFunc(slices.Values(libraries), func(a, b *catalog.Library) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	var page strings.Builder
	for _, table := range []struct {
		title   string
		columns row
		rows    func(*catalog.Library) []row
	}{
		{"Retry libraries and retrying clients", row{"Entry points", "Limit when none is set", "Watch for"}, retryRows},
		{"SDKs that retry by themselves", row{"Default", "Failures retried", "Changed by"}, builtInRows},
		{"Writes", row{"Calls", "A repeat can", "Key"}, writeRows},
		{"Sources of fresh values", row{"Names"}, freshRows},
		{"Packages", row{"Import paths", "Reach"}, packageRows},
	} {
		fmt.Fprintf(&page, "\n## %s\n\n| Library | %s |\n|%s\n", table.title, strings.Join(table.columns, " | "), strings.Repeat(" --- |", len(table.columns)+1))
		for _, lib := range libraries {
			for _, cells := range table.rows(lib) {
				fmt.Fprintf(&page, "| %s | %s |\n", lib.Name, strings.Join(cells, " | "))
			}
		}
	}
	return page.String()
}

func code(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func limit(defaults catalog.Settings) string {
	attempts, retries, elapsed := defaults[catalog.Attempts], defaults[catalog.Retries], defaults[catalog.Elapsed]
	switch {
	case attempts == "1" || retries == "0":
		return "no retry"
	case retries == "1":
		return "1 retry"
	case retries != "":
		return retries + " retries"
	case attempts == "" || attempts == "?" || elapsed == "?":
		return "given by the caller"
	case attempts != string(catalog.Forever):
		return attempts + " attempts"
	}
	return cmp.Or(elapsed, "none")
}

func retryRows(lib *catalog.Library) []row {
	r := lib.Retry
	if r == nil || r.BuiltIn {
		return nil
	}
	var entries, traps []string
	options := slices.Concat(r.Options, r.Fields)
	for _, runner := range r.Runners {
		entries, options = append(entries, runner.Names...), append(options, runner.Option)
	}
	for _, stepper := range r.Steppers {
		if stepper.Role == catalog.Ongoing || stepper.Role == catalog.Next || stepper.Role == catalog.Delays {
			entries = append(entries, stepper.Names...)
		}
	}
	for _, option := range options {
		if option.Zero == catalog.Forever || option.Zero == catalog.Never {
			traps = append(traps, fmt.Sprintf("0 in %s means %s", code(option.Names...), option.Zero))
		}
	}
	if r.Defaults[catalog.ZeroCap] == string(catalog.NoPause) {
		traps = append(traps, "a cap of 0 leaves no pause")
	}
	if slices.ContainsFunc(options, func(o catalog.Option) bool { return o.Sets[catalog.CapEnds] == "true" }) {
		traps = append(traps, "reaching the cap ends the attempts")
	}
	if slices.Contains(r.NeedCount, catalog.RetryIf) {
		traps = append(traps, "with no count, the predicate is never asked")
	}
	for _, marker := range r.Markers {
		name := code(marker.Names[0])
		if marker.Mark == catalog.MarkAgain {
			traps = append(traps, "only "+name+" is retried")
		}
		if marker.Bare {
			traps = append(traps, "`%w` hides "+name)
		}
		if marker.Overridden {
			traps = append(traps, "a predicate overrides "+name)
		}
	}
	return []row{{code(entries...), limit(r.Defaults), strings.Join(traps, "; ")}}
}

func builtInRows(lib *catalog.Library) []row {
	r := lib.Retry
	if r == nil || !r.BuiltIn {
		return nil
	}
	var switches []string
	for _, option := range slices.Concat(r.Options, r.Fields) {
		switches = append(switches, option.Names...)
	}
	return []row{{limit(r.Defaults), strings.Join(r.On, ", "), code(switches...)}}
}

func writeRows(lib *catalog.Library) (rows []row) {
	for _, call := range lib.Calls {
		if call.Effect != catalog.Write {
			continue
		}
		harm, key := call.Harm, "none"
		if len(call.When) > 0 {
			harm += ", with " + code(call.When...)
		}
		if len(call.Unless) > 0 {
			harm += ", unless it has " + code(call.Unless...)
		}
		if slot := cmp.Or(call.Key.Field, call.Key.Option, call.Key.Setter); slot != "" {
			key = code(slot)
		}
		if call.Key.Stored {
			key += ", which the SDK stores in the request"
		}
		rows = append(rows, row{code(call.Names...), harm, key})
	}
	return rows
}

func freshRows(lib *catalog.Library) (rows []row) {
	for _, call := range lib.Calls {
		if call.Effect == catalog.Fresh {
			rows = append(rows, row{code(call.Names...)})
		}
	}
	return rows
}

func packageRows(lib *catalog.Library) []row {
	reaches := []catalog.Reach{lib.Reach}
	for _, call := range lib.Calls {
		reaches = append(reaches, call.Reach)
	}
	for _, reach := range []catalog.Reach{catalog.Remote, catalog.Local, catalog.Pure} {
		if slices.Contains(reaches, reach) {
			return []row{{code(lib.Packages...), string(reach)}}
		}
	}
	return []row{{code(lib.Packages...), ""}}
}
