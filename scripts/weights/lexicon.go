package main

import (
	"math"
	"strings"

	"sealbook/model/ner"
	"sealbook/scripts/weights/grammar"
)

// The classes of the lexicon. The last four are for the tags of jieba's dictionary.
const (
	classPerson = 1 << iota
	classSurname
	classMajorPlace
	classMinorPlace
	classOrganisation
	classBrand
	classNoun
	classOtherWord
	classPersonTag
	classPlaceTag
)

var (
	majorPlaces = []string{
		"en.country", "en.country_alias", "en.state", "en.big_city", "en.area", "zh.nation", "zh.china",
		"zh.province", "zh.province_short", "zh.major_city", "zh.city", "zh.city_short", "zh.world_place", "zh.landmark",
	}
	knownOrganisations = []string{
		"en.brand", "en.agency", "en.listed_short", "zh.known_company", "zh.bank", "zh.ministry", "zh.INTL", "zh.university",
	}
	// classRules lists the generator's rules whose names have a class.
	classRules = []struct {
		class uint16
		rules []string
	}{
		{classPerson, []string{"en.first_us", "en.first_world", "en.first_more", "zh.notable", "zh.famous"}},
		{classSurname, []string{"en.last_world", "en.last_more", "zh.surname", "zh.double_surname"}},
		{classMajorPlace, majorPlaces},
		{classMinorPlace, []string{"en.city", "en.region", "zh.county", "zh.county_short"}},
		{classOrganisation, knownOrganisations},
	}
)

// lexiconSize bounds the parts of the lexicon, which make up most of the model's file.
type lexiconSize struct{ dim, englishWords, chineseNames int }

// newLexicon gathers the pretrained vectors and the word lists.
func newLexicon(g *grammar.Grammar, e *english, c *chinese, b bert, size lexiconSize) (*ner.Lexicon, error) {
	lexicon := &ner.Lexicon{}
	for _, class := range classRules {
		for _, text := range literals(g, class.rules...) {
			lexicon.Entries = append(lexicon.Entries, ner.Entry{Text: text, Row: -1, Classes: class.class})
		}
	}
	if err := e.addVectors(lexicon, g, size); err != nil {
		return nil, err
	}
	if err := c.addCharacters(lexicon, g, b, size.dim); err != nil {
		return nil, err
	}
	return lexicon, c.addWords(lexicon, g, b, size)
}

// memberships returns a function that tells which of the lists hold a word, in any case.
func memberships(lists ...[]string) func(word string) []float32 {
	sets := make([]map[string]bool, len(lists))
	for i, list := range lists {
		sets[i] = setOf(strings.Split(strings.ToLower(strings.Join(list, "\n")), "\n"))
	}
	return func(word string) []float32 {
		flags := make([]float32, len(sets))
		for i, set := range sets {
			if set[word] {
				flags[i] = 1
			}
		}
		return flags
	}
}

// addVectors adds the commonest English words. The pretrained vectors ignore
// case, so each also says how often its word has capitals.
func (e *english) addVectors(lexicon *ner.Lexicon, g *grammar.Grammar, size lexiconSize) error {
	listed := memberships(
		literals(g, "en.first_us", "en.first_world"), literals(g, "en.last_us"), literals(g, "en.last_world"),
		literals(g, "en.city", "en.region"), literals(g, "en.country", "en.state", "en.big_city", "en.real_place"),
		literals(g, "en.brand", "en.listed_short", "en.real_organisation"), literals(g, "en.demonym"),
	)
	var vectors, facts, targets [][]float32
	for i, spelling := range e.order {
		word := e.words[spelling]
		if len(vectors) == size.englishWords {
			break
		} else if i > size.englishWords/2 && word.capitalised() < 0 {
			continue // Rare words get room only if they may be names.
		}
		lexicon.Entries = append(lexicon.Entries, ner.Entry{Text: spelling, Row: int32(len(lexicon.Vectors) + len(vectors))})
		vectors, targets = append(vectors, e.vectors.row(word.row)), append(targets, listed(spelling))
		facts = append(facts, []float32{
			float32(word.capitalised() / 2), float32(math.Log(word.title/word.upper) / 3), float32(math.Log(word.rank())/3 - 3),
		})
	}
	short, err := shorten(vectors, facts, targets, size.dim)
	lexicon.Vectors = append(lexicon.Vectors, short...)
	return err
}
