package main

import (
	"encoding/json"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"

	"sealbook/scripts/weights/grammar"
)

// A dictionaryWord is a line of jieba's dictionary.
type dictionaryWord struct {
	text, tag string
	count     float64
}

// chinese holds what the public lists say of Chinese words.
type chinese struct {
	vectors                 *vectorTable
	dictionary              []dictionaryWord
	tags                    map[string]string // of the words that are no names
	taggedOrdinary          map[string]bool   // by the dictionary itself
	surnames, sounds        map[string]bool
	traditional, simplified map[rune]rune
}

var (
	hanWord       = regexp.MustCompile(`^\p{Han}+$`)
	divisionKind  = regexp.MustCompile(`^(.{2,}?)(省|市|县|区|镇|乡|街道|地区|(壮族|回族|维吾尔)?自治区)$`)
	ordinaryTags  = setOf(strings.Fields("n v a d vn i l b z r s f c p q u uj ul uz ug ad an y k"))
	templatedTags = map[string]string{"n": "n", "v": "v", "a": "a", "d": "d", "vn": "vn", "i": "idiom", "l": "idiom"}
)

func newChinese(vectors *vectorTable, g *grammar.Grammar, data *folder, laws []string) *chinese {
	c := &chinese{
		vectors: vectors, tags: map[string]string{}, taggedOrdinary: map[string]bool{}, surnames: map[string]bool{},
		sounds: setOf(g.Literals("zh.sound"), g.Literals("zh.sound_end")),
	}
	c.pairScripts(data)
	c.addPeople(g, data)
	addDivisions(g, data)
	c.addDictionary(g, data, laws)
	c.addTrades(g, data)
	return c
}

// pairScripts learns each character's other form from a treebank that exists in both scripts.
func (c *chinese) pairScripts(data *folder) {
	c.traditional, c.simplified = map[rune]rune{}, map[rune]rune{}
	counts := map[[2]rune]int{}
	simple, full := data.train("uner-zh-gsdsimp"), data.train("uner-zh-gsd")
	for i := range min(len(simple), len(full)) {
		from, to := []rune(simple[i].Text), []rune(full[i].Text)
		if len(from) != len(to) {
			continue
		}
		for j, s := range from {
			t := to[j]
			counts[[2]rune{s, t}]++
			if counts[[2]rune{s, t}] > counts[[2]rune{s, c.traditional[s]}] {
				c.traditional[s] = t
			}
			if counts[[2]rune{s, t}] > counts[[2]rune{c.simplified[t], t}] {
				c.simplified[t] = s
			}
		}
	}
}

func respell(text string, forms map[rune]rune) string {
	return strings.Map(func(r rune) rune {
		if other, found := forms[r]; found {
			return other
		}
		return r
	}, text)
}

func (c *chinese) addPeople(g *grammar.Grammar, data *folder) {
	for _, line := range data.lines("zh-person-names/surnames.tsv") {
		if count := countOf(line); count > 0 {
			g.Add("zh.surname", line[0], math.Pow(count, 0.8))
			c.surnames[line[0]] = count >= 100
		}
	}
	for _, line := range data.lines("zh-person-names/Ancient_Names_Corpus（25W）.txt") {
		if name := respell(line[0], c.simplified); c.looksLikeName(name) {
			g.Add("zh.historical", name, 1)
		}
	}
	for _, line := range data.lines("zh-thuocl/THUOCL_lishimingren.txt") {
		if c.looksLikeName(line[0]) {
			g.Add("zh.famous", line[0], math.Log(2+countOf(line)))
		}
	}
}

func (c *chinese) looksLikeName(word string) bool {
	runes := []rune(word)
	return len(runes) >= 2 && len(runes) <= 3 && c.surnames[string(runes[0])] && hanWord.MatchString(word)
}

// transliterated reports whether the word is spelt like a foreign name.
func (c *chinese) transliterated(word string) bool {
	return utf8.RuneCountInString(word) > 1 && !strings.ContainsFunc(word, func(r rune) bool { return !c.sounds[string(r)] })
}

func addDivisions(g *grammar.Grammar, data *folder) {
	names := map[string]string{} // by code
	for _, level := range [][3]string{
		{"provinces", "zh.province", "zh.province_short"}, {"cities", "zh.city", "zh.city_short"},
		{"areas", "zh.county", "zh.county_short"}, {"streets", "zh.town", "zh.town_stem"},
	} {
		for _, row := range data.table("zh-divisions/" + level[0] + ".csv") {
			name := row[1]
			if name == "县" || strings.Contains(name, "辖") || !hanWord.MatchString(name) {
				continue
			}
			names[row[0]] = name
			g.Add(level[1], name, 1)
			if m := divisionKind.FindStringSubmatch(name); m != nil && utf8.RuneCountInString(m[1]) <= 4 {
				g.Add(level[2], m[1], 1)
			}
			if level[0] == "areas" {
				g.Add("zh.division", names[row[3]]+names[row[2]]+name, 1)
			}
		}
	}
	for _, line := range data.lines("zh-thuocl/THUOCL_diming.txt") {
		if n := utf8.RuneCountInString(line[0]); n >= 3 && n <= 6 && countOf(line) >= 20 && placeEnding.MatchString(line[0]) {
			g.Add("zh.listed_place", line[0], 1)
		}
	}
}

