package rules

import "sealbook/internal/entity"

// vatLayouts lists the prefixes of VAT numbers by the layout of what follows them.
var vatLayouts = map[string]string{
	"99999999":                "ATU CZ DK FI HU LU MT RO SI",
	"999999999|999 9999 99":   "BG DE EE EL GB LT PT",
	"9999999999|9999.999.999": "BE PL SK",
	"99999999999":             "HR IT LV",
	"999999999999":            "SE",
	"99999999A|9999999A":      "CY IE",
	"X9999999X":               "ES",
	"XX999999999":             "FR",
	"999999999B99":            "NL",
	"999999999AAA":            "NO",
	"-999.999.999":            "CHE",
}

// addCompanyNumbers adds the numbers of businesses: for tax, in registers and on exchanges.
func addCompanyNumbers(g *grammar, _ *numerals, d *dates) {
	taxNumbers := []pattern{shape("99AAAAA9999AXZX|99.999.999/9999-99")} // India, Brazil
	for layout, countries := range vatLayouts {
		taxNumbers = append(taxNumbers, seq(exact(countries), opt(char(" ")), shape(layout)))
	}
	g.rule(entity.TaxID, Sure, apart, alt(taxNumbers...), edge)
	g.rule(entity.TaxID, Likely, apart, shape("99-9999999"), edge, not(char("-")))
	number := seq(not(d.numeric, edge), spacedCode(6, 24).where(hasDigits(5)).where(isNotDecimal))
	g.cue(entity.TaxID, alt(
		words(`vatin ein fein tin itin gstin utr abn tfn trn nif cif nip rfc cuit cnpj npwp
			ust-id ust-idnr ust.-idnr ustid ust-id-nr steuernummer st.-nr
			p.iva partita~iva taxpayer employer~identification tax~identification tax~registration vat~registration vat~reg gst~reg
			gst~registration vat~identification 税号 稅號 纳税人识别号 納稅人識別號 税务登记号 统一编号 統一編號`),
		numbered(`tax sst hst pan`),
		seq(words(`vat gst tva btw iva mwst uid`), alt(link().marker, before(run(blank, ":", 0, 3), alt(shape("AA"), digits(8, 20))))),
	), number)

	g.rule(entity.CompanyID, proven, apart, alt(
		shape("XX999999XXXXXXXXXX").where(passesCreditCode).where(func(text []byte) bool { return text[0] == '9' || upper.count(text) > 0 }),
		shape("XXXXXXXXXXXXXXXXXX99").where(passesLEI).where(func(text []byte) bool { return upper.count(text) > 1 }),
	), edge)
	g.rule(entity.CompanyID, distinct, apart, alt(
		seq(digits(4, 6), char("."), words(`sh sz bj hk ss tw`)),
		seq(exact(`SH SZ HK`), digits(5, 6)),
		seq(exact(`HRB HRA`), gap, digits(3, 6)),
		shape("99-999-9999"), // DUNS
	), edge)
	g.cue(entity.CompanyID, alt(
		words(`duns d-u-n-s lei siren siret kvk crn acn uen cin cik cvr eori uscc usci company~registration business~registration
			commercial~register social~credit~code organisationsnummer 信用代码 信用代碼 组织机构代码 注册号 註冊號 营业执照`),
		numbered(`company co co.~reg co~reg business registration registered reg org organisation organization enterprise charity`),
	), number)
	g.cue(entity.CompanyID, alt(
		words(`stock~code ticker ticker~symbol 股票代码 证券代码 股份代号 股份代號 證券代碼`),
		seq(exact(`NASDAQ Nasdaq NYSE AMEX LSE TSX ASX HKEX SEHK SSE SZSE OTCQB OTCQX`), gap, char(":")),
	), alt(digits(4, 6), run(upper, "", 1, 5)), opt(char("."), run(upper, "", 1, 2)))
}
