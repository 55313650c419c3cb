package fields

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A class is a set of words that mean the same in a key, such as "party".
type class string

// The classes that the code knows. The others are only in the tables.
const (
	start   class = "^" // stands before a key's first word
	anyWord class = "*"
	unknown class = "?"
	filler  class = "filler" // changes nothing: "net", "details"
	of      class = "of"     // turns the key round: "date of birth"
	value   class = "value"  // holds what the parent names: price.value
)

const (
	maxKeyBytes  = 96
	maxTermWords = 8
)

type vocabulary struct {
	classes map[string]class
	rules   map[[2]class]Rule // by qualifier and head
	leading map[class]bool    // heads that may have other words after them
}

var loadVocabulary = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{classes: map[string]class{}, rules: map[[2]class]Rule{}, leading: map[class]bool{}}
	for _, language := range []string{"words-en", "words-zh"} {
		for name, words := range entries(language) {
			for _, word := range words {
				v.classes[word] = class(name)
			}
		}
	}
	for source, patterns := range entries("keys") {
		if source == "leading" {
			for _, head := range patterns {
				v.leading[class(head)] = true
			}
			continue
		}
		rule := parseRule(source)
		for _, pattern := range patterns {
			qualifier, head, ok := strings.Cut(pattern, "+")
			if !ok {
				qualifier, head = string(anyWord), pattern
			}
			v.rules[[2]class{class(qualifier), class(head)}] = rule
		}
	}
	return v
})

// split cuts a key into lower-case words at marks, digits and changes of case.
// Each Chinese character is a word.
func split(key string) []string {
	var words []string
	from, previous := -1, ' '
	flush := func(to int) {
		if from >= 0 {
			words = append(words, strings.ToLower(key[from:to]))
		}
		from = -1
	}
	for i, r := range key {
		switch {
		case r == '#' || r == '%' || isHan(r):
			flush(i)
			words = append(words, key[i:i+utf8.RuneLen(r)])
		case !unicode.IsLetter(r):
			flush(i)
		default:
			endsAcronym := i+2 < len(key) && isLower(key[i+1]) && isLower(key[i+2]) || i+1 < len(key) && key[i+1] == 'o'
			if unicode.IsUpper(r) && (unicode.IsLower(previous) || endsAcronym) {
				flush(i)
			}
			if from < 0 {
				from = i
			}
		}
		previous = r
	}
	flush(len(key))
	return words
}

// terms gives the classes of a key's terms. It groups the words so that the
// fewest stay unknown, and then into the fewest terms: 收货地址 is 收货 and 地址,
// although 收货地 is a term too.
func (v *vocabulary) terms(key string) []class {
	words := split(key)
	joined := strings.Join(words, "")
	// best[i] is the cheapest grouping of the first i words, by its last term.
	type grouping struct {
		cost, from, end int
		last            class
	}
	best := make([]grouping, len(words)+1)
	for i, word := range words {
		g := grouping{best[i].cost + len(words) + 1, i, best[i].end + len(word), unknown}
		for from := max(0, i+1-maxTermWords); from <= i; from++ {
			if cost := best[from].cost + 1; cost < g.cost {
				if c := v.lookUp(joined[best[from].end:g.end]); c != "" {
					g.cost, g.from, g.last = cost, from, c
				}
			}
		}
		best[i+1] = g
	}
	terms := make([]class, 0, len(words)+1)
	for i := len(words); i > 0; i = best[i].from {
		if best[i].last != unknown {
			terms = append(terms, best[i].last)
		} else if first, second := v.compound(words[i-1]); first != "" {
			terms = append(terms, second, first)
		} else {
			terms = append(terms, unknown)
		}
	}
	slices.Reverse(terms)
	return terms
}

func (v *vocabulary) lookUp(term string) class {
	if c, ok := v.classes[term]; ok || len(term) < 4 {
		return c
	}
	return v.classes[strings.TrimSuffix(term, "s")]
}

// compound reads two terms written as one word, such as "invoiceno".
func (v *vocabulary) compound(word string) (first, second class) {
	for i := len(word) - 2; i >= 3; i-- {
		if first := v.classes[word[:i]]; first != "" {
			if second := v.lookUp(word[i:]); second != "" && second != filler && second != of {
				return first, second
			}
		}
	}
	return "", ""
}
