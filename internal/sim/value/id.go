package value

// An ID names an unknown value, an object, a condition or a place. It is a hash of how the thing came about, so that
// two paths agree on it.
type ID uint64

// The IDs that others are derived from. IDs order the trie and the operands of a comparison, so a change of these
// numbers can change which of two equally good paths a finding shows.
const (
	nilID            ID = 1
	trueID           ID = 2
	falseID          ID = 3
	numberID         ID = 4
	floatID          ID = 5
	textID           ID = 6
	zeroRecordID     ID = 7
	zeroOpaqueID     ID = 8 // the zero value of a type of which nothing is known
	absentID         ID = 9
	sentinelID       ID = 11
	unknownSettingID ID = 15
)

// untouchedPart derives the ID of what shared memory held before a path wrote to it.
const untouchedPart ID = 9

// With returns the ID of something that is made from a and b, in that order.
func (a ID) With(b ID) ID {
	// The multipliers are those of SplitMix64. The rotation makes the order of a and b count.
	x := (uint64(a)<<7 | uint64(a)>>57) ^ uint64(b)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return ID(x ^ x>>31)
}

// Named returns the ID of the part of a that has the name s.
func (a ID) Named(s string) ID {
	const offset, prime = 14695981039346656037, 1099511628211 // of FNV-1a
	h := uint64(offset)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * prime
	}
	return a.With(ID(h))
}
