package main

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"sealbook/internal/entity"
	"sealbook/scripts/weights/grammar"
)

// Plain text and partly labelled sets teach above all what is no entity. What
// these patterns cannot decide is marked unsure, and costs nothing in training.

const (
	monthNames  = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?`
	numberWords = `(\d[\d,.]*|(?i:one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|\w{3,5}ty|hundred|thousand))`
	unitWords   = `(?i:(business |calendar )?(hour|day|week|month|year|dollar|buck|euro|pound|cent|million|billion|ton|tonne|unit|` +
		`mile|km|kg|mg|lb|acre|gallon|met(er|re)|feet|share|[ap]\.?m)s?)\b`
	hanNumber = `[\d一二三四五六七八九十百千万亿两〇零][\d.,一二三四五六七八九十百千万亿〇零多余]*`
)

var (
	englishValue = regexp.MustCompile(`(US)?[$£€] ?\d[\d,.]*( ?(million|billion|[kmM])\b)?` +
		`|\b(\d{1,2}(st|nd|rd|th)? (day )?(of )?)?` + monthNames + `( \d{1,2}(st|nd|rd|th)?\b)?(,? \d{4})?` +
		`|\b\d+([/:]\d+)+( ?[AaPp][Mm]\b)?|\b(19|20)\d\d(s|-\d\d-\d\d)?\b|\b\d[\d,]*\.\d\d\b` +
		`|\b` + numberWords + `( \(\d+\))?[ -]?` + unitWords +
		`|(?i:\b((last|next|this) (week|month|year|night)|(mon|tues|wednes|thurs|fri|satur|sun|yester|to)day|tomorrow|tonight)\b)`)
	chineseDate  = regexp.MustCompile(`\d{3,4}年(代|\d{1,2}月(\d{1,2}日)?)?|\d{1,2}月(\d{1,2}日)?`)
	chineseValue = regexp.MustCompile(hanNumber + `(个?(年|月|工作日|日|天|小时|世纪)|[美港欧日]?元|平方\p{Han}?[米里]|公[里斤顷]|千?米|吨|亩)` +
		`|[同当次翌今去明][年日天月]`)
	// chineseName finds the words that show that a name may be near.
	chineseName = regexp.MustCompile(`中国|中华|国务院|全国|中央|国家\p{Han}{0,8}[局委署]|人民(银行|法院|检察院|解放军)|[^全内外干局分]部[^门分件队]|` +
		`总[局署]|委员会|海关|[美英法德日俄韩]国|日本|香港|澳门|台湾|北京|上海|深圳|长江|黄河|亚洲|欧洲|联合国|[证银保]监会`)
	lawNames = regexp.MustCompile(`国务院|全国人民代表大会(常务委员会)?|中国人民银行|最高人民法院|海关总署|中央军事委员会`)

	capitalRun = regexp.MustCompile(`\b\p{Lu}[\pL\d]*((( | & |-|\. ?| of )\p{Lu}[\pL\d]*)|,? (Inc|INC|LLC|Ltd|LTD|L\.P|N\.A)\b)*`)
	company    = regexp.MustCompile(`^(\p{Lu}[\pL\d&-]* ){0,3}\p{Lu}[\pL\d&-]*,? (?i:Inc|LLC|Ltd|Corp|Corporation|GmbH|plc|LLP)$`)
	bodyWord   = regexp.MustCompile(`(?i). (Commission|Court|Association|Bank|University|Corporation|Company|Inc|LLC|Ltd|Limited|` +
		`Group|Exchange|Administration|Agency|Department|Service|Institute|Hospital|Center|Clinic|Council|Board|Airlines|Hotel|` +
		`Street|Road|Avenue|Drive|States|Kingdom)\b|(Bank|Department|Court|University|Ministry|Chamber) of`)
	functionWord = regexp.MustCompile(`(?i)\b(the|by|and|between|of|to|this|for|whereas|if|agreement|a)\b`)
	letters      = regexp.MustCompile(`\pL+`)
	sentenceEnd  = regexp.MustCompile(`([a-z)"]{3}[.;:]) `)
	articleNo    = regexp.MustCompile(`^第\p{Han}+?条\s*`)
)

func markChineseValues(p passage) passage {
	return p.mark(chineseDate, entity.DateTime).mark(chineseValue, unsure)
}

// A nameJudge labels names by word lists, and in English by their capitals.
type nameJudge struct {
	english                        *english
	places, organisations, defined map[string]bool
	// chinesePlaces finds well-known places, which the Chinese treebank often leaves unlabelled before a noun.
	chinesePlaces *regexp.Regexp
}

func newNameJudge(e *english, g *grammar.Grammar) *nameJudge {
	places := regexp.MustCompile(strings.Join(literals(g, "zh.china", "zh.nation", "zh.major_city", "zh.world_place"), "|") + "|[欧亚非美]洲")
	places.Longest()
	return &nameJudge{
		chinesePlaces: places,
		english:       e,
		places:        setOf(literals(g, "en.state", "en.country", "en.country_alias", "en.big_city")),
		organisations: setOf(literals(g, "en.agency")),
		defined:       setOf(literals(g, "en.defined", "en.instrument", "en.heading", "en.job", "en.demonym", "en.honorific")),
	}
}

// markNames labels each run of capitalised words. parties holds the short
// names of the companies that the document has named in full.
func (j *nameJudge) markNames(p passage, parties map[string]bool) passage {
	return p.markWith(capitalRun, func(run string) passage {
		lead := leadIn.FindString(run)
		return passage{}.with(lead, "").with(run[len(lead):], j.label(run[len(lead):], parties))
	})
}

func (j *nameJudge) label(run string, parties map[string]bool) string {
	switch {
	case j.defined[run] || j.defined[grammar.Title(run)]:
		return ""
	case j.places[run]:
		return entity.Location
	case j.organisations[run] || parties[strings.ToLower(run)] || j.isCompany(run):
		return entity.Organization
	case bodyWord.MatchString(run):
		return unsure
	}
	for _, word := range letters.FindAllString(run, -1) {
		if len(word) > 1 && !j.english.ordinary(word) && !j.defined[grammar.Title(word)] {
			return unsure
		}
	}
	return ""
}

func (j *nameJudge) isCompany(run string) bool {
	first := letters.FindString(run)
	return company.MatchString(run) && !functionWord.MatchString(run) && !j.places[grammar.Title(first)]
}

// restoreCase gives a lower-case text back the capitals of its names and of its first word.
func (j *nameJudge) restoreCase(p passage) passage {
	p = p.markWith(letters, func(word string) passage {
		if known := j.english.words[word]; len(word) > 1 && (known == nil || known.capitalised() > 0) {
			return passage{{Text: word, Label: unsure}}
		}
		return passage{{Text: word}}
	})
	for i, piece := range p {
		if piece.Label != "" {
			p[i].Text = letters.ReplaceAllStringFunc(piece.Text, j.nameCase)
		} else if _, size := utf8.DecodeRuneInString(piece.Text); i == 0 {
			p[i].Text = strings.ToUpper(piece.Text[:size]) + piece.Text[size:]
		}
	}
	return p
}

func (j *nameJudge) nameCase(word string) string {
	switch known := j.english.words[word]; {
	case word == "of" || word == "and" || word == "the" || word == "s" || word == "de":
		return word
	case known != nil && known.upper < known.title:
		return strings.ToUpper(word)
	}
	return grammar.Title(word)
}

// contractSentences labels the sentences near both ends of each contract, where the names are.
func (j *nameJudge) contractSentences(contracts []string) []passage {
	const head, tail = 80, 25
	var passages []passage
	for _, contract := range contracts {
		contract = strings.Join(strings.Fields(contract), " ")
		parties := map[string]bool{}
		for _, run := range capitalRun.FindAllString(contract[:min(len(contract), 3000)], -1) {
			if short := letters.FindString(run); j.isCompany(run) && len(short) > 2 && !j.english.ordinary(short) {
				parties[strings.ToLower(short)] = true
			}
		}
		sentences := strings.Split(sentenceEnd.ReplaceAllString(contract, "$1\n"), "\n")
		for i, sentence := range sentences {
			if (i < head || i >= len(sentences)-tail) && len(sentence) < 500 {
				passages = append(passages, j.markNames(passage{{Text: sentence}}.mark(englishValue, unsure), parties))
			}
		}
	}
	return passages
}

// lawSentences labels the sentences of laws that hold no doubtful name, and
// gives the generator the clauses that hold no entity at all.
func lawSentences(g *grammar.Grammar, laws []string) []passage {
	var passages []passage
	for _, law := range laws {
		for _, sentence := range strings.FieldsFunc(law, func(r rune) bool { return r == '\n' || r == '。' }) {
			sentence = articleNo.ReplaceAllString(sentence, "")
			if n := utf8.RuneCountInString(sentence); n < 8 || n > 70 || strings.ContainsAny(sentence, "#<|") ||
				chineseName.MatchString(lawNames.ReplaceAllString(sentence, "")) {
				continue
			}
			p := markChineseValues(passage{{Text: sentence + "。"}}.mark(lawNames, entity.Organization))
			passages = append(passages, p)
			if clause, _, found := strings.Cut(sentence, "，"); found && len(p) == 1 {
				g.Add("zh.law_clause", clause, 1)
			}
		}
	}
	return passages
}
