package rules

import "sealbook/internal/entity"

// addChineseDates reads a date from its largest part down: 2026年, 3月, 1日, 下午, 3点, 20分.
func addChineseDates(g *grammar, n *numerals, d *dates) {
	han := words(`〇 ○ 零 一 二 三 四 五 六 七 八 九`)
	upTo59 := alt(han, words(`两`), seq(opt(han), words(`十 廿`), opt(han)))
	count := func(figure pattern, unit string) pattern {
		one := alt(figure, upTo59)
		return seq(one, opt(n.to, one), gap, words(unit))
	}
	part := words(`初 底 末 中旬 上旬 下旬 年初 年底 年末 年中 上半年 下半年`)
	fullYear := seq(alt(seq(digits(4, 4), opt(n.to, year)), repeat(4, 4, han)), gap, words(`年 年度 财年 年代`))
	nearYear := words(`今年 去年 明年 前年 上年 本年 次年 同年 当年 上年度 本年度`)
	month := count(monthNum, `月 月份`)
	nearMonth := words(`本月 上月 下月 当月 次月 同月 上个月 下个月 这个月`)
	day := count(dayNum, `日 号 號`)
	nearDay := alt(words(`今天 今日 昨天 昨日 明天 明日 前天 前日 后天 当天 当日 次日 翌日 今晚 昨晚 当晚 明晚 今晨 今早 明早 昨夜`),
		seq(opt(words(`本 上 下 这 上个 下个`)), words(`周 週 星期 礼拜`), words(`一 二 三 四 五 六 日 天 末`)))
	dayPart := words(`凌晨 清晨 早晨 早上 早间 上午 中午 午间 下午 傍晚 晚上 晚间 夜间 深夜 半夜`)
	hour := count(between(0, 24, 2), `点 點 时 時 点钟`)
	minutes := alt(seq(count(digits(1, 2), `分`), opt(count(digits(1, 2), `秒`))), words(`半 整`))
	clock := alt(seq(hour, opt(minutes)), d.clock)
	evening := seq(words(`晚`), not(words(`会 报 餐`)))
	time := opt(alt(seq(gap, alt(dayPart, evening), opt(clock)), seq(gap, clock)))
	quarter := seq(opt(words(`第 前`)), words(`一 二 三 四 1 2 3 4`), words(`季度`))
	duration := alt(seq(digits(1, 4), opt(n.to, digits(1, 3)), opt(words(`多 余`))), n.chinese, words(`半 几`))
	fromMonth := seq(month, opt(alt(part, seq(gap, day, opt(n.to, day), time), seq(dayNum, not(wordNext), edge))))

	g.rule(entity.DateTime, distinct, apart, opt(words(`北京时间 当地时间`)), alt(
		seq(fullYear, opt(alt(part, quarter, seq(gap, fromMonth)))),
		seq(alt(nearYear, seq(digits(2, 2), words(`年`))), fromMonth),
		seq(before(month, gap, day), fromMonth),
		seq(nearMonth, day, time),
	))
	g.rule(entity.DateTime, Likely, apart, alt(
		seq(nearYear, opt(alt(part, quarter))),
		seq(nearMonth, opt(part)),
		fromMonth,
		seq(count(dayNum, `日`), not(words(`游 报 元`)), time),
		seq(nearDay, time),
		seq(dayPart, opt(clock)),
		seq(opt(evening), before(digits(1, 2)), hour, opt(minutes)),
		seq(hour, minutes),
		quarter,
		words(`年初 年底 年末 月初 月底 月末 上半年 下半年 本周 上周 下周 近日 日前 第二天 春季 夏季 秋季 冬季
			元旦 春节 除夕 元宵节 清明节 端午节 中秋 中秋节 国庆节 圣诞节 情人节`),
		seq(opt(alt(words(`上世纪 上个世纪 本世纪`), count(digits(2, 2), `世纪`))), count(digits(2, 2), `年代`), opt(part)),
		count(digits(2, 2), `世纪`),
		seq(notAfter(`第`), not(words(`四周 一天天`)), duration, gap,
			words(`年 周年 个月 個月 个多月 天 周 个星期 个工作日 個工作日 工作日 个交易日 小时 小時 个小时 个多小时 分钟 分鐘 秒 秒钟`), not(words(`级 期`))),
	))
}
