package report

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/retrylint/retrylint/internal/output/finding"
)

// fingerprints gives each finding of a report a name of its own, which survives moved lines.
type fingerprints map[[sha256.Size]byte]int

func (twins fingerprints) next(f finding.Finding) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{f.Package, f.Func, f.Rule, f.Operation}, "\x00")))
	twins[sum]++
	return fmt.Sprintf("%x:%d", sum[:12], twins[sum])
}

// lineHashes returns the primaryLocationLineHash of each line of a file. It is the value that GitHub's
// upload-sarif works out, which warns of any other, and by which alerts that it has uploaded keep their identity:
// a polynomial hash of the 100 UTF-16 units from the start of the line on, without spaces and tabs.
func lineHashes(text string) (hashes []string) {
	const window, factor, endOfFile = 100, 37, 0xFFFF
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", " ", "", "\t", "").Replace(text)
	units := append(utf16.Encode([]rune(text)), endOfFile)
	twins := map[uint64]int{}
	for start := range units {
		if start > 0 && units[start-1] != '\n' {
			continue
		}
		var hash uint64
		for i := start; i < start+window; i++ {
			if hash *= factor; i < len(units) {
				hash += uint64(units[i])
			}
		}
		twins[hash]++
		hashes = append(hashes, fmt.Sprintf("%x:%d", hash, twins[hash]))
	}
	return hashes
}
