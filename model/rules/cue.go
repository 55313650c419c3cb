package rules

import "sync"

// A cue is words that say what the value after them is: "Invoice no.", "电话".
type cue struct {
	typ         string
	lead, value pattern
	// bare says that the value follows the lead with no link but an opening quote.
	bare bool
}

// cue adds a rule for the values that follow lead, directly or after a link such as " no.: ".
func (g *grammar) cue(typ string, lead pattern, value ...pattern) {
	g.addCue(cue{typ: typ, lead: lead, value: seq(seq(value...), edge)})
}

func (g *grammar) addCue(c cue) {
	for _, k := range c.lead.first {
		g.byToken[k].cues |= 1 << len(g.cues)
	}
	g.cues = append(g.cues, c)
}

// links are the patterns for what stands between a cue and its value.
type links struct {
	// marker turns a topic into a cue: the "no." of "order no.".
	marker pattern
	// step is one mark or word of a link.
	step pattern
	// verb ends a clause between the two: "the account for freight is".
	verb pattern
	// comma separates the values of a list.
	comma pattern
}

var link = sync.OnceValue(func() links {
	// A word that is glued to what follows starts the value: NO123456, ID-77.
	whole := not(alt(digits(1, 40), seq(char("-"), run(alnum, "", 1, 40))))
	marker := alt(
		seq(words(`no nos nr num nbr number numbers numero nummer n° nº № id ids identifier code ref reference`), whole),
		words(`# 号 號 号码 號碼 编号 編號 编码 代码 代碼 单号`),
	)
	aside := pattern{match: func(s *scanner, i int) int {
		const longest = 32
		if s.at(i) != '(' || !letter.has(s.at(i+1)) && !s.isHan(i+1) {
			return none
		}
		for end := i; end < i+longest && !digit.has(s.at(end)); end++ {
			if s.at(end) == ')' {
				return end + 1
			}
		}
		return none
	}}
	verb := alt(seq(words(`is are was were`), whole), words(`: 为 為 是`))
	return links{
		marker: seq(opt(char(".")), run(blank, "_-", 0, 2), marker),
		step: alt(marker, verb, aside, char(":=.#*_|\"'`>()[-"), words(`「 【 】 《`),
			seq(words(`at on of to me us him her them as ending ending~in ends~in with due`), whole)),
		verb:  verb,
		comma: seq(gap, alt(seq(char(",;/&"), gap, opt(words(`and or`))), words(`and or 、 和 或 及`)), gap),
	}
})

// numbered matches a topic that is a cue only with a marker after it.
func numbered(topics string) pattern { return seq(words(topics), link().marker) }

var openingQuote = opt(char("\"'`"))

// follow finds the values of a cue that starts at lead.
func (s *scanner) follow(c *cue, lead int) {
	i := c.lead.match(s, lead)
	if i == none {
		return
	}
	if c.bare {
		i = openingQuote.match(s, i)
		if end := c.value.match(s, i); end != none {
			s.found = append(s.found, Match{c.typ, i, end, named})
		}
		return
	}
	score := named
	start, end := s.valueAfterLink(c, i)
	if end != none {
		// A longer link may hold a name in brackets.
		const shortLink = 9
		if start-i <= shortLink {
			i = end
		}
		s.found = append(s.found, Match{Cue, lead, i, named})
	} else {
		if i = s.clauseEnd(i); i == none {
			return
		}
		score = Likely
		start, end = s.valueAfterLink(c, i)
	}
	// The later values of a list are about as long as the first, and do not start with a word.
	const slack, longestList = 3, 50
	length := end - start
	for n := 0; n < longestList && end != none && end-start >= length-slack && end-start <= length+slack; n++ {
		s.found = append(s.found, Match{c.typ, start, end, score})
		if start = link().comma.match(s, end); start == none || s.at(s.skip(start, letter)) == ' ' {
			return
		}
		end, score = c.value.match(s, start), min(score, Sure)
	}
}

// valueAfterLink steps over a link, which may hold one line break, to the first place where a value matches.
func (s *scanner) valueAfterLink(c *cue, i int) (start, end int) {
	const mostSteps = 12
	broken := false
	for range mostSteps {
		i = s.skip(i, blank)
		if newline.has(s.at(i)) && !broken {
			i, broken = s.skip(i+1, white), true
		}
		// "No.123" is a marker and a value, but "(202) 555-0147" and "-5.00" start with a mark.
		next := link().step.match(s, i)
		if next == none || s.at(i) == '(' {
			if end = c.value.match(s, i); end > i {
				return i, end
			}
		}
		if next == none {
			break
		}
		i = next
	}
	return i, none
}

// clauseEnd returns the end of the verb or colon that closes a few words after a cue, or none.
func (s *scanner) clauseEnd(i int) int {
	const mostTokens = 7
	for range mostTokens {
		i = s.skip(i, blank)
		if !letter.has(s.at(i)) && !s.isHan(i) {
			break
		}
		_, i = token(s.text, i)
		if end := link().verb.match(s, s.skip(i, blank)); end != none {
			return end
		}
	}
	return none
}

// code matches an identifier: letters and digits, with single marks between them.
var code = seq(run(alnum, "", 1, 48), repeat(0, 10, char("-/._"), run(alnum, "", 1, 48)))

// spacedCode matches an identifier that may be printed in groups, such as "GB 123 4567 89",
// with from least to most letters and digits.
func spacedCode(least, most int) pattern {
	prefix := opt(run(upper, "", 1, 4), char(" "))
	return pattern{match: func(s *scanner, i int) int {
		end := code.match(s, prefix.match(s, i))
		if end == none || digit.count(s.text[i:end]) == 0 {
			return none
		}
		// Only short groups are continued, and by their like.
		const longestGroup = 6
		for last := end - prefix.match(s, i); last <= longestGroup && s.at(end) == ' '; {
			next := code.match(s, end+1)
			if next == none || !isNotDecimal(s.text[end:next]) ||
				!digit.has(s.at(end+1)) && digit.count(s.text[end:next]) < 2 || alnum.count(s.text[i:next]) > most {
				break
			}
			// A short number before a word counts that word: "12 pallets".
			if alnum.count(s.text[i:end]) >= least && next-end <= 3 && s.at(next) == ' ' && isCounted(s, next) {
				break
			}
			last, end = next-end-1, next
		}
		if n := alnum.count(s.text[i:end]); n < least || n > most {
			return none
		}
		return end
	}}
}
