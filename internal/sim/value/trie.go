package value

// A Trie is a persistent map. Forking a path shares it, and merging two paths
// costs only what differs between them. The nil trie is empty.
type Trie[V comparable] struct {
	key      ID
	val      V
	children *[fanout]*Trie[V] // nil in a leaf
}

const (
	fanoutBits = 3
	fanout     = 1 << fanoutBits
)

func (t *Trie[V]) isLeaf() bool { return t != nil && t.children == nil }

// Get returns the value of a key, or zero.
func (t *Trie[V]) Get(key ID) (val V) {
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

// Set returns a trie like t in which the key has the value.
func (t *Trie[V]) Set(key ID, val V) *Trie[V] { return t.insert(key, val, 0) }

func (t *Trie[V]) insert(key ID, val V, shift int) *Trie[V] {
	if t == nil || t.children == nil && t.key == key {
		return &Trie[V]{key: key, val: val}
	}
	children := t.spread(shift)
	slot := key >> shift % fanout
	children[slot] = children[slot].insert(key, val, shift+fanoutBits)
	return branchOf(children)
}

// branchOf makes a node and its children in one allocation.
func branchOf[V comparable](children [fanout]*Trie[V]) *Trie[V] {
	both := &struct {
		node     Trie[V]
		children [fanout]*Trie[V]
	}{children: children}
	both.node.children = &both.children
	return &both.node
}

// spread returns a node's children. A leaf counts as a branch that holds only itself.
func (t *Trie[V]) spread(shift int) (children [fanout]*Trie[V]) {
	switch {
	case t == nil:
	case t.children != nil:
		children = *t.children
	default:
		children[t.key>>shift%fanout] = t
	}
	return children
}

// Diff visits the keys whose values differ, until visit returns false. A missing value is zero.
func (t *Trie[V]) Diff(other *Trie[V], visit func(key ID, a, b V) bool) bool {
	return t.diffAt(other, 0, visit)
}

func (t *Trie[V]) diffAt(other *Trie[V], shift int, visit func(ID, V, V) bool) bool {
	var zero V
	switch {
	case t == other:
		return true
	case other == nil && t.children == nil:
		return visit(t.key, t.val, zero)
	case t == nil && other.children == nil:
		return visit(other.key, zero, other.val)
	case t.isLeaf() && other.isLeaf() && t.key == other.key:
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

// Merge returns t with the keys that [Trie.Diff] visits set to what combine returns. It shares the parts that stay
// as they are.
func (t *Trie[V]) Merge(other *Trie[V], combine func(key ID, a, b V) V) *Trie[V] {
	return t.mergeAt(other, 0, combine)
}

func (t *Trie[V]) mergeAt(other *Trie[V], shift int, combine func(ID, V, V) V) *Trie[V] {
	var zero V
	switch {
	case t == other:
		return t
	case other == nil && t.children == nil:
		return leafOf(t.key, combine(t.key, t.val, zero), t, nil)
	case t == nil && other.children == nil:
		return leafOf(other.key, combine(other.key, zero, other.val), other, nil)
	case t.isLeaf() && other.isLeaf() && t.key == other.key:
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
func leafOf[V comparable](key ID, val V, first, second *Trie[V]) *Trie[V] {
	switch {
	case first.val == val:
		return first
	case second != nil && second.val == val:
		return second
	}
	return &Trie[V]{key: key, val: val}
}
