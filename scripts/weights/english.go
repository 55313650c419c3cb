package main

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"sealbook/scripts/weights/grammar"
)

// An englishWord is a word of the pretrained vocabulary with the frequency
// rank of each way to write it. A spelling that is absent ranks last.
type englishWord struct {
	row                 int
	lower, title, upper float64
}

func (w *englishWord) rank() float64 { return min(w.lower, w.title, w.upper) }

// capitalised is positive if the word is more often written with a capital.
func (w *englishWord) capitalised() float64 { return math.Log(w.lower / min(w.title, w.upper)) }

// english is the pretrained vocabulary, by lower-case spelling.
type english struct {
	vectors *vectorTable
	words   map[string]*englishWord
	order   []string // most frequent first
}

var latinWord = regexp.MustCompile(`^\p{Latin}+$`)

func newEnglish(vectors *vectorTable) *english {
	e := &english{vectors: vectors, words: map[string]*englishWord{}}
	last := float64(len(vectors.words))
	for i, spelling := range vectors.words {
		if !latinWord.MatchString(spelling) {
			continue
		}
		lower := strings.ToLower(spelling)
		word := e.words[lower]
		if word == nil {
			word = &englishWord{vectors.rows[i], last, last, last}
			e.words[lower], e.order = word, append(e.order, lower)
		}
		rank := float64(i + 1)
		switch first, _ := utf8.DecodeRuneInString(spelling); {
		case spelling == lower:
			word.lower = rank
		case spelling == strings.ToUpper(spelling):
			word.upper = rank
		case unicode.IsUpper(first):
			word.title = min(word.title, rank)
		}
	}
	return e
}

// ordinary reports whether the word is clearly more often written in lower case.
func (e *english) ordinary(spelling string) bool {
	word := e.words[strings.ToLower(spelling)]
	return word != nil && word.capitalised() < -0.4
}

var (
	securityKind = regexp.MustCompile(`( - | Common | Class | Ordinary | American Dep| Depositary | Units| Warrant| Series | \d|\s*\().*`)
	legalEnding  = regexp.MustCompile(`(?i),? (Inc|Incorporated|Corp|Corporation|Ltd|Limited|plc|Company|Co|L\.?P|LLC|N\.V|S\.A)\.?$`)
)

// addLists fills the English rules that draw on public lists.
func (e *english) addLists(g *grammar.Grammar, data *folder) {
	for _, spelling := range e.order[200:25000] {
		if len(spelling) > 2 && e.ordinary(spelling) {
			g.Add("en.word", spelling, 1/math.Sqrt(e.words[spelling].rank()))
		}
	}
	for rule, file := range map[string]string{"en.first_us": "first names", "en.last_us": "surnames"} {
		for _, line := range data.lines("en-names-us/" + file + "/us.txt") {
			g.Add(rule, grammar.Title(line[0]), e.nameWeight(line[0]))
		}
	}
	for _, row := range data.table("names-by-country/common-forenames-by-country.csv") {
		addNamed(g, "en.first_world", row[11], 1)
	}
	for _, row := range data.table("names-by-country/common-surnames-by-country.csv") {
		addNamed(g, "en.last_world", row[5], 1)
	}
	seen := map[[2]string]bool{}
	addOnce := func(rule, name string) {
		if key := [2]string{rule, name}; !seen[key] {
			seen[key] = true
			addNamed(g, rule, name, 1)
		}
	}
	for _, row := range data.table("world-cities/world-cities.csv") {
		addNamed(g, "en.city", row[0], e.nameWeight(row[0]))
		country, _, _ := strings.Cut(row[1], ",")
		addOnce("en.country", country)
		addOnce("en.region", row[2])
	}
	for _, file := range []string{"en-companies-nasdaq/nasdaq-listed.csv", "en-companies-nyse/nyse-listed.csv"} {
		for _, row := range data.table(file) {
			if name := strings.TrimSpace(securityKind.ReplaceAllString(row[1], "")); legalEnding.MatchString(name) {
				addOnce("en.listed_company", name)
				addOnce("en.listed_short", legalEnding.ReplaceAllString(name, ""))
			}
		}
	}
}

// nameWeight favours the names that text often holds over a list's long tail.
func (e *english) nameWeight(name string) float64 {
	if word := e.words[strings.ToLower(name)]; word != nil && word.capitalised() > 0 {
		return 1 + 1000/math.Sqrt(word.rank())
	}
	return 0.5
}
