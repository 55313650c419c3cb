package rules

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A pattern is a parsing expression: it matches at one offset and never backtracks.
type pattern struct {
	// match returns the end of the match that starts at i, or none.
	match func(s *scanner, i int) int
	// first holds the keys of the tokens that a match can start with, so that
	// the scanner tries few patterns at any token, and none at most.
	first []key
	// optional says that a match can be empty.
	optional bool
}

const none = -1

// A key is a hash of a token: a run of letters, a run of digits, or one other character.
type key uint16

const (
	anyNumber key = iota // all runs of digits
	anyCode              // see [scanner.isCode]
	keyCount  = 1 << 14
)

// token returns the key and the end of the token at i.
func token(text []byte, i int) (key, int) {
	var hash uint32
	switch b := text[i]; {
	case digit.has(b):
		for i < len(text) && digit.has(text[i]) {
			i++
		}
		return anyNumber, i
	case letter.has(b):
		for ; i < len(text) && letter.has(text[i]); i++ {
			hash = hash*31 + uint32(text[i]|0x20)
		}
	default:
		r, size := utf8.DecodeRune(text[i:])
		hash, i = uint32(r)<<8, i+size
	}
	return max(key(hash*0x9e3779b1>>18), anyCode+1), i
}

func keyOf(phrase string) key {
	k, _ := token([]byte(phrase), 0)
	return k
}

// seq matches its parts one after the other.
func seq(parts ...pattern) pattern {
	p := pattern{optional: true, match: func(s *scanner, i int) int {
		for k := 0; k < len(parts) && i != none; k++ {
			i = parts[k].match(s, i)
		}
		return i
	}}
	for _, part := range parts {
		if p.optional {
			p.first, p.optional = append(p.first, part.first...), part.optional
		}
	}
	return p
}

// alt matches the longest of its choices.
func alt(choices ...pattern) pattern {
	p := pattern{match: func(s *scanner, i int) int {
		end := none
		for k := range choices {
			end = max(end, choices[k].match(s, i))
		}
		return end
	}}
	for _, choice := range choices {
		p.first, p.optional = append(p.first, choice.first...), p.optional || choice.optional
	}
	return p
}

// repeat matches the sequence of parts as often as it can, from least to most times.
func repeat(least, most int, parts ...pattern) pattern {
	p := seq(parts...)
	return pattern{first: p.first, optional: least == 0 || p.optional, match: func(s *scanner, i int) int {
		for n := range most {
			end := p.match(s, i)
			if end == none {
				if n < least {
					return none
				}
				break
			}
			i = end
		}
		return i
	}}
}

func opt(parts ...pattern) pattern { return repeat(0, 1, parts...) }

// assert matches nothing, at offsets where ok holds.
func assert(ok func(s *scanner, i int) bool) pattern {
	return pattern{optional: true, match: func(s *scanner, i int) int {
		if ok(s, i) {
			return i
		}
		return none
	}}
}

// before looks ahead for the sequence of parts.
func before(parts ...pattern) pattern {
	p := seq(parts...)
	return assert(func(s *scanner, i int) bool { return p.match(s, i) != none })
}

