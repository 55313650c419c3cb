package rules

import (
	"slices"
	"strings"
)

// A pattern is a parsing expression: it matches at one offset and never backtracks.
type pattern struct {
	// match returns the end of the match that starts at i, or none.
	match func(s *scanner, i int) int
	// first holds the keys of the tokens that a match can start with, so that
	// the scanner tries few patterns at any token, and none at most.
	first []key
	// never holds bytes that no match starts with, which spares most calls to match.
	never byteSet
	// optional says that a match can be empty.
	optional bool
}

const none = -1

// rejects returns the bytes at which p is sure to fail.
func (p pattern) rejects() byteSet {
	if p.optional {
		return byteSet{}
	}
	return p.never
}

// seq matches its parts one after the other.
func seq(parts ...pattern) pattern {
	if len(parts) == 1 {
		return parts[0]
	}
	parts = slices.Clone(parts)
	p := pattern{optional: true, never: allBytes}
	for k, part := range parts {
		if p.optional {
			p.first, p.never, p.optional = append(p.first, part.first...), p.never.and(part.never), part.optional
		}
		parts[k].never = part.rejects()
	}
	p.match = func(s *scanner, i int) int {
		for k := 0; k < len(parts) && i != none; k++ {
			if parts[k].never.has(s.at(i)) {
				return none
			}
			i = parts[k].match(s, i)
		}
		return i
	}
	return p
}

// alt matches the longest of its choices.
func alt(choices ...pattern) pattern {
	choices = slices.Clone(choices)
	p := pattern{never: allBytes}
	for k, choice := range choices {
		p.first, p.never, p.optional = append(p.first, choice.first...), p.never.and(choice.never), p.optional || choice.optional
		choices[k].never = choice.rejects()
	}
	p.match = func(s *scanner, i int) int {
		end, b := none, s.at(i)
		for k := range choices {
			if !choices[k].never.has(b) {
				end = max(end, choices[k].match(s, i))
			}
		}
		return end
	}
	return p
}

// repeat matches the sequence of parts as often as it can, from least to most times.
func repeat(least, most int, parts ...pattern) pattern {
	p := seq(parts...)
	rejects := p.rejects()
	return pattern{first: p.first, never: p.never, optional: least == 0 || p.optional, match: func(s *scanner, i int) int {
		n := 0
		for ; n < most && !rejects.has(s.at(i)); n++ {
			end := p.match(s, i)
			if end == none {
				break
			}
			i = end
		}
		if n < least {
			return none
		}
		return i
	}}
}

func opt(parts ...pattern) pattern { return repeat(0, 1, parts...) }

// when matches nothing, at offsets where ok holds.
func when(ok func(s *scanner, i int) bool) pattern {
	return pattern{optional: true, never: allBytes, match: func(s *scanner, i int) int {
		if ok(s, i) {
			return i
		}
		return none
	}}
}

// before looks ahead for the sequence of parts.
func before(parts ...pattern) pattern { return lookAhead(seq(parts...), true) }

// not looks ahead for the absence of the sequence of parts.
func not(parts ...pattern) pattern { return lookAhead(seq(parts...), false) }

func lookAhead(p pattern, want bool) pattern {
	rejects := p.rejects()
	return pattern{optional: true, never: allBytes, match: func(s *scanner, i int) int {
		if found := !rejects.has(s.at(i)) && p.match(s, i) != none; found != want {
			return none
		}
		return i
	}}
}

// where keeps the matches of p whose text is ok.
func (p pattern) where(ok func(text []byte) bool) pattern {
	match := p.match
	p.match = func(s *scanner, i int) int {
		if end := match(s, i); end != none && ok(s.text[i:end]) {
			return end
		}
		return none
	}
	return p
}

// remembered spares matching p again at the same offset, for the few patterns that many rules start with.
func (p pattern) remembered(slot memoSlot) pattern {
	match := p.match
	p.match = func(s *scanner, i int) int {
		m := &s.memo[slot]
		if m.after != i+1 {
			m.after, m.end = i+1, match(s, i)
		}
		return m.end
	}
	return p
}

type memoSlot int

const (
	figureMemo memoSlot = iota
	scaledMemo
	numericDateMemo
	clockMemo
	memoSlots
)

// trimmed drops the characters in cutset from the end of p's matches.
func (p pattern) trimmed(cutset string) pattern {
	match := p.match
	p.match = func(s *scanner, i int) int {
		end := match(s, i)
		for end > i && strings.IndexByte(cutset, s.text[end-1]) >= 0 {
			end--
		}
		return end
	}
	return p
}
