package fields

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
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
		case r == '#' || r == '%' || r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r):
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

// terms gives the classes of a key's terms, taking the longest known term first.
func (v *vocabulary) terms(key string) []class {
	words := split(key)
	joined := strings.Join(words, "")
	terms := make([]class, 0, len(words))
	for len(words) > 0 {
		var found class
		used, size, n := 1, len(words[0]), 0
		for i, word := range words[:min(len(words), maxTermWords)] {
			n += len(word)
			if c := v.lookUp(joined[:n]); c != "" {
				found, used, size = c, i+1, n
			}
		}
		if found != "" {
			terms = append(terms, found)
		} else {
			terms = append(terms, v.compound(words[0])...)
		}
		words, joined = words[used:], joined[size:]
	}
	return terms
}

func (v *vocabulary) lookUp(term string) class {
	if c, ok := v.classes[term]; ok || len(term) < 4 {
		return c
	}
	return v.classes[strings.TrimSuffix(term, "s")]
}

// compound reads two terms written as one word, such as "invoiceno".
func (v *vocabulary) compound(word string) []class {
	for i := len(word) - 2; i >= 3; i-- {
		if first := v.classes[word[:i]]; first != "" {
			if second := v.lookUp(word[i:]); second != "" && second != filler && second != of {
				return []class{first, second}
			}
		}
	}
	return []class{unknown}
}

// A Key is what a JSON key, element name or column header says of its values.
type Key struct {
	Rule Rule
	// context is the last telling term, which qualifies the keys below this one.
	context class
}

// Child reads a key that stands under k. The zero Key is the top level.
func (k Key) Child(name string) Key {
	if len(name) > maxKeyBytes {
		return Key{context: unknown}
	}
	v := loadVocabulary()
	name, unit, _ := strings.Cut(norm.NFKC.String(name), "(")
	if _, rest, ok := strings.Cut(unit, ")"); ok && strings.TrimSpace(name) == "" {
		name = rest
	}
	if strings.HasPrefix(unit, "%") {
		name += "%"
	}
	terms := telling(k.context, v.terms(name))
	last := len(terms) - 1
	if last == 0 || last == 1 && terms[1] == value && k.Rule != nil {
		return k
	}
	child := Key{context: terms[last]}
	for head := last; head > 0 && child.Rule == nil; head-- {
		if head < last && !v.leading[terms[head]] {
			continue
		}
		if child.Rule = v.rules[[2]class{terms[head-1], terms[head]}]; child.Rule == nil {
			child.Rule = v.rules[[2]class{anyWord, terms[head]}]
		}
	}
	return child
}

// telling puts the context before the terms that matter, with the head last.
func telling(context class, terms []class) []class {
	if context == "" {
		context = start
	}
	out := append(make([]class, 0, len(terms)+1), context)
	for i, term := range terms {
		if term == of && i > 0 {
			return append(telling(context, terms[i+1:]), out[1:]...)
		}
		if term != filler && term != of {
			out = append(out, term)
		}
	}
	return out
}

// Familiarity is how surely a key or header names a field and is not itself data.
type Familiarity int

const (
	// Data is a value, such as a number or the name of a company.
	Data Familiarity = iota
	// Strange words may be anything, a person's name included.
	Strange
	// Plausible words include one of the vocabulary.
	Plausible
	// An Identifier is written as programs name things: unit_cost, shipMark.
	Identifier
	// Known words are all in the vocabulary.
	Known
)

// Recognise rates a key or header.
func Recognise(key string) Familiarity {
	if len(key) > maxKeyBytes || IsValue(key) {
		return Data
	}
	known, terms := 0, loadVocabulary().terms(norm.NFKC.String(key))
	for _, term := range terms {
		if term != unknown {
			known++
		}
	}
	switch {
	case known == len(terms) && countDigits(key) <= 2:
		return Known
	case isProgramName(key, known > 0):
		return Identifier
	case known > 0 && longestNumber(key) <= 2 && countDigits(key) <= 4 && !mayBeName(key, terms):
		return Plausible
	}
	return Strange
}

// mayBeName reports whether words such as "Acme Bank" or "Mill Road" could name
// a party or a place, though one of them is known.
func mayBeName(key string, terms []class) bool {
	for i := 1; i < len(terms); i++ {
		switch terms[i] {
		case "party", "company", "bank", "street", "place":
			if terms[i-1] == unknown {
				return true
			}
		}
	}
	return utf8.RuneCountInString(key) <= 3
}

func isProgramName(key string, hasKnownWord bool) bool {
	key = strings.TrimLeft(key, "_@$")
	for i := range len(key) {
		if c := key[i]; !isLower(c) && !isUpper(c) && !isDigit(c) && c != '_' && c != '-' && c != ':' {
			return false
		}
	}
	return key != "" && countDigits(key) <= 3 && (isLower(key[0]) || hasKnownWord)
}

// IsVague reports whether the key ends in a word such as "name" or "number",
// whose meaning depends on what it is the name or number of.
func (k Key) IsVague() bool {
	switch k.context {
	case "name", "id", "number", "code", value:
		return true
	}
	return false
}
