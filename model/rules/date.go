package rules

import "sealbook/internal/entity"

// dates are the parts of dates that other patterns must tell from their own values.
type dates struct {
	// numeric is a whole date in digits: 2026-03-01, 1.3.2026, 03/01/26.
	numeric pattern
	// clock is a time of day: 14:30, 2:30:15 pm UTC.
	clock pattern
}

var (
	year     = between(1700, 2199, 4)
	monthNum = between(1, 12, 2)
	dayNum   = between(1, 31, 2)
)

func newDates() *dates {
	var numeric []pattern
	for _, mark := range []string{"-", "/", "."} {
		sep := char(mark)
		dayAndMonth := alt(seq(dayNum, sep, monthNum), seq(monthNum, sep, dayNum))
		short := seq(alt(seq(dayAndMonth, sep, digits(2, 2)), seq(digits(2, 2), sep, monthNum, sep, dayNum)), not(sep, digits(1, 9)))
		if mark != "/" { // 1.2.10 is a version, and 3-1-12 a house in Japan
			short = short.where(hasDigits(6))
		}
		numeric = append(numeric, seq(year, sep, monthNum, sep, dayNum), seq(dayAndMonth, sep, year), short)
	}
	numeric = append(numeric, seq(dayNum, char("."), gap, monthNum, char("."), gap, year))

	sixty := between(0, 60, 2).where(hasDigits(2))
	meridiem := seq(gap, words(`am pm a.m. p.m. a.m p.m o'clock`))
	offset := seq(char("+-"), alt(shape("99:99"), digits(4, 4)))
	zone := alt(exact(`Z`), offset, seq(gap, exact(`UTC GMT CET CEST EET BST EST EDT CST CDT MST MDT PST PDT ET PT IST JST HKT SGT AEST`),
		opt(alt(offset, seq(char("+-"), digits(1, 2))))))
	hour := between(0, 24, 2)
	return &dates{
		numeric: seq(before(digits(1, 4), char("-/.")), alt(numeric...)).remembered(numericDateMemo),
		clock: alt(
			seq(hour, char(":"), sixty, opt(char(":"), sixty, opt(char(".,"), digits(1, 9)), opt(zone)), opt(meridiem), opt(not(char("-")), zone)),
			seq(between(1, 12, 2), opt(char("."), sixty), meridiem),
			seq(hour, exact(`h`), sixty),
		).remembered(clockMemo),
	}
}

const (
	englishMonths = `january february march april may june july august september october november december`
	otherMonths   = `jan feb mar apr jun jul aug sep sept oct nov dec
		januar februar märz mai juni juli oktober okt dezember dez januari februari maart mei augustus
		janvier février mars avril juin juillet août septembre octobre novembre décembre
		enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
		gennaio febbraio aprile maggio giugno luglio settembre ottobre dicembre
		janeiro fevereiro março maio junho julho setembro outubro novembro dezembro`
	weekdays = `monday tuesday wednesday thursday friday saturday sunday`
)

