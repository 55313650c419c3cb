package rules

import "sealbook/internal/entity"

// addIdentity adds the numbers that states give to people and their vehicles.
func addIdentity(g *grammar, _ *numerals, d *dates) {
	resident := alt(seq(shape("99999999999999999"), char("0123456789Xx")), seq(shape("999999 99999999 999"), char("0123456789Xx")))
	insurance := shape("AA999999|AA 999999 |AA 99 99 99 ")
	born := func(text []byte) bool { return text[0] != '0' && (text[6] == ' ' || isCompactDate(text[6:])) }
	g.rule(entity.NationalID, proven, apart, resident.where(born).where(passesResidentID), edge)
	g.rule(entity.NationalID, Likely, apart, alt(
		resident.where(born),
		// The United Kingdom, Hong Kong, Brazil, Italy, Malaysia and South Korea.
		seq(insurance, char("ABCD")),
		shape("A999999(X)|AA999999(X)|999.999.999-99|AAAAAA99A99A999A|999999-99-9999|999999-9999999"),
		seq(char("STFG"), shape("9999999A")), // Singapore
	), edge)
	g.cue(entity.NationalID, alt(
		words(`passport passports national~id national~identity national~identification national~insurance identity~card id~card nino nric hkid
			aadhaar cpf dni nie curp pesel bsn personnummer social~insurance driver's~license driver's~licence drivers~license driver~license
			driving~licence driving~license resident~id 身份证 身份證 身分證 身份号码 护照 護照 驾驶证 驾照 证件号 證件號 通行证`),
		numbered(`identity identification personal citizen nhs ni ic`),
	), not(d.numeric, edge), spacedCode(6, 20).where(hasDigits(4)))

	g.rule(entity.USSSN, Sure, apart, shape("999-99-9999").where(isIssuedSSN), edge, not(char("-"), digits(1, 20)))
	g.rule(entity.USSSN, weak, apart, shape("999 99 9999|999 999 999|999999999"), edge)
	g.cue(entity.USSSN, words(`ssn ssns ss# social~security 社会安全号 社会保障号`),
		alt(spacedCode(9, 9).where(hasDigits(6)), seq(insurance, shape("A")), seq(words(`xxx-xx-`), digits(4, 4))))

	province := words(`京 津 沪 渝 冀 豫 云 辽 黑 湘 皖 鲁 新 苏 浙 赣 鄂 桂 甘 晋 蒙 陕 吉 闽 贵 粤 青 藏 川 宁 琼`)
	g.rule(entity.LicensePlate, distinct, province, shape("A"), opt(words(`· • - .`)), gap,
		alt(run(upper|digit, "", 5, 6), seq(shape("XXXX"), words(`挂 学 警 港 澳`))).where(hasDigits(2)), edge)
	// The United Kingdom and France.
	g.rule(entity.LicensePlate, weak, apart, shape("AA99 AAA|AA-999-AA"), edge)
	group := run(upper|digit, "", 1, 12)
	g.cue(entity.LicensePlate, alt(
		words(`plate plates numberplate vehicle~registration vehicle~reg car~registration vrn vrm kennzeichen immatriculation 车牌 車牌 车号 牌照`),
		numbered(`vehicle truck lorry trailer car`),
	), opt(province), seq(group, repeat(0, 4, alt(char("-"), seq(char(" "), not(run(upper, "", 4, 40)))), group, edge)).where(func(text []byte) bool {
		return digit.count(text) > 0 && alnum.count(text) >= 4
	}))
}

// isIssuedSSN rejects the areas, groups and serials that are never given out.
func isIssuedSSN(text []byte) bool {
	area := atoi(text[:3])
	return area != 0 && area != 666 && atoi(text[4:6]) != 0 && atoi(text[7:]) != 0
}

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

// addCompanies adds the numbers of businesses: for tax, in registers and on exchanges.
func addCompanies(g *grammar, _ *numerals, d *dates) {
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