// not looks ahead for the absence of the sequence of parts.
func not(parts ...pattern) pattern {
	p := seq(parts...)
	return assert(func(s *scanner, i int) bool { return p.match(s, i) == none })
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

// char matches one of the ASCII characters in set.
func char(set string) pattern {
	var in [256]bool
	var first []key
	for _, b := range []byte(set) {
		in[b] = true
		if letter.has(b) {
			first = append(first, anyCode)
		} else {
			first = append(first, keyOf(string(b)))
		}
	}
	return pattern{first: first, match: func(s *scanner, i int) int {
		if in[s.at(i)] {
			return i + 1
		}
		return none
	}}
}

// run matches a whole run of the class and of the extra characters, if it has from least to most of them.
func run(c class, extra string, least, most int) pattern {
	var in [256]bool
	for b := range in {
		in[b] = c.has(byte(b)) || strings.IndexByte(extra, byte(b)) >= 0
	}
	return pattern{first: c.keys(), optional: least == 0, match: func(s *scanner, i int) int {
		end := i
		for end-i <= most && in[s.at(end)] {
			end++
		}
		if end-i < least || end-i > most {
			return none
		}
		return end
	}}
}

func (c class) keys() []key {
	var keys []key
	if c&digit != 0 {
		keys = append(keys, anyNumber)
	}
	if c&(letter|hexLetter) != 0 {
		keys = append(keys, anyCode)
	}
	return keys
}

func digits(least, most int) pattern { return run(digit, "", least, most) }

// between matches a run of at most width digits whose value is from low to high.
func between(low, high, width int) pattern {
	return digits(1, width).where(func(text []byte) bool {
		n := atoi(text)
		return n >= low && n <= high
	})
}

func atoi(text []byte) int {
	n := 0
	for _, b := range text {
		n = n*10 + int(b-'0')
	}
	return n
}

// shape matches one of several fixed layouts, separated by |, in which 9 is a
// digit, A a capital letter, X either, and any other character itself.
func shape(layouts string) pattern {
	placeholders := [256]class{'9': digit, 'A': upper, 'X': upper | digit}
	var choices []pattern
	for layout := range strings.SplitSeq(layouts, "|") {
		first := placeholders[layout[0]].keys()
		if first == nil {
			first = char(layout[:1]).first
		}
		choices = append(choices, pattern{first: slices.Clip(first), match: func(s *scanner, i int) int {
			for k := range len(layout) {
				b, c := s.at(i+k), placeholders[layout[k]]
				if !c.has(b) && (c != 0 || b != layout[k]) {
					return none
				}
			}
			return i + len(layout)
		}})
	}
	return alt(choices...)
}

// gap matches the blanks, if any, between two words of one value.
var gap = run(blank, "", 0, 3)

// space is a gap that is not empty, or one line break.
var space = alt(run(blank, "", 1, 3), seq(gap, opt(char("\r")), char("\n"), gap))

// edge holds where a value ends: no letter or digit follows, nor more of the same number.
var edge = assert(func(s *scanner, i int) bool {
	next := s.at(i)
	if alnum.has(s.at(i-1)) && (alnum.has(next) || next == '@' && alnum.has(s.at(i+1))) {
		return false
	}
	return next != '.' || !digit.has(s.at(i-1)) || !digit.has(s.at(i+1))
})

// apart holds where a value starts that is not the tail of a code or of a longer number.
var apart = assert(func(s *scanner, i int) bool {
	switch last := s.at(i - 1); last {
	case '.':
		return !digit.has(s.at(i - 2))
	case '-', '_':
		return !alnum.has(s.at(i - 2))
	default:
		return !alnum.has(last)
	}
})

// wordNext holds before a word, in either script.
var wordNext = assert(func(s *scanner, i int) bool { return letter.has(s.at(i)) || s.isHan(i) })

// capital holds before a capital letter.
var capital = assert(func(s *scanner, i int) bool { return upper.has(s.at(i)) })

// notAfter holds unless the word before, less blanks and a full stop, is one of a list.
func notAfter(list string) pattern {
	excluded := words(list)
	return assert(func(s *scanner, i int) bool {
		for s.at(i-1) == ' ' || s.at(i-1) == '.' && letter.has(s.at(i-2)) {
			i--
		}
		end := i
		for letter.has(s.at(i - 1)) {
			i--
		}
		if i == end && s.isHan(i-hanSize) {
			i -= hanSize
		}
		return i == end || excluded.match(s, i) != end
	})
}

// hanSize is the length of a common Chinese character in UTF-8.
const hanSize = 3

// hasDigits returns a test for at least n digits.
func hasDigits(n int) func([]byte) bool {
	return func(text []byte) bool { return digit.count(text) >= n }
}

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
