// Package rules finds the entities that have a form: amounts, dates, phone
// numbers, accounts and identifiers, by their shape, their check digits and
// the words before them, in one pass over English or Chinese text.
package rules

import (
	"math/bits"
	"slices"
	"sync"

	"sealbook/internal/entity"
)

// A Match is a candidate entity. Start and End are byte offsets.
type Match struct {
	Type       string
	Start, End int
	Score      float32
}

// Cue is the type of a match that is no entity, but the words that name a value, such as "IBAN". It may include the value.
const Cue = ""

// The scores of the patterns. They order the readings of one span, and are not probabilities.
const (
	// weak matches have a shape that other things share: a year, a bare number.
	weak float32 = 0.5
	// Likely matches can still be part of a name or an address.
	Likely float32 = 0.7
	// Sure is the least score of a match that overrules the network.
	Sure float32 = 0.85
	// distinct matches have a shape that little else has.
	distinct float32 = 0.9
	// named matches follow words that say what they are.
	named float32 = 0.95
	// proven matches have a syntax or check digits that chance does not give.
	proven float32 = 1
)

// A rule gives its type and score to the matches of a pattern.
type rule struct {
	typ   string
	score float32
	pattern
}

// A grammar is a set of rules and cues, indexed by the token that they start with.
type grammar struct {
	rules []rule
	cues  []cue
	// ending is the legal form of a company, from which its name is read backwards.
	ending  pattern
	byToken [keyCount]struct {
		rules, cues uint64 // a bit for each
		ending      bool
	}
}

var builtin = sync.OnceValue(newGrammar)

func newGrammar() *grammar {
	g := new(grammar)
	n, d := newNumerals(), newDates()
	for _, part := range []func(*grammar, *numerals, *dates){
		addAmounts, addDates, addPhones, addPayment, addIdentity, addCompanyNumbers,
		addShipping, addPlaces, addWeb, addCredentials, addCompanyNames,
	} {
		part(g, n, d)
	}
	return g
}

func (g *grammar) rule(typ string, score float32, parts ...pattern) {
	r := rule{typ, score, seq(parts...)}
	for _, k := range r.first {
		g.byToken[k].rules |= 1 << len(g.rules)
	}
	g.rules = append(g.rules, r)
}

// A scanner is the state of one pass over one text.
type scanner struct {
	folded
	found []Match
	memo  [memoSlots]struct{ after, end int }
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// Find appends the matches in text to dst. They may overlap. The label is the
// name of the field that holds the text, if any, and counts as words before it.
func Find(dst []Match, text, label string) []Match {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset(label, text)
	s.found = s.found[:0]
	clear(s.memo[:])
	s.scan(builtin())
	s.dropUnsupported()
	for _, m := range s.found {
		if m.Start, m.End = s.original(m.Start), s.original(m.End); m.Start >= 0 {
			dst = append(dst, m)
		}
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
		todo := g.byToken[k]
		if s.isCode(i, next) {
			todo.rules |= g.byToken[anyCode].rules
		}
		if todo.ending {
			s.findCompany(g, i)
		}
		for ; todo.cues != 0; todo.cues &= todo.cues - 1 {
			s.follow(&g.cues[bits.TrailingZeros64(todo.cues)], i)
		}
		for ; todo.rules != 0; todo.rules &= todo.rules - 1 {
			r := &g.rules[bits.TrailingZeros64(todo.rules)]
			if end := r.match(s, i); end > i {
				s.found = append(s.found, Match{r.typ, i, end, r.score})
				if r.score >= Sure {
					next = max(next, end)
				}
			}
		}
		i = next
	}
}

// dropUnsupported removes the bare numbers that could be prices, phone numbers
// or SSNs from a text that holds no clearer value of that type.
func (s *scanner) dropUnsupported() {
	for _, typ := range [...]string{entity.Money, entity.PhoneNumber, entity.USSSN} {
		if !slices.ContainsFunc(s.found, func(m Match) bool { return m.Score > weak && m.Type == typ }) {
			s.found = slices.DeleteFunc(s.found, func(m Match) bool { return m.Type == typ })
		}
	}
}