var placeEnding = regexp.MustCompile(`[省市县镇乡村州山河江湖岛港湾路街桥寺园峰峡]$`)

// addTrades adds the names of businesses and the words of their trades.
func (c *chinese) addTrades(g *grammar.Grammar, data *folder) {
	for _, line := range data.lines("zh-company-short-names/Company-Shorter-Form（28W）.txt") {
		if n := utf8.RuneCountInString(line[0]); n >= 2 && n <= 4 && hanWord.MatchString(line[0]) && !c.ordinary(line[0]) {
			g.Add("zh.brand", line[0], []float64{2: 3, 3: 1, 4: 0.5}[n])
		}
	}
	for rule, file := range map[string]string{"zh.food": "food", "zh.finance_term": "caijing"} {
		for _, line := range data.lines("zh-thuocl/THUOCL_" + file + ".txt") {
			if !chineseName.MatchString(line[0]) {
				g.Add(rule, line[0], math.Log(2+countOf(line)))
			}
		}
	}
	for _, file := range []string{"hotel", "restaurant"} {
		var businesses [][2]any
		data.note(json.Unmarshal([]byte(data.list("zh-beijing-businesses/"+file+"_db.json")), &businesses))
		for _, business := range businesses {
			name, _ := business[0].(string)
			details, _ := business[1].(map[string]any)
			address, _ := details["地址"].(string)
			addNamed(g, "zh.beijing_business", name, 1)
			addNamed(g, "zh.beijing_address", address, 1)
		}
	}
}

// ordinary reports whether the text is an ordinary word, or two of them.
func (c *chinese) ordinary(text string) bool {
	runes := []rune(text)
	return c.tags[text] != "" || len(runes) == 4 && c.tags[string(runes[:2])] != "" && c.tags[string(runes[2:])] != ""
}

// addDictionary sorts jieba's words into names and ordinary words. Its tags
// call many ordinary words names, so a name that laws use is taken for a noun.
func (c *chinese) addDictionary(g *grammar.Grammar, data *folder, laws []string) {
	places := setOf(literals(g, majorPlaces...), literals(g, "zh.city_short", "zh.county_short", "zh.county"))
	known := setOf(literals(g, knownOrganisations...), literals(g, "zh.famous", "zh.notable"))
	inLaws := shortRuns(laws)
	for _, line := range data.lines("zh-jieba/dict.txt.small") {
		word := dictionaryWord{line[0], line[2], countOf(line)}
		if !hanWord.MatchString(word.text) {
			continue
		}
		c.taggedOrdinary[word.text] = ordinaryTags[word.tag]
		named := places[word.text] || known[word.text] || chineseName.MatchString(word.text)
		if !named && inLaws[word.text] >= 3 && (strings.HasPrefix(word.tag, "nr") || word.tag == "ns" || word.tag == "nz") {
			word.tag = "n"
		}
		c.dictionary = append(c.dictionary, word)
		switch long := utf8.RuneCountInString(word.text) >= 3; {
		case word.tag == "nt" && utf8.RuneCountInString(word.text) >= 5:
			g.Add("zh.listed_organisation", word.text, 1)
		case named || holdsPlace(word.text, places):
		case word.tag == "ns" && long && (c.transliterated(word.text) || placeEnding.MatchString(word.text)):
			g.Add("zh.dictionary_place", word.text, math.Log(word.count))
		case strings.HasPrefix(word.tag, "nr") && long && c.looksLikeName(word.text):
			g.Add("zh.famous", word.text, 3)
		case strings.HasPrefix(word.tag, "nr") && c.transliterated(word.text):
			g.Add("zh.transliterated", word.text, 1)
		case ordinaryTags[word.tag] && !(long && c.transliterated(word.text)):
			c.tags[word.text] = word.tag
			g.Add("zh.word", word.text, math.Pow(word.count, 0.7))
			if rule := templatedTags[word.tag]; rule != "" && utf8.RuneCountInString(word.text) > 1 {
				g.Add("zh."+rule, word.text, math.Pow(word.count, 0.6))
			}
		}
	}
}

// holdsPlace reports whether the word is a place and one more character, such as 法国人.
func holdsPlace(word string, places map[string]bool) bool {
	_, size := utf8.DecodeLastRuneInString(word)
	return places[word[:len(word)-size]]
}

// shortRuns counts the runs of two and three characters.
func shortRuns(texts []string) map[string]int {
	counts := map[string]int{}
	for _, text := range texts {
		var starts [3]int
		for i := range text {
			counts[text[starts[0]:i]]++
			counts[text[starts[1]:i]]++
			starts = [3]int{starts[1], starts[2], i}
		}
	}
	return counts
}
