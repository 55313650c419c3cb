package rules

import "sealbook/internal/entity"

// currencyCodes are those of ISO 4217, less the ones that are everyday words in capitals (ALL, TOP, CUP).
const currencyCodes = `AED AFN AMD ANG AOA ARS AUD AZN BAM BBD BDT BGN BHD BMD BND BOB BRL BSD BWP BYN BZD CAD CDF CHF CLP CNH CNY COP CRC CZK
	DKK DOP DZD EGP ETB EUR FJD GBP GEL GHS GTQ HKD HNL HRK HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KHR KRW KWD KZT LAK LBP LKR
	MAD MDL MKD MMK MNT MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RMB RON RSD RUB RWF
	SAR SEK SGD THB TND TRY TTD TWD NTD TZS UAH UGX USD UYU UZS VES VND XAF XCD XOF XPF YER ZAR ZMW DEM FRF BTC ETH USDT
	usd eur gbp cny rmb chf jpy inr aud cad hkd sgd Usd Eur`

const currencySigns = `$ € £ ¥ ₹ ₩ ₽ ₺ ₫ ₱ ₪ ₦ ₴ ฿ US$ U.S.$ US~$ A$ AU$ C$ CA$ CAN$ HK$ NT$ NZ$ S$ SG$ R$ MX$ CN¥ JP¥ RMB¥`

const chineseCurrencies = `人民币 人民幣 美元 美金 欧元 歐元 英镑 英鎊 日元 日圆 港元 港币 港幣 澳元 加元 韩元 新元 新台币 新台幣 台币 卢布 卢比 泰铢
	法郎 瑞郎 瑞士法郎 马克 新加坡元 澳门元 林吉特 越南盾 比索 里拉 克朗`

func addAmounts(g *grammar, n *numerals, _ *dates) {
	counted := when(isCounted)
	// %2F is an escape in a URL.
	percent := seq(gap, not(char("%"), before(run(hex, "", 2, 40))),
		words(`% ‰ percent per~cent pct percentage~point percentage~points basis~point basis~points bps 个百分点 個百分點`))
	addMoney(g, n, not(alt(counted, percent)))

	signed := seq(opt(char("-+")), n.figure, opt(n.to, n.figure))
	g.rule(entity.Percent, distinct, apart, alt(
		seq(alt(signed, n.english), percent),
		seq(words(`百分之 千分之`), alt(n.chinese, n.figure)),
	))
	g.cue(entity.Percent, words(`percent percentage tax~rate vat~rate interest~rate discount~rate 税率 利率 折扣率`), n.figure, not(gap, wordNext))

	times := seq(gap, words(`x × *`), gap)
	size := seq(n.scaled, opt(n.to, n.scaled), repeat(0, 2, times, n.figure))
	// 一个 and 一件 are articles, and 第3批 and 3个月 count no goods.
	several := n.chinese.where(func(text []byte) bool { return len(text) > hanSize })
	afterEscape := when(func(s *scanner, i int) bool { return s.at(i-2) == '\x1b' || s.at(i-1) == ';' && digit.has(s.at(i-2)) })
	g.rule(entity.Quantity, Likely, apart, notAfter(`第`), not(afterEscape, digits(1, 3), char("m")), alt(
		seq(size, alt(gap, char("-")), not(words(`个月 個月 个工作日 个小时 个星期 个季度 个交易日 块钱`)), measure()),
		seq(n.english, space, not(words(`can`)), measure()),
		seq(several, measure()),
		seq(digits(1, 3), times, words(`20 40 45`), opt(char("'")), gap, words(`ft gp hq hc dc dv rf ot`)),
	), edge)
	// Whether pounds are money is for the network to say.
	g.rule(entity.Quantity, weak, apart, n.scaled, space, words(`pound pounds`), edge)
	g.cue(entity.Quantity, words(`qty qnty quantity quantities weight gross~weight net~weight volume menge anzahl quantite cantidad
		数量 數量 件数 箱数 重量 毛重 净重 淨重 体积`), n.scaled, not(percent), opt(gap, measure()))
}

