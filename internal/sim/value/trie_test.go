package value

import (
	"maps"
	"math/rand/v2"
	"testing"
)

// A twin is a trie, and a map that is meant to hold the same.
type twin struct {
	trie *Trie[int]
	want map[ID]int
}

// trieKeys has small keys, hashes, and keys that differ only in their highest bits, which make the trie deep.
var trieKeys = func() (keys []ID) {
	for i := range ID(16) {
		keys = append(keys, i, i.With(i), i<<60|5)
	}
	return keys
}()

func (w twin) grown(r *rand.Rand) twin {
	out := twin{w.trie, map[ID]int{}}
	maps.Copy(out.want, w.want)
	for range r.IntN(20) {
		key, val := trieKeys[r.IntN(len(trieKeys))], 1+r.IntN(3)
		out.trie, out.want[key] = out.trie.Set(key, val), val
	}
	return out
}

func TestTrieAgreesWithMap(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 2))
		base := twin{}.grown(r)
		a, b := base.grown(r), base.grown(r)

		visits := map[ID]int{}
		a.trie.Diff(b.trie, func(key ID, x, y int) bool {
			if visits[key]++; x != a.want[key] || y != b.want[key] {
				t.Fatalf("seed %d: Diff gives %d and %d for %x", seed, x, y, key)
			}
			return true
		})
		merged := a.trie.Merge(b.trie, func(_ ID, x, y int) int { return 10*x + y })

		for _, key := range trieKeys {
			for _, w := range []twin{base, a, b} {
				if got := w.trie.Get(key); got != w.want[key] {
					t.Fatalf("seed %d: Get(%x) = %d, want %d", seed, key, got, w.want[key])
				}
			}
			want, wantVisits := a.want[key], 0
			if a.want[key] != b.want[key] {
				want, wantVisits = 10*a.want[key]+b.want[key], 1
			}
			if got := merged.Get(key); got != want || visits[key] != wantVisits {
				t.Fatalf("seed %d: %x is merged to %d and visited %d times, want %d and %d",
					seed, key, got, visits[key], want, wantVisits)
			}
		}
	}
}

func TestTrieDiffStops(t *testing.T) {
	visits := 0
	finished := (*Trie[int])(nil).Set(1, 1).Set(2, 2).Diff(nil, func(ID, int, int) bool { visits++; return false })
	if finished || visits != 1 {
		t.Errorf("finished: %v, after %d visits", finished, visits)
	}
}

func TestTrieMergeShares(t *testing.T) {
	var a *Trie[int]
	for _, key := range trieKeys {
		a = a.Set(key, 1)
	}
	if a.Merge(a.Set(trieKeys[7], 2), func(_ ID, x, _ int) int { return x }) != a {
		t.Error("a merge that changes nothing makes new nodes")
	}
}
