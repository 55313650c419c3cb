package rules

import (
	"sync"
	"unicode/utf8"

	"sealbook/internal/entity"
)

// legalForm matches the words that close a company's name.
var legalForm = sync.OnceValue(func() pattern {
	one := alt(
		seq(capital, words(`ltd ltd. limited inc inc. incorporated llc l.l.c. llp l.l.p. l.p. plc p.l.c. corp corp. corporation co. gmbh kgaa ohg
			s.a. s.a.s. s.a.r.l. sarl s.p.a. s.r.l. srl s.l. b.v. n.v. bvba a/s aps oyj ltda ltda. k.k. pty pte pte. pvt pvt. sdn sdn. bhd bhd.
			berhad s/b sp.~z~o.o. s.r.o. d.o.o. kft kft. fze fzco pjsc jsc`)),
		exact(`AG KG BV NV LP SpA Oy AB mbH e.V. e.K.`),
	)
	return alt(
		seq(one, repeat(0, 3, opt(char(",")), gap, opt(char("&"), gap), one)),
		words(`有限公司 股份有限公司 有限责任公司 有限責任公司 (有限合伙) 株式会社`),
	)
})

// addCompanyNames adds the names that a legal form gives away, for those that the network misses.
func addCompanyNames(g *grammar, _ *numerals, _ *dates) {
	g.ending = seq(not(exact(`AB AG KG LP NV BV`)), not(words(`limited incorporated corporation co.`), gap, wordNext), legalForm(), edge)
	for _, k := range g.ending.first {
		g.byToken[k].ending = true
	}
}

// findCompany reads back from a legal form at i, over the words with capitals on its line.
func (s *scanner) findCompany(g *grammar, i int) {
	const mostWords = 5
	end := g.ending.match(s, i)
	if end == none || s.at(i-1) != ' ' {
		return
	}
	start, at := i, i
	if s.at(i-2) == ',' {
		at--
	}
	for range mostWords {
		word := at - 1
		for alnum.has(s.at(word-1)) || s.at(word-1) == '&' || s.at(word-1) == '-' || s.at(word-1) == '\'' {
			word--
		}
		if word < 0 || !upper.has(s.at(word)) && s.at(word) != '&' || beforeName().match(s, word) == at-1 {
			break
		}
		if at = word; s.at(word) != '&' {
			start = word
		}
		if s.at(at-1) != ' ' {
			break
		}
	}
	if start < i {
		s.found = append(s.found, Match{entity.Organization, start, end, Likely})
	}
}

// beforeName matches words that have a capital at the start of a sentence, or in a text all in capitals.
var beforeName = sync.OnceValue(func() pattern {
	return words(`a an the this that such each any said and or of to from by for with at in on between is are not but dear`)
})

// LegalFormEnd returns the end of a legal form such as ", Inc." or 有限公司 that
// directly follows offset i of text, or i if there is none.
func LegalFormEnd(text string, i int) int {
	const reach = 48
	end := min(i+reach, len(text))
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end++
	}
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset("", text[i:end])
	if n := formAfterName().match(s, 0); n != none {
		return i + s.original(n)
	}
	return i
}

var formAfterName = sync.OnceValue(func() pattern {
	// After a comma, these are more often a state or a county: Reno, NV; Naas, Co. Kildare.
	return seq(opt(char(".")), opt(char(","), not(gap, alt(shape("AA"), words(`co`)), edge)), gap, opt(char("&"), gap), legalForm(), edge)
})

// HasLegalForm reports whether a name holds a legal form after its first word.
func HasLegalForm(name string) bool {
	s := scanners.Get().(*scanner)
	defer scanners.Put(s)
	s.reset("", name)
	for i := 0; i < len(s.text); {
		if _, i = token(s.text, i); legalForm().match(s, i) != none {
			return true
		}
	}
	return false
}
