package rules

import "sealbook/internal/entity"

// addPlaces adds coordinates, and the parts of addresses that have a form.
func addPlaces(g *grammar, _ *numerals, _ *dates) {
	degree := words(`° º 度`)
	decimal := func(limit, decimals int) pattern {
		return seq(opt(char("-+")), between(0, limit, 3), char("."), digits(decimals, 16), opt(degree))
	}
	part := seq(gap, digits(1, 2), opt(char("."), digits(1, 8)))
	sexagesimal := seq(between(0, 180, 3), degree, part, words(`' 分`), opt(part, words(`" '' 秒`)))
	angle := alt(decimal(180, 1), sexagesimal, seq(between(0, 180, 3), degree))
	comma := alt(seq(gap, char(",;/"), gap), run(blank, "", 1, 3))
	side := func(letters string) pattern {
		return alt(seq(angle, gap, exact(letters)), seq(exact(letters), gap, angle))
	}
	named := seq(words(`北纬 南纬 东经 西经 北緯 東經`), gap, angle)
	g.rule(entity.GeoCoordinate, distinct, apart, alt(
		seq(opt(words(`geo:`)), decimal(90, 4), comma, decimal(180, 4)),
		seq(words(`geo:`), decimal(90, 1), char(","), decimal(180, 1)),
		seq(decimal(180, 5), char(","), gap, decimal(90, 5)), // longitude first, as in GeoJSON and Chinese maps
		seq(side(`N S`), opt(comma), side(`E W`)),
		seq(sexagesimal, gap, exact(`N S E W`)),
		seq(named, opt(opt(alt(comma, words(`、`))), named)),
	), edge)
	g.cue(entity.GeoCoordinate, words(`lat latitude lon lng long longitude gps coordinate coordinates 纬度 经度 经纬度 坐标`),
		alt(decimal(180, 2), sexagesimal), opt(comma, decimal(180, 2)), opt(gap, exact(`N S E W`)), not(when(isCounted)))

	g.rule(entity.Address, Likely, apart, alt(
		seq(words(`po~box p.o.~box p.o~box p.~o.~box post~office~box gpo~box postfach postbus`), gap, digits(1, 7)),
		// British and Canadian postcodes.
		shape("A9 9AA|A99 9AA|AA9 9AA|AA99 9AA|A9A 9AA|AA9A 9AA|A9A 9A9"),
	), edge)
	g.cue(entity.Address, words(`zip zipcode postcode post~code postal~code plz 邮编 郵編 邮政编码 郵遞區號`), spacedCode(4, 9))
}
