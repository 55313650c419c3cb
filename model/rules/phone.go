package rules

import "sealbook/internal/entity"

func addPhones(g *grammar, _ *numerals, d *dates) {
	extension := opt(gap, words(`x ext ext. extension 转 分机`), gap, digits(1, 6))
	sep := char("-. ")
	northAmerican := seq(opt(alt(shape("1|001")), sep), alt(
		seq(char("("), digits(3, 3), char(")"), opt(sep), digits(3, 3), opt(sep), digits(4, 4)),
		shape("999-999-9999|999.999.9999|999 999 9999|999 999-9999|999/999-9999"),
	))
	chineseMobile := seq(opt(shape("86|0086|(86)"), opt(sep)), before(char("1"), char("3456789")),
		shape("99999999999|999 9999 9999|999-9999-9999|999****9999"))
	chineseService := seq(before(shape("400|800")), shape("999-9999-999|999-999-9999|999 9999 999|999-9999999"))
	international := seq(before(alt(char("+"), shape("(+"))), not(char("+"), char("0")), dialled(d, 8, 15))
	international.first = char("+(").first
	// A trunk prefix and groups: 020 7946 0123, (02) 9876 5432, 010-12345678.
	inGroups := when(func(s *scanner, i int) bool {
		return s.at(i-1) == ' ' && s.skip(max(i-5, 0), digit) == i-1 && s.at(i-6) == ' '
	})
	national := seq(before(opt(char("(")), char("0"), digits(1, 5), char("-. /)")),
		not(alt(inGroups, seq(alt(d.numeric, shape("99999-9999")), edge))), dialled(d, 9, 14))
	bracketed := seq(before(char("("), digits(2, 3), char(")"), gap, digits(3, 5), char("- ")), dialled(d, 10, 11))
	g.rule(entity.PhoneNumber, Sure, alt(apart, before(char("+("))),
		alt(northAmerican, chineseMobile, chineseService, international, bracketed, national.where(isGroupedAsPhone)),
		extension, edge, not(char("-"), digits(1, 20)))
	g.rule(entity.PhoneNumber, Likely, apart, before(char("0"), char("123456789")), digits(10, 11), edge)
	g.rule(entity.PhoneNumber, weak, apart, not(char("01")), digits(10, 10), edge)

	g.cue(entity.PhoneNumber, alt(
		words(`tel tél telephone téléphone telefon telefono teléfono telefoon phone phones ph tlf fax telefax facsimile mobile mobil mob cell
			cellphone handy hp h/p whatsapp hotline helpline landline call called dial sms contact reach reached
			电话 電話 手机 手機 传真 傳真 座机 热线 致电 拨打 联系方式 聯絡方式 联系`),
		seq(exact(`T M F P`), char(":.")),
	), not(d.numeric, edge), dialled(d, 7, 15), extension)
}

// isGroupedAsPhone tells a national number from an SSN or a row of small numbers.
func isGroupedAsPhone(text []byte) bool {
	n := digit.count(text)
	marks := len(text) - n
	return marks <= n/2-1 && (n >= 10 || text[0] == '(' || marks == 1)
}

// dialled matches the groups of a phone number that has from least to most digits.
func dialled(d *dates, least, most int) pattern {
	start := char("+(0123456789")
	return pattern{first: start.first, never: start.never, match: func(s *scanner, i int) int {
		// Past so many digits, a blank ends the number.
		full, count, end := 10, 0, none
		if s.at(i) == '+' || s.at(i+1) == '+' || s.at(i) == '0' && s.at(i+1) == '0' {
			full = 11
		}
		for afterBlank := false; ; {
			start, stop := phoneGroup(s, i, count == 0)
			if stop == none {
				break
			}
			size := s.skip(start, digit) - start
			other := afterBlank && (d.numeric.match(s, start) != none && s.at(stop) == '/' ||
				count >= least && (isCounted(s, stop) || s.at(stop) == ':' || s.at(stop) == '%' || d.numeric.match(s, start) != none))
			if other || count+size > most {
				break
			}
			if size > 1 || s.at(start) != '0' { // the (0) of +44 (0)20 is not dialled
				count += size
			}
			if count == size && s.at(start) == '0' && s.at(start+1) == '0' {
				full += len("00")
			}
			if i = stop; s.at(stop-1) != ')' {
				end = stop
			}
			afterBlank = s.at(i) == ' '
			if afterBlank && count >= full {
				break
			}
			i = phoneMark(s, i, count)
		}
		if count < least {
			return none
		}
		return end
	}}
}

// phoneGroup returns where the digits of the group at i start, and where the group ends, or none.
func phoneGroup(s *scanner, i int, first bool) (start, end int) {
	bracket := s.at(i) == '('
	if bracket {
		i++
	}
	if first && s.at(i) == '+' {
		if i++; s.at(i) == ' ' {
			i++
		}
		if !bracket && s.at(i) == '(' {
			bracket, i = true, i+1
		}
	}
	end = s.skip(i, digit)
	switch {
	case end == i, bracket && (s.at(end) != ')' || end-i > 5):
		return i, none
	case bracket:
		return i, end + 1
	}
	return i, end
}

// phoneMark steps over the separator after a group. A slash or a spaced dash
// follows only an area code: later it would start another number.
func phoneMark(s *scanner, i, count int) int {
	const longestPrefix = 7
	if next := s.skip(i, blank); count < longestPrefix && next-i <= 1 && (s.at(next) == '/' || s.at(next) == '-') {
		if s.at(next+1) == ' ' {
			next++
		}
		return next + 1
	}
	if b := s.at(i); b == ' ' || b == '-' || b == '.' {
		return i + 1
	}
	return i
}
