package main

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"sealbook/model/ner"
	"sealbook/scripts/weights/grammar"
)

// addCharacters adds BERT's vector of each Han character, with how typical it is of each kind of name.
func (c *chinese) addCharacters(lexicon *ner.Lexicon, g *grammar.Grammar, b bert, dim int) error {
	table, err := b.characters()
	if err != nil {
		return err
	}
	ordinary := shares(literals(g, "zh.word"))
	var kinds []map[rune]float64
	for _, rule := range []string{"zh.famous", "zh.transliterated", "zh.brand", "zh.town_stem"} {
		kinds = append(kinds, shares(literals(g, rule)))
	}
	var vectors, facts [][]float32
	for i, char := range table.words {
		r, size := utf8.DecodeRuneInString(char)
		if size != len(char) || !hanWord.MatchString(char) {
			continue
		}
		lexicon.Entries = append(lexicon.Entries, ner.Entry{Text: char, Row: int32(len(lexicon.Vectors) + len(vectors))})
		if simple, found := c.simplified[r]; found {
			r = simple
		}
		var typical []float32
		for _, kind := range kinds {
			const prior = 2e-5
			typical = append(typical, float32(math.Log((kind[r]+prior)/(ordinary[r]+prior))/2))
		}
		vectors, facts = append(vectors, table.row(i)), append(facts, typical)
	}
	short, err := shorten(vectors, facts, nil, dim)
	lexicon.Vectors = append(lexicon.Vectors, short...)
	return err
}

// shares returns each character's share of the words' characters.
func shares(words []string) map[rune]float64 {
	all := []rune(strings.Join(words, ""))
	share := map[rune]float64{}
	for _, r := range all {
		share[r] += 1 / float64(len(all))
	}
	return share
}

// addWords adds the Chinese words, with their costs for segmentation, and the
// traditional spellings of the common ones.
func (c *chinese) addWords(lexicon *ner.Lexicon, g *grammar.Grammar, b bert, size lexiconSize) error {
	const (
		commonCount = 200 // in jieba's dictionary
		// A word that only the vectors know may be a slip of their segmenter, and costs this much more.
		doubt = 4.5
	)
	rows, err := c.addWordVectors(lexicon, g, b, size)
	if err != nil {
		return err
	}
	var total float64
	for _, word := range c.dictionary {
		total += word.count
	}
	for _, word := range c.dictionary {
		entry := ner.Entry{Text: word.text, Row: rows[word.text] - 1, Cost: float32(math.Log(total / word.count))}
		if utf8.RuneCountInString(word.text) > 1 {
			entry.Classes = classOfTag(word.tag)
		}
		lexicon.Entries = append(lexicon.Entries, entry)
		if entry.Text = respell(word.text, c.traditional); entry.Text != word.text && word.count >= commonCount {
			lexicon.Entries = append(lexicon.Entries, entry)
		}
	}
	brands := setOf(literals(g, "zh.brand"))
	for i, word := range c.vectors.words {
		if rows[word] > 0 {
			entry := ner.Entry{Text: word, Row: rows[word] - 1, Cost: float32(math.Log(float64(i+1)) + doubt)}
			if brands[word] && c.tags[word] == "" {
				entry.Classes = classBrand
			}
			lexicon.Entries = append(lexicon.Entries, entry)
		}
	}
	return nil
}

func classOfTag(tag string) uint16 {
	switch {
	case strings.HasPrefix(tag, "nr"):
		return classPersonTag
	case tag == "ns":
		return classPlaceTag
	case tag == "nt":
		return classOrganisation
	case tag == "n" || tag == "vn":
		return classNoun
	case ordinaryTags[tag]:
		return classOtherWord
	}
	return 0
}

// addWordVectors adds vectors for Chinese words, and returns one more than each word's row.
//
// In the pretrained table a rare word shares the row of a common neighbour,
// which for a name is often a job title. So BERT reads the words too, and the
// rare ones that are most like names get rows of their own.
func (c *chinese) addWordVectors(lexicon *ner.Lexicon, g *grammar.Grammar, b bert, size lexiconSize) (map[string]int32, error) {
	const readUpTo = 350_000 // in order of frequency
	common := len(c.vectors.data) / c.vectors.dim
	var words []string
	var shared [][]float32
	for i, word := range c.vectors.words[:readUpTo] {
		if i < common || isHanWord(word) && !c.taggedOrdinary[word] {
			words, shared = append(words, word), append(shared, c.vectors.row(c.vectors.rows[i]))
		}
	}
	vectors, err := b.read(words)
	if err != nil {
		return nil, err
	}
	kinds := [][]string{
		literals(g, "zh.famous", "zh.notable"), literals(g, "zh.transliterated"), literals(g, majorPlaces...),
		literals(g, "zh.county", "zh.county_short", "zh.town", "zh.listed_place"),
		literals(g, knownOrganisations...), literals(g, "zh.brand"),
	}
	listed := memberships(append(kinds, literals(g, "zh.word"))...)
	facts, targets := make([][]float32, len(words)), make([][]float32, len(words))
	for i, word := range words {
		vectors[i], targets[i] = slices.Concat(unit(vectors[i]), unit(shared[i])), listed(word)
	}
	short, err := shorten(vectors, facts, targets, size.dim)
	if err != nil {
		return nil, err
	}
	first, rows := len(lexicon.Vectors), map[string]int32{}
	lexicon.Vectors = append(lexicon.Vectors, short[:common]...)
	for i, word := range c.vectors.words {
		if isHanWord(word) {
			rows[word] = int32(first+c.vectors.rows[i]) + 1
		}
	}
	likeness := func(vector []float32) float32 { return slices.Max(vector[:len(kinds)]) }
	var ranked []float32
	for _, vector := range short[common:] {
		ranked = append(ranked, likeness(vector))
	}
	slices.Sort(ranked)
	least := ranked[max(len(ranked)-size.chineseNames, 0)]
	for i := common; i < len(words); i++ {
		if likeness(short[i]) >= least {
			lexicon.Vectors = append(lexicon.Vectors, short[i])
			rows[words[i]] = int32(len(lexicon.Vectors))
		}
	}
	return rows, nil
}

func isHanWord(word string) bool {
	n := utf8.RuneCountInString(word)
	return n >= 2 && n <= 7 && hanWord.MatchString(word)
}
