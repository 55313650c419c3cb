package rules

import (
	"strconv"
	"strings"
)

// char matches one of the ASCII characters in set.
func char(set string) pattern {
	never := outside(0, set)
	var first []key
	for _, b := range []byte(set) {
		if alnum.has(b) {
			first = append(first, classes[b].keys()...)
		} else {
			first = append(first, keyOf(string(b)))
		}
	}
	return pattern{first: first, never: never, match: func(s *scanner, i int) int {
		if never.has(s.at(i)) {
			return none
		}
		return i + 1
	}}
}

// run matches a whole run of the class and of the extra characters, if it has from least to most of them.
func run(c class, extra string, least, most int) pattern {
	never, first := outside(c, extra), c.keys()
	if c == digit && extra == "" {
		first = numberKeys(least, most)
	}
	return pattern{first: first, never: never, optional: least == 0, match: func(s *scanner, i int) int {
		end := i
		for end-i <= most && !never.has(s.at(end)) {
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
		keys = numberKeys(1, longNumber)
	}
	if c&(letter|hexLetter) != 0 {
		keys = append(keys, anyCode)
	}
	return keys
}

func digits(least, most int) pattern { return run(digit, "", least, most) }

// between matches a run of at most width digits whose value is from low to high.
func between(low, high, width int) pattern {
	return digits(min(len(strconv.Itoa(low)), width), width).where(func(text []byte) bool {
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
	var choices []pattern
	for layout := range strings.SplitSeq(layouts, "|") {
		p := char(layout[:1])
		if c := placeholders[layout[0]]; c != 0 {
			p = run(c, "", 1, 1)
		}
		if n := len(layout) - len(strings.TrimLeft(layout, "9")); n > 0 {
			p.first = numberKeys(n, longNumber)
			if n < len(layout) && placeholders[layout[n]]&digit == 0 && !digit.has(layout[n]) {
				p.first = numberKeys(n, n)
			}
		}
		p.match = func(s *scanner, i int) int {
			for k := range len(layout) {
				b, c := s.at(i+k), placeholders[layout[k]]
				if !c.has(b) && (c != 0 || b != layout[k]) {
					return none
				}
			}
			return i + len(layout)
		}
		choices = append(choices, p)
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return alt(choices...)
}

var placeholders = [256]class{'9': digit, 'A': upper, 'X': upper | digit}
