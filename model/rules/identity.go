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
