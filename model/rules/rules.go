// Package rules finds the entities that have a form: amounts, dates, phone
// numbers, accounts and identifiers, by their shape, their check digits and
// the words before them, in one pass over English or Chinese text.
package rules

import (
	"math/bits"
	"slices"
	"sync"
)

// A Match is a candidate entity. Start and End are byte offsets.
type Match struct {
	Type       string
	Start, End int
	Score      float32
}

// The scores of the patterns. They order the readings of one span, and are not probabilities.
const (
	// Weak matches have a shape that other things share: a year, a bare number.
	weak float32 = 0.5
	// Likely matches can still be part of a name or an address.
	likely float32 = 0.7
	// Sure is the least score of a match that overrules the network.
	Sure float32 = 0.85
	// Distinct matches have a shape that nothing else has.
	distinct float32 = 0.9
	// Named matches follow words that say what they are.
	named float32 = 0.95
	// Proven matches have a syntax or check digits that chance does not give.
	proven float32 = 1
)

// A rule gives its type and score to the matches of a pattern.
type rule struct {
	typ   string
	score float32
	pattern
}

// A grammar is all built-in rules, indexed by the token that they start with.
type grammar struct {
	rules   []rule
	byToken [keyCount]uint64 // a bit for each rule
}

var builtin = sync.OnceValue(func() *grammar {
	g := &grammar{rules: slices.Concat(webRules())}
	for n, r := range g.rules {
		for _, k := range r.first {
			g.byToken[k] |= 1 << n
		}
	}
	return g
})

// A scanner is the state of one pass over one text.
type scanner struct {
	folded
	found []Match
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// Find appends the matches in text to dst. They may overlap. The label is the
// name of the field that holds the text, if any, and counts as words before it.
func Find(dst []Match, text, label string) []Match {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset(text)
	s.found = s.found[:0]
	s.scan(builtin())
	for _, m := range s.found {
		m.Start, m.End = s.original(m.Start), s.original(m.End)
		dst = append(dst, m)
	}
	return dst
}

func (s *scanner) scan(g *grammar) {
	for i := 0; i < len(s.text); {
		if white.has(s.text[i]) {
			i++
			continue
		}
		if s.text[i] == '@' {
			s.findEmail(i)
		}
		k, next := token(s.text, i)
		for candidates := g.byToken[k]; candidates != 0; candidates &= candidates - 1 {
			r := &g.rules[bits.TrailingZeros64(candidates)]
			if end := r.match(s, i); end > i {
				s.found = append(s.found, Match{r.typ, i, end, r.score})
			}
		}
		i = next
	}
}
