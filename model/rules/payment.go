package rules

import (
	"bytes"
	"strings"

	"golang.org/x/text/language"

	"sealbook/internal/entity"
)

func addPayment(g *grammar, _ *numerals, d *dates) {
	number := iban()
	g.rule(entity.IBAN, proven, apart, number.where(passesIBAN), edge)
	// A mistyped IBAN is as sensitive as a right one.
	g.cue(entity.IBAN, words(`iban`), alt(number, seq(not(number, edge), before(shape("AA99")), spacedCode(15, 34))))

	bic := alt(shape("AAAAAAXX|AAAAAAXXXXX|AAAA AA XX|AAAA AA XX XXX")).where(hasCountry)
	g.cue(entity.BIC, words(`bic swift swift/bic bic/swift swift-bic swift~bic swiftcode swift~address`),
		alt(seq(bic, edge), shape("AAAAAAXX").where(hasCountry)))
	// Without a cue it must follow an IBAN, or not read as a word with a number: SUMMER26.
	afterIBAN := when(func(s *scanner, i int) bool {
		last := len(s.found) - 1
		return last >= 0 && s.found[last].Type == entity.IBAN && i-s.found[last].End <= len(" / ")
	})
	unlikeWord := before(alt(shape("AAAAAA9A"), seq(shape("AAAAAAXX"), repeat(3, 3, char("X")))))
	g.rule(entity.BIC, Likely, apart, alt(afterIBAN, unlikeWord), shape("AAAAAAXXXXX|AAAAAAXX").where(hasCountry), edge)

	var groups []pattern
	for _, mark := range []string{" ", "-"} {
		layouts := "9999 9999 9999 9999|9999 999999 99999|9999 999999 9999|9999 9999 9999 999|9999 9999 9999 99"
		groups = append(groups, shape(strings.ReplaceAll(layouts, " ", mark)))
	}
	card := alt(digits(13, 19), seq(alt(groups...), edge))
	long := shape("9999 9999 9999 9999 999|9999-9999-9999-9999-999|999999 9999999999999")
	g.rule(entity.CreditCard, distinct, apart, alt(card.where(isCard), long.where(isCard)), edge, not(char("-"), digits(1, 20)))
	masked := seq(run(digit, "*xX", 4, 19), repeat(0, 3, char(" -"), run(digit, "*xX", 4, 6))).where(func(text []byte) bool {
		return digit.count(text) >= 4 && digit.count(text) < alnum.count(text)+strings.Count(string(text), "*")
	})
	g.cue(entity.CreditCard, words(`card cards creditcard cc visa mastercard amex unionpay 卡号 卡號 信用卡 银行卡 銀行卡 借记卡`),
		alt(card, long.where(passesLuhn), masked))
	g.cue(entity.CreditCard, words(`card~ending card~ending~in card~ends~in 尾号`), digits(4, 4))

	g.cue(entity.BankAccount, alt(
		words(`account accounts acct acc a/c konto kontonummer kto compte cuenta rekening sort~code routing aba rtn bsb blz ifsc clabe bankgiro
			账号 帐号 賬號 帳號 账户 帐户 賬戶 帳戶 银行账号 行号 联行号`),
		numbered(`bank transit`),
	), alt(shape("99-99-99"), seq(not(d.numeric, edge), spacedCode(6, 30).where(hasDigits(5)).where(isNotDecimal))))
}

// isNotDecimal rejects a price or the number of a clause: one point, before one or two last digits.
func isNotDecimal(text []byte) bool {
	_, fraction, found := bytes.Cut(text, []byte("."))
	return !found || len(fraction) > 2 || digit.count(fraction) != len(fraction)
}

// ibanLengths lists the countries of the IBAN registry by the length of their numbers.
var ibanLengths = [...]string{
	15: "NO", 16: "BE", 18: "DK FI FK FO GL NL SD", 19: "MK SI", 20: "AT BA EE KZ LT LU MN XK", 21: "CH HR LI LV",
	22: "BG BH CR DE GB GE IE ME RS VA", 23: "AE GI IL IQ OM SO TL", 24: "AD CZ ES MD PK RO SA SE SK TN VG", 25: "LY PT ST",
	26: "IS TR", 27: "BI DJ FR GR IT MC MR SM", 28: "AL AZ BY CY DO GT HN HU LB NI PL SV", 29: "BR EG PS QA UA",
	30: "JO KW MU YE", 31: "MT SC", 32: "LC", 33: "RU",
}

// iban matches as many characters as the country's numbers have, so that the next word never joins one.
func iban() pattern {
	countries := newLexicon(false)
	for length, list := range ibanLengths {
		countries.addList(list, length)
	}
	return pattern{first: countries.first, match: func(s *scanner, i int) int {
		end, length := countries.longest(&s.folded, i)
		if end == none || !digit.has(s.at(end)) || !digit.has(s.at(end+1)) {
			return none
		}
		for range length - len("DE") {
			if white.has(s.at(end)) || s.at(end) == '-' {
				end++
			}
			if !alnum.has(s.at(end)) {
				return none
			}
			end++
		}
		return end
	}}
}

// hasCountry reports whether a BIC names a country after its bank code.
func hasCountry(bic []byte) bool {
	region, err := language.ParseRegion(strings.TrimSpace(string(bic[4:]))[:2])
	return err == nil && region.IsCountry()
}

// cardSchemes are the ranges of the first four digits, with the lengths that each scheme issues.
var cardSchemes = []struct{ low, high, shortest, longest int }{
	{2200, 2720, 16, 16}, // Mir, Mastercard
	{3000, 3059, 14, 14}, // Diners Club
	{3400, 3499, 15, 15}, // American Express
	{3528, 3589, 16, 19}, // JCB
	{3600, 3699, 14, 14}, // Diners Club
	{3700, 3799, 15, 15}, // American Express
	{3800, 3999, 14, 16}, // Diners Club
	{4000, 4999, 16, 16}, // Visa
	{4000, 4999, 19, 19},
	{5000, 5899, 16, 16}, // Mastercard, Maestro
	{6000, 6799, 16, 19}, // Discover, UnionPay, RuPay, Maestro
}

// isCard asks for an issuer and its length as well as the check digit, which one number in ten passes.
func isCard(text []byte) bool {
	issuer, length := atoi(text[:4]), digit.count(text)
	for _, scheme := range cardSchemes {
		if issuer >= scheme.low && issuer <= scheme.high && length >= scheme.shortest && length <= scheme.longest {
			return passesLuhn(text)
		}
	}
	return false
}
