package fields

import (
	"strings"
	"sync"

	"sealbook/internal/entity"
)

// A guess types a column whose header says nothing, once enough of its values
// pass a strict test.
type guess struct {
	test  func(string) bool
	share float64
	rule  Rule
}

var guesses = sync.OnceValue(func() []guess {
	return []guess{
		{isPrice, 0.8, parseRule("MONEY?")},
		{func(s string) bool { return len(s) <= 80 && strings.Count(s, " ") <= 6 && hasLegalForm(s) }, 0.3, parseRule("party")},
	}
})

// Column types a table's column from its header and a sample of its values.
func Column(header Key, values []string) Rule {
	if header.Rule != nil {
		if kind, _ := header.Rule.Resolve("A"); kind == entity.Name && share(values, isSentence) > 0.5 {
			return nil // "Customer" above remarks about customers
		}
		return header.Rule
	}
	for _, g := range guesses() {
		if len(values) >= 2 && share(values, g.test) >= g.share && share(values, isSentence) < 0.1 {
			return g.rule
		}
	}
	return nil
}

func share(values []string, test func(string) bool) float64 {
	n := 0
	for _, v := range values {
		if test(strings.TrimSpace(v)) {
			n++
		}
	}
	return float64(n) / float64(max(len(values), 1))
}

// isPrice accepts a number with two decimals or a currency sign.
func isPrice(s string) bool {
	bare := strings.Trim(s, "$€£¥￥元 ")
	if bare == "" || strings.Trim(bare, "0123456789.,-() \u00a0") != "" || countDigits(bare) == 0 {
		return false
	}
	point := strings.LastIndexAny(bare, ".,")
	return bare != s || point > 0 && countDigits(bare[point:]) == 2 && strings.IndexByte(bare, bare[point]) == point
}

// isSentence accepts text with several words in lower case, which names lack.
func isSentence(s string) bool {
	lower := 0
	for word := range strings.FieldsSeq(s) {
		if isLower(word[0]) {
			lower++
		}
	}
	return lower >= 4 || strings.ContainsAny(s, "。，")
}
