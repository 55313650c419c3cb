package rules

import (
	"bytes"

	"sealbook/internal/entity"
)

// addShipping adds the identifiers of documents, containers and goods.
func addShipping(g *grammar, n *numerals, d *dates) {
	addDocuments(g, n, d)

	container := seq(shape("AAA"), char("UJZ"), opt(char(" -")), shape("9999999|999999 9|999999-9|999999/9|999 999 9"))
	g.rule(entity.ContainerNumber, proven, apart, container.where(passesContainer), edge)
	g.rule(entity.ContainerNumber, Likely, apart, container, edge)
	g.cue(entity.ContainerNumber, words(`container containers cntr cont equipment 箱号 箱號 柜号 櫃號 集装箱`),
		run(letter, "", 4, 4), opt(char(" -")), digits(6, 7), opt(char("-/"), digits(1, 1)))

	element := seq(char("("), digits(2, 4), char(")"), opt(char(" ")), run(alnum, "-", 1, 30))
	g.rule(entity.GS1ID, proven, alt(
		seq(words(`urn:epc:id: urn:epc:class: urn:epc:idpat: urn:epc:tag:`), run(alnum, ":.*%_-/", 6, 200).trimmed(".:")),
		seq(words(`http:// https://`), urlRest).where(isDigitalLink),
		seq(shape("(00)|(01)|(02)|(414)"), opt(char(" ")), digits(13, 18), repeat(0, 8, opt(char(" ")), element)),
	))
	// Thirteen digits from 15 to 19 are more often a time in milliseconds.
	g.rule(entity.GS1ID, weak, apart, not(char("1"), char("56789")), digits(13, 13).where(passesGS1), edge)
	g.cue(entity.GS1ID, seq(words(`gtin gln sscc ean upc upc-a iln grai giai gsin ginc sgtin isbn barcode bar~code 条码 条形码 條碼`),
		opt(opt(char("-")), words(`8 12 13 14 18`))), before(digits(1, 30)), spacedCode(8, 30))
}

// isDigitalLink reports whether a URL's path holds a GS1 key after its application identifier.
func isDigitalLink(url []byte) bool {
	url, _, _ = bytes.Cut(url, []byte("?"))
	var last []byte
	for segment := range bytes.SplitSeq(url, []byte("/")) {
		switch string(last) {
		case "00", "01", "253", "255", "401", "402", "414", "417", "8003", "8004", "8006", "8010", "8017", "8018", "gtin":
			if len(segment) >= 8 && digit.count(segment[:7]) == 7 {
				return true
			}
		}
		last = segment
	}
	return false
}

const (
	// documents take a bare value of some length after them: "invoice 20417".
	documents = `invoice invoices inv order orders po p.o p/o contract agreement quote quotation receipt bill~of~lading b/l bl bol hbl mbl
		waybill awb mawb hawb cmr shipment consignment tracking booking delivery~note packing~list credit~note debit~note
		ref reference ticket voucher requisition rfq asn mrn rma l/c letter~of~credit
		rechnung rechnungsnummer rechnungsnr bestellung bestellnummer auftrag auftragsnummer lieferschein kundennummer facture commande
		factura pedido fattura factuur factuurnummer
		订单 訂單 发票 發票 合同 合約 运单 運單 提单 提單 快递 单号 單號 单据 报关单 凭证 案号 文号 流水号`
	// records need a marker too: "case no. 12".
	records = `bill document doc file case claim policy transaction trans txn confirmation reservation delivery dispatch despatch
		certificate cert license licence permit seal lot batch serial job project tender application declaration entry
		customer client vendor supplier employee member patient record medical~record beneficiary statement cheque check
		slip pro load loan payment purchase sales
		项目 招标 采购 协议 文件 档案 公告 批 批次 序列 封 客户 供应商 员工 工 保单 证书 许可证 交易 申请 病历`
)

func addDocuments(g *grammar, _ *numerals, d *dates) {
	value := seq(not(alt(d.numeric, d.clock), edge), opt(run(upper, "", 1, 3), char(" "), before(digits(3, 20))), code, edge,
		not(when(isCounted)), not(alt(char("%"), seq(char(","), digits(2, 3), edge), words(`年 月 元 万`))))
	g.cue(entity.DocumentNumber, alt(numbered(documents+" "+records), words(`编号 編號`)), value.where(hasDigits(1)).where(isNotDecimal))
	g.cue(entity.DocumentNumber, words(documents), not(year, not(char("-/"))), value.where(func(text []byte) bool {
		return digit.count(text) >= 3 && len(text) >= 4 && isNotDecimal(text)
	}))

	han := pattern{match: func(s *scanner, i int) int {
		if s.isHan(i) {
			return i + hanSize
		}
		return none
	}}
	number := words(`号 號`)
	g.rule(entity.DocumentNumber, distinct, apart, alt(
		seq(exact(`INV PO SO DN CN ORD RFQ QUO BOL AWB ASN RMA GRN CTR SHP TRK REF DOC`), opt(char("-/#_")), code.where(hasDigits(4))),
		// UPS, the postal union's S10, and Chinese couriers.
		shape("1ZXXXXXX9999999999|AA999999999AA"),
		seq(exact(`SF YT JD JT`), digits(12, 15)),
		// Official papers and court cases: 〔2026〕12号, (2026)京01民初34号.
		seq(words(`〔 [ 【`), year, words(`〕 ] 】`), opt(words(`第`)), digits(1, 6), number),
		seq(char("("), year, char(")"), repeat(1, 14, not(digits(1, 8), number), alt(han, digits(1, 4))), digits(1, 8), number),
	), edge)
}
