package rules

import "sync"

// numerals are the patterns for numbers, as people of many countries write them.
type numerals struct {
	// figure is digits, with any grouping and decimal mark: 1,234.50, 1.234,50, 1 234,50, 1'234.50, 12,34,567.
	figure pattern
	// spaced is a figure in the SI style, 1 234.50, which needs a currency to be told from two numbers.
	spaced pattern
	// price is a figure with two decimals.
	price pattern
	// scaled is a figure with an optional "million" or 万.
	scaled pattern
	// english is a number in words: two hundred and fifty.
	english pattern
	// chinese is a number in ordinary or bankers' characters: 三百二十, 壹万贰仟.
	chinese pattern
	// to joins the ends of a range.
	to pattern
}

func newNumerals() *numerals {
	grouped := func(marks, point string) pattern {
		return seq(digits(1, 3), repeat(1, 6, char(marks), digits(3, 3)), opt(char(point), digits(1, 8)))
	}
	figure := alt(
		seq(digits(1, 15), opt(alt(seq(char("."), digits(1, 10)), seq(char(","), digits(1, 2))))),
		grouped(",'", "."),
		grouped(".", ","),
		seq(grouped(" ", ","), not(char("."), digits(1, 8))), // "4 101.76" is a count and a price
		seq(digits(1, 2), repeat(1, 4, char(","), digits(2, 2)), char(","), digits(3, 3), opt(char("."), digits(1, 2))),
		seq(char("."), when(func(s *scanner, i int) bool { return !alnum.has(s.at(i-2)) && s.at(i-2) != '.' && s.at(i-2) < 0x80 }), digits(1, 6)),
	).remembered(figureMemo)
	scale := alt(
		words(`hundred thousand million millions billion billions trillion mln mn bn bln mio mio. mrd mrd. lakh lakhs crore crores`),
		seq(opt(words(`多 余 餘`)), repeat(1, 3, words(`万 萬 亿 億 千 百`))),
	)
	small := words(`one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
		seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety`)
	large := words(`hundred thousand million billion trillion lakh crore`)
	han := words(`〇 ○ 零 一 二 两 兩 三 四 五 六 七 八 九 十 百 千 万 萬 亿 億 壹 贰 貳 叁 參 肆 伍 陆 陸 柒 捌 玖 拾 佰 仟`)
	return &numerals{
		figure: figure,
		spaced: grouped(" ", "."),
		price: figure.where(func(text []byte) bool {
			n := len(text) - len(".00")
			return n > 0 && (text[n] == '.' || text[n] == ',')
		}),
		scaled: seq(figure, opt(alt(space, gap, char("-")), scale), opt(words(`多 余 餘`))).remembered(scaledMemo),
		english: seq(alt(small, seq(words(`a half~a`), space, large)),
			repeat(0, 16, alt(space, char("-"), seq(space, words(`and`), space)), alt(small, large))),
		chinese: seq(alt(han, seq(words(`数 數 几 幾 上`), words(`十 百 千 万 萬 亿 億`))),
			repeat(0, 24, alt(han, seq(words(`点 多 余 几`), han))), opt(words(`多 余 几`))),
		to: seq(gap, alt(char("-~"), words(`至 到`)), gap),
	}
}

// measure matches a unit of weight, size, energy or packing.
var measure = sync.OnceValue(func() pattern {
	return alt(
		words(`kg kgs kgm kilo kilos kilogram kilograms kilogramme kilogrammes gram grams gr mg mcg lb lbs oz ounce ounces
			ton tons tonne tonnes metric~ton metric~tons metric~tonne metric~tonnes short~tons mt mts cwt carat carats
			litre litres liter liters ltr ltrs ml cl hl gal gallon gallons fl~oz barrel barrels bbl bbls bushel bushels
			mm cm km metre metres meter meters mtr mtrs kilometre kilometres kilometer kilometers
			mile miles ft feet foot inch inches yd yds yard yards
			m2 m² m3 m³ cbm sqm sqft sq~m sq~ft sq.~m sq.~ft sq.ft cu~ft square~feet square~foot square~metres square~meters
			cubic~feet cubic~metres cubic~meters acre acres hectare hectares ldm teu teus feu kw kwh mw mwh gw gwh °c °f
			pc pcs pce pces piece pieces unit units ea item items set sets pair pairs dozen doz dz lot lots stk stuck
			pallet pallets plt plts skid skids carton cartons ctn ctns box boxes case cases crate crates pack packs pkg pkgs pkt pkts
			packet packets package packages parcel parcels colli bag bags sack sacks bale bales bundle bundles drum drums keg kegs
			roll rolls reel reels coil coils sheet sheets ream reams bottle bottles btl btls can cans tin tins jar jars tube tubes
			tray trays vial vials container containers truckload truckloads copies shares`),
		seq(exact(`g t m l L`), not(char("&'/-"))),
		words(`公斤 千克 克 毫克 斤 吨 噸 公吨 磅 盎司 升 公升 毫升 加仑 米 厘米 毫米 公分 公里 千米 英里 英尺 英寸 平方米 平米 平方公里 立方米 立方 亩 公顷
			千瓦 千瓦时 兆瓦 件 箱 台 臺 套 只 支 瓶 袋 包 盒 桶 罐 卷 捆 张 張 辆 輛 架 艘 块 片 根 双 雙 副 托 托盘 柜 个 個 股 份 枚 颗 批 标箱`),
	)
})

// isCounted reports whether a unit follows the number that ends at i.
func isCounted(s *scanner, i int) bool { return measure().match(s, s.skip(i, blank)) != none }