func addMoney(g *grammar, n *numerals, uncounted pattern) {
	codes, signs, chinese := exact(currencyCodes), exact(currencySigns), words(chineseCurrencies)
	names := seq(
		opt(words(`us u.s. united~states canadian australian hong~kong singapore new~zealand swiss french british japanese
			chinese indian mexican swedish danish norwegian german`), space),
		words(`dollar dollars euro euros pounds~sterling sterling yuan renminbi yen rupee rupees franc francs peso pesos ringgit rupiah baht
			dirham dirhams riyal riyals rand rouble roubles ruble rubles krona kronor krone kroner crowns zloty zlotys lira lire reais naira
			shillings dinars marks guilders cent cents pence bucks quid stg`))
	bare := seq(n.scaled, opt(alt(words(`k m mm b bn`), exact(`,- .- /-`))))
	amount := alt(bare, n.spaced)

	// "EUR 5", "$2.5 million", "人民币500元"
	yuan := seq(words(`元 圆 圓 块钱 円`), opt(words(`人民币 人民幣 港币 整 正`)))
	prefix := alt(seq(codes, opt(gap, signs)), signs, seq(chinese, opt(char(":")), opt(gap, signs)),
		exact(`RM Rs Rs. RS. Rp Rp. kr kr. Kr. Fr. SFr. Ksh KSh Dhs Euro EURO`))
	spacedScale := seq(char(" "), exact(`M B K m`), edge, not(char("&-")))
	upTo := seq(char("-~"), amount, edge, uncounted)
	again := seq(gap, alt(yuan, names, seq(codes, not(gap, n.figure))))
	exactly := seq(words(`整`), not(words(`体 个 理 合 车 箱`)))
	// BHD after SDN closes a Malaysian company's name.
	prefixed := seq(notAfter(`sdn`), opt(char("-")), prefix, gap, opt(char("-")), amount,
		opt(spacedScale), opt(upTo), opt(again), opt(exactly))

	// "5 EUR", "1.234,50 €", "3万元". In "2 USD 10.00" the currency belongs to the second number.
	suffix := alt(codes, signs, exact(`¢ zł Kč kr Ft lei 원`))
	stolen := seq(digits(1, 4), gap, suffix, gap, n.figure, edge, uncounted, not(gap, suffix), not(char("/-:")))
	suffixed := seq(not(stolen), opt(char("-")), amount, opt(n.to, amount), alt(
		seq(gap, suffix, not(digits(1, 15))),
		seq(gap, alt(yuan, chinese), not(words(`旦 素 件 宵 月`))),
		seq(alt(space, gap, char("-")), names),
	))

	cents := seq(space, words(`and`), space, alt(seq(n.english, space, words(`cents`)), shape("99/100")))
	spelled := alt(
		seq(opt(alt(codes, names), space), n.english, opt(cents), space, names, opt(cents), opt(space, words(`only`))),
		seq(alt(codes, names), space, n.english, opt(cents), opt(space, words(`only`))),
		// 一元化 and 三元里 hold no amount, nor does a street's 二单元.
		seq(opt(chinese, opt(words(`(大写) 大写`)), opt(char(":"))), n.chinese, alt(yuan, chinese), not(words(`化 里 桥 论 旦 素 区 路 街 镇 村`)),
			opt(n.chinese, words(`角`)), opt(n.chinese, words(`分`)), opt(words(`整 正`))),
	)
	g.rule(entity.Money, distinct, alt(seq(not(char("-")), before(signs)), apart, afterDash), alt(prefixed, suffixed, spelled), edge)

	g.cue(entity.Money, words(`total totals subtotal sub-total amount amt price prices cost costs fee fees charge charges balance deposit
		paid payable payment cash change discount rounding freight salary wage rent premium refund budget revenue tax vat gst
		betrag gesamt summe preis netto brutto montant prix importe precio totaal bedrag
		金额 金額 价格 價格 单价 單價 总价 總價 总额 總額 合计 合計 小计 总计 价税合计 税额 货款 运费 费用 余额 报价 售价 定金 工资 应付 实付 应收 实收`),
		alt(n.price, seq(not(digits(9, 40)), bare, not(gap, alt(wordNext, digits(1, 15))), not(char("/:-)")))), uncounted)
	// The columns of a receipt: see [scanner.dropUnsupported].
	g.rule(entity.Money, weak, apart, notAfter(`section sections clause article exhibit paragraph schedule item rule version v no`),
		when(func(s *scanner, i int) bool {
			return i > 0 && !newline.has(s.at(i-1)) || s.at(s.skip(i, digit)+len(".00")) != ' '
		}),
		n.price, edge, uncounted, not(gap, alt(run(lower, "", 2, 30), char("("), words(`倍 万 亿 点`))))
}

// afterDash holds at a currency that follows a dash, as in "USD 5-USD 10".
var afterDash = when(func(s *scanner, i int) bool { return s.at(i-1) == '-' && !digit.has(s.at(i)) })
