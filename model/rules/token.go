package rules

import "unicode/utf8"

// A key is a hash of a token: a run of letters, a run of digits, or one other character.
// The key of a run of digits is its length, up to longNumber.
type key uint16

const (
	anyCode    key = 0 // see [scanner.isCode]
	longNumber     = 24
	keyCount       = 1 << 14
)

// token returns the key and the end of the token at i.
func token(text []byte, i int) (key, int) {
	var hash uint32
	switch b, start := text[i], i; {
	case digit.has(b):
		for i < len(text) && digit.has(text[i]) {
			i++
		}
		return key(min(i-start, longNumber)), i
	case letter.has(b):
		for ; i < len(text) && letter.has(text[i]); i++ {
			hash = hash*31 + uint32(text[i]|0x20)
		}
	default:
		r, size := utf8.DecodeRune(text[i:])
		hash, i = uint32(r)<<8, i+size
	}
	return max(key(hash*0x9e3779b1>>18), longNumber+1), i
}

func keyOf(phrase string) key {
	k, _ := token([]byte(phrase), 0)
	return k
}

// numberKeys returns the keys of the runs of from least to most digits.
func numberKeys(least, most int) []key {
	var keys []key
	for n := min(max(least, 1), longNumber); n <= min(most, longNumber); n++ {
		keys = append(keys, key(n))
	}
	return keys
}

// isCode reports whether a token is letters that could start an identifier:
// they have a capital past the first, or are joined to what follows.
func (s *scanner) isCode(start, end int) bool {
	if !letter.has(s.text[start]) {
		return false
	}
	switch next := s.at(end); next {
	case '-', '_', '.', ':':
		if alnum.has(s.at(end+1)) || s.at(end+1) == ':' {
			return true
		}
	}
	return digit.has(s.at(end)) || upper.has(s.text[end-1]) || upper.count(s.text[start+1:min(end, start+4)]) > 0
}

// A byteSet has a bit for each byte.
type byteSet [4]uint64

var allBytes = byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (s *byteSet) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s *byteSet) remove(b byte) { s[b>>6] &^= 1 << (b & 63) }

func (s byteSet) and(t byteSet) byteSet {
	return byteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

// outside returns the bytes that are neither in the class nor in extra.
func outside(c class, extra string) byteSet {
	set := allBytes
	for b := range byte(utf8.RuneSelf) {
		if c.has(b) {
			set.remove(b)
		}
	}
	for _, b := range []byte(extra) {
		set.remove(b)
	}
	return set
}
