package fields

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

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

// IsValue reports whether s is plainly data, such as a number, date or address,
// and so cannot be the name of a column or a key.
func IsValue(s string) bool {
	digits := countDigits(s)
	return digits > 0 && (longestNumber(s) >= 5 || digits >= count(s, unicode.IsLetter) || digits >= 6) ||
		isMailbox(s) || isURL(s) || hasLegalForm(s)
}

// isMailbox accepts an e-mail address, also with its dots replaced, as stores that forbid them in keys do.
func isMailbox(s string) bool { return strings.IndexByte(s, '@') > 0 && !strings.Contains(s, " ") }

// hasLegalForm reports whether s ends as the name of a company does.
func hasLegalForm(s string) bool {
	s = strings.TrimRight(s, ". ")
	if space := strings.LastIndexAny(s, " ,"); space > 0 {
		switch strings.ToLower(s[space+1:]) {
		case "ltd", "limited", "inc", "llc", "llp", "plc", "corp", "corporation", "co", "gmbh", "ag", "bv", "b.v",
			"nv", "n.v", "sa", "s.a", "sarl", "srl", "spa", "s.p.a", "pty", "pte", "ab", "oy", "a/s", "aps", "kg":
			return !strings.EqualFold(s[space+1:], "kg") || strings.Contains(s, "&")
		}
	}
	return strings.HasSuffix(s, "有限公司") || strings.HasSuffix(s, "责任公司")
}
