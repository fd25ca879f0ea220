package value

// An ID names an unknown value, an object, a condition or a place. Ids are
// hashes of how the thing came about, so that two paths agree on them.
type ID uint64

func (a ID) With(b ID) ID {
	x := (uint64(a)<<7 | uint64(a)>>57) ^ uint64(b)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return ID(x ^ x>>31)
}

func (a ID) Named(s string) ID {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return a.With(ID(h))
}