func addDates(g *grammar, n *numerals, d *dates) {
	month := words(englishMonths + " " + otherMonths)
	day := seq(dayNum, opt(words(`st nd rd th er`)))
	comma := alt(seq(gap, char(","), alt(space, gap)), space)
	dash := char("-/.")
	longYear := seq(opt(char(".")), alt(comma, gap, seq(space, words(`of de`), space)), year, not(when(isCounted)))
	days := seq(day, opt(alt(n.to, seq(space, words(`to and`), space)), day))
	dayMonth := seq(days, opt(char(".")), alt(space, gap), opt(words(`of day~of de`), space))
	// 3rd of March 2026, 3 Mar 26, 03-MAR-26, March 3, 2026, March 3, March 2026, 2026-Mar-03.
	written := alt(
		seq(dayMonth, month, longYear),
		seq(dayMonth, capital, month, opt(alt(char(" "), gap), digits(2, 2), edge, not(gap, alt(wordNext, char(":"))))),
		seq(day, dash, month, opt(char("-/._"), alt(year, digits(2, 2)))),
		seq(month, opt(char(".")), alt(space, gap, dash), opt(words(`the`), space), days, alt(longYear, seq(dash, year))),
		seq(capital, month, opt(char(".")), alt(space, gap), opt(words(`the`), space), days, edge, not(char(":%")), not(when(isCounted))),
		seq(month, alt(longYear, seq(dash, year), seq(gap, char("-'"), digits(2, 2)))),
		seq(year, alt(dash, char(" ")), month, alt(dash, char(" ")), day),
	)
	weekday := words(weekdays + ` mon tue tues wed thu thur thurs fri sat sun`)
	compact := digits(8, 8).where(isCompactDate)
	g.rule(entity.DateTime, distinct, alt(apart, afterRange), alt(
		seq(opt(weekday, opt(char(".")), comma), alt(written, d.numeric), opt(alt(exact(`T`), comma), d.clock)),
		seq(compact, exact(`T`), digits(4, 6), opt(exact(`Z`))),
	), edge)
	g.rule(entity.DateTime, Sure, alt(apart, afterRange), not(afterColon), d.clock, edge, not(char(":"), run(hex, "", 1, 4)))

	// Friday, next week, thirty (30) days, Q3 2026, fiscal 2021, week 12, 2026-03, 03/2026.
	period := words(`day days week weeks month months year years hour hours hrs minute minutes mins quarter quarters`)
	g.rule(entity.DateTime, Likely, apart, alt(
		words(weekdays+` today tomorrow yesterday tonight`),
		seq(words(`last next this`), space,
			alt(words(weekdays+` week weekend month quarter year morning afternoon evening`), seq(capital, words(englishMonths)))),
		seq(alt(digits(1, 3), n.english), opt(n.to, digits(1, 3)), opt(gap, char("("), digits(1, 3), char(")")), alt(space, char("-")),
			opt(words(`business working calendar banking`), space), period, opt(space, words(`ago`))),
		seq(alt(exact(`Q1 Q2 Q3 Q4 H1 H2`), seq(words(`first second third fourth`), space, words(`quarter half`), opt(space, words(`of`)))),
			alt(space, char("-/")), opt(words(`fiscal fy`), gap), year),
		seq(words(`fiscal fiscal~year fiscal~years financial~year fy`), gap, alt(year, digits(2, 2)), opt(char("/-"), digits(2, 4))),
		seq(alt(words(`week cw kw`), seq(year, exact(`-W`))), gap, between(1, 53, 2), opt(char("/"), year)),
		seq(year, alt(seq(char("-/"), monthNum.where(hasDigits(2))), seq(opt(char("- ")), exact(`Q1 Q2 Q3 Q4`))), not(dash, digits(1, 20))),
		seq(monthNum, char("/"), year),
	), edge)
	g.rule(entity.DateTime, weak, alt(apart, afterRange), alt(
		seq(not(afterColon), between(1900, 2059, 4), not(alt(measure(), words(`人 名 位 家 多 余 万 亿 号 室 次 户 条`))),
			not(char("-/"), not(year), digits(3, 20)), notAlone),
		seq(year, exact(`s 's`)),
		seq(not(words(`may`)), capital, words(englishMonths)),
	), edge)
	g.cue(entity.DateTime, words(`date dated datum fecha dob born birthday expiry expires expiration exp valid~until valid~thru eta etd year
		timestamp 日期 时间 時間 有效期 生日 年份`), alt(
		d.numeric, compact, digits(12, 14).where(isCompactDate), year, seq(dayNum, char("/"), digits(2, 2), not(char("/")))))
	addChineseDates(g, n, d)
}

// afterRange holds after the dash of a range of dates or times: 9:00-17:30.
var afterRange = when(func(s *scanner, i int) bool {
	last := len(s.found) - 1
	return s.at(i-1) == '-' && last >= 0 && s.found[last].End == i-1 && s.found[last].Type == entity.DateTime
})

var afterColon = when(func(s *scanner, i int) bool { return s.at(i-1) == ':' && digit.has(s.at(i-2)) })

// notAlone holds unless the number that ends here is all of its field: a cell "2000" is seldom a year.
var notAlone = when(func(s *scanner, i int) bool { return i < len(s.text) || s.original(i) > len("2000") })

// isCompactDate reports whether text starts with a date as YYYYMMDD.
func isCompactDate(text []byte) bool {
	y, m, d := atoi(text[:4]), atoi(text[4:6]), atoi(text[6:8])
	return y >= 1900 && y <= 2099 && m >= 1 && m <= 12 && d >= 1 && d <= 31
}
