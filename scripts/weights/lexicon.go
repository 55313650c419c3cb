package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"sealbook/internal/tensorfile"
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
type lexiconSize struct{ dim, englishWords, chineseWords int }

// newLexicon gathers the pretrained vectors and the word lists.
func newLexicon(g *grammar.Grammar, e *english, c *chinese, bertDir string, size lexiconSize) (*ner.Lexicon, error) {
	lexicon := &ner.Lexicon{}
	for _, class := range classRules {
		for _, text := range literals(g, class.rules...) {
			lexicon.Entries = append(lexicon.Entries, ner.Entry{Text: text, Row: -1, Classes: class.class})
		}
	}
	if err := e.addVectors(lexicon, g, size); err != nil {
		return nil, err
	}
	if err := c.addCharacters(lexicon, g, bertDir, size.dim); err != nil {
		return nil, err
	}
	return lexicon, c.addWords(lexicon, g, size)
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

// addCharacters adds BERT's vector of each Han character, with how typical it is of each kind of name.
func (c *chinese) addCharacters(lexicon *ner.Lexicon, g *grammar.Grammar, bertDir string, dim int) error {
	table, err := readBERT(bertDir)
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

// readBERT reads the input embeddings of a BERT checkpoint.
func readBERT(dir string) (*vectorTable, error) {
	const name = "bert.embeddings.word_embeddings.weight"
	vocabulary, err := os.ReadFile(filepath.Join(dir, "vocab.txt"))
	if err != nil {
		return nil, err
	}
	file, err := tensorfile.Open(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		return nil, err
	}
	table := &vectorTable{words: strings.Split(strings.TrimSuffix(string(vocabulary), "\n"), "\n")}
	table.data, err = file.Floats(name)
	table.dim = len(table.data) / len(table.words)
	return table, err
}

// addWords adds the Chinese words, with their costs for segmentation, and the
// traditional spellings of the common ones.
func (c *chinese) addWords(lexicon *ner.Lexicon, g *grammar.Grammar, size lexiconSize) error {
	const (
		commonCount = 200 // in jieba's dictionary
		// A word that only the vectors know may be a slip of their segmenter, and costs this much more.
		doubt = 4.5
	)
	first := len(lexicon.Vectors)
	short, err := c.wordVectors(g, size.dim)
	if err != nil {
		return err
	}
	lexicon.Vectors = append(lexicon.Vectors, short...)
	rows := map[string]int32{}
	for i, word := range c.vectors.words {
		if utf8.RuneCountInString(word) > 1 && hanWord.MatchString(word) {
			rows[word] = int32(first+c.vectors.rows[i]) + 1
		}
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
	for i, word := range c.vectors.words[:min(size.chineseWords, len(c.vectors.words))] {
		if rows[word] > 0 && utf8.RuneCountInString(word) <= 6 {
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

// wordVectors shortens the Chinese word vectors. Rare words share the row of a
// common neighbour, so each row also says what kinds of name share it.
func (c *chinese) wordVectors(g *grammar.Grammar, dim int) ([][]float32, error) {
	listed := memberships(
		literals(g, "zh.famous", "zh.notable"), literals(g, "zh.transliterated"),
		literals(g, append([]string{"zh.county", "zh.county_short", "zh.town"}, majorPlaces...)...),
		literals(g, knownOrganisations...), literals(g, "zh.brand"), literals(g, "zh.word"),
	)
	count := len(c.vectors.data) / c.vectors.dim
	vectors, facts, sharers := make([][]float32, count), make([][]float32, count), make([]float32, count)
	for i := range count {
		vectors[i], facts[i] = c.vectors.row(i), listed(" ")
	}
	for i, word := range c.vectors.words {
		row := c.vectors.rows[i]
		sharers[row]++
		for j, flag := range listed(word) {
			facts[row][j] += flag
		}
	}
	for row, kinds := range facts {
		for j := range kinds {
			kinds[j] = 3 * float32(math.Sqrt(float64(kinds[j]/(sharers[row]+3))))
		}
	}
	return shorten(vectors, facts, nil, dim)
}
