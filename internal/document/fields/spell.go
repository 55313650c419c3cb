package fields

import (
	"slices"
	"strings"
	"unicode"
)

// jargon is common in keys, and would pass for people's names.
var jargon = []string{"Max", "Min", "Sha", "Uri", "Uris", "Lang", "Ctx", "Nan", "Jan", "Thu", "Qty"}

// Spellings writes an identifier as words that the detector can read: john_smith,
// JohnSmith and JOHN.SMITH are all "John Smith". Words of the vocabulary may be
// part of a name (bill_smith) or hide one (john_smith_total), so a second spelling
// goes without them. There are none for a date, an address or words with spaces.
func Spellings(name string) []string {
	words := identifierWords(name)
	if len(words) == 0 || isDigit(words[0][0]) {
		return nil
	}
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(jargon, word) })
	all := strings.Join(words, " ")
	strange := strings.Join(slices.DeleteFunc(words, func(word string) bool { return Recognise(word) == Known }), " ")
	if strange == "" {
		return nil
	}
	return slices.Compact([]string{all, strange})
}

func identifierWords(name string) []string {
	if len(name) > maxKeyBytes || isEmail(name) {
		return nil
	}
	var words []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("_.:@$", r) }) {
		switch {
		case strings.ContainsFunc(part, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }):
			return nil
		case countDigits(part) > 3 || countDigits(strings.TrimRight(part, "0123456789")) > 0 || strings.ContainsFunc(part, isHan):
			words = append(words, part) // a code or Chinese reads as it is written
		default:
			for _, word := range split(part) {
				letters := []rune(word)
				words = append(words, string(unicode.ToUpper(letters[0]))+string(letters[1:]))
			}
		}
	}
	return words
}

func isHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

// IsCompanyOrNumber reports whether s ends in a legal form or has the digits of an account.
func IsCompanyOrNumber(s string) bool { return hasLegalForm(s) || countDigits(s) >= 6 }
