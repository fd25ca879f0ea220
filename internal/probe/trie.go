package probe

// An id names an unknown value, an object, a condition or a place. Ids are
// hashes of how the thing came about, so that two paths agree on them.
type id uint64

func (a id) with(b id) id {
	x := (uint64(a)<<7 | uint64(a)>>57) ^ uint64(b)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return id(x ^ x>>31)
}

func (a id) named(s string) id {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return a.with(id(h))
}

// A trie is a persistent map. Forking a path shares it, and merging two paths
// costs only what differs between them. The nil trie is empty.
type trie[V comparable] struct {
	key      id
	val      V
	children *[fanout]*trie[V] // nil in a leaf
}

const (
	fanoutBits = 3
	fanout     = 1 << fanoutBits
)

func (t *trie[V]) get(key id) (val V) {
	for rest := key; t != nil; rest >>= fanoutBits {
		if t.children == nil {
			if t.key == key {
				return t.val
			}
			break
		}
		t = t.children[rest%fanout]
	}
	return val
}

func (t *trie[V]) set(key id, val V) *trie[V] { return t.insert(key, val, 0) }

func (t *trie[V]) insert(key id, val V, shift int) *trie[V] {
	if t == nil || t.children == nil && t.key == key {
		return &trie[V]{key: key, val: val}
	}
	children := t.spread(shift)
	slot := key >> shift % fanout
	children[slot] = children[slot].insert(key, val, shift+fanoutBits)
	return branchOf(children)
}

// branchOf makes a node and its children in one allocation.
func branchOf[V comparable](children [fanout]*trie[V]) *trie[V] {
	both := &struct {
		node     trie[V]
		children [fanout]*trie[V]
	}{children: children}
	both.node.children = &both.children
	return &both.node
}

func (t *trie[V]) spread(shift int) (children [fanout]*trie[V]) {
	switch {
	case t == nil:
	case t.children != nil:
		children = *t.children
	default:
		children[t.key>>shift%fanout] = t
	}
	return children
}

// diff visits the keys whose values differ, until visit returns false. A missing value is zero.
func (t *trie[V]) diff(other *trie[V], visit func(key id, a, b V) bool) bool {
	return t.diffAt(other, 0, visit)
}

func (t *trie[V]) diffAt(other *trie[V], shift int, visit func(id, V, V) bool) bool {
	var zero V
	switch {
	case t == other:
		return true
	case other == nil && t.children == nil:
		return visit(t.key, t.val, zero)
	case t == nil && other.children == nil:
		return visit(other.key, zero, other.val)
	case t != nil && other != nil && t.children == nil && other.children == nil && t.key == other.key:
		return t.val == other.val || visit(t.key, t.val, other.val)
	}
	left, right := t.spread(shift), other.spread(shift)
	for i := range fanout {
		if !left[i].diffAt(right[i], shift+fanoutBits, visit) {
			return false
		}
	}
	return true
}

// merge returns t with the keys that diff visits set to what combine returns. It shares the parts that stay as they are.
func (t *trie[V]) merge(other *trie[V], combine func(key id, a, b V) V) *trie[V] {
	return t.mergeAt(other, 0, combine)
}

func (t *trie[V]) mergeAt(other *trie[V], shift int, combine func(id, V, V) V) *trie[V] {
	var zero V
	switch {
	case t == other:
		return t
	case other == nil && t.children == nil:
		return leafOf(t.key, combine(t.key, t.val, zero), t, nil)
	case t == nil && other.children == nil:
		return leafOf(other.key, combine(other.key, zero, other.val), other, nil)
	case t != nil && other != nil && t.children == nil && other.children == nil && t.key == other.key:
		if t.val == other.val {
			return t
		}
		return leafOf(t.key, combine(t.key, t.val, other.val), t, other)
	}
	left, right := t.spread(shift), other.spread(shift)
	merged := left
	for i := range fanout {
		if left[i] != right[i] {
			merged[i] = left[i].mergeAt(right[i], shift+fanoutBits, combine)
		}
	}
	switch merged {
	case left:
		return t
	case right:
		return other
	}
	return branchOf(merged)
}

// leafOf returns a leaf, which is one of the two at hand if that has the value.
func leafOf[V comparable](key id, val V, first, second *trie[V]) *trie[V] {
	switch {
	case first.val == val:
		return first
	case second != nil && second.val == val:
		return second
	}
	return &trie[V]{key: key, val: val}
}
