package document

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	const clean = "Vendor,Amount,Notes\nAcme,12.5,first\n\"Lee, Ann\",7.25,second\n"
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, content := range map[string]string{
		"clean":           clean,
		"semicolons":      "Vendor;Amount;Notes\nAcme;12,5;first\nLee, Ann;7,25;second\n",
		"tabs":            "Vendor\tAmount\tNotes\nAcme\t12.5\t\"first\nLee, Ann\t7.25\tsecond",
		"Excel's hint":    "sep=|\nVendor|Amount|Notes\nAcme|12.5|first\nLee, Ann|7.25|second\n",
		"byte-order mark": byteOrderMark + clean,
		"UTF-16":          utf16File(clean),
		"bare CR":         replace("\n", "\r"),
		"empty rows":      "\n" + replace("\n", "\r\n,,\r\n \r\n"),
		"title":           "Payments, first quarter\nDraft\n\n" + clean,
		"padded title":    "Supplier payments,,\n,,\n" + clean,
		"spaces":          replace(",A", ", A", ",1", ", 1", "\n\"", "\n \""),
		"capitals":        replace("Vendor", "VENDOR_NAME", "Amount", "AMOUNT (GBP) "),
		"Chinese":         replace("Vendor", "供应商名称", "Amount", "金额（元）", "Notes", "备注"),
		"group row":       "Supplier,Payment,\n" + replace("Vendor", "Name"),
	} {
		_, records := read(t, "a.csv", content, Options{})
		got := strings.ReplaceAll(strings.Join(found(records), "|"), ",", ".")
		assert.Equal(t, "ORGANIZATION Acme|MONEY 12.5|ORGANIZATION Lee. Ann|MONEY 7.25", got, name)
		assert.Len(t, records, 3, name)
	}
}

func TestColumnsAreTypedFromHeaderAndValues(t *testing.T) {
	for content, want := range map[string][]string{
		"Supplier,Total\n100234,n/a\nAcme,5\n":                                 {"COMPANY_ID 100234", "ORGANIZATION Acme", "MONEY 5"},
		"VAT,Account\nGB123456782,Travel\n20.00,12345678\n":                    {"TAX_ID GB123456782", "MONEY 20.00", "BANK_ACCOUNT 12345678"},
		"Kreditor,Betrag\nWeser GmbH,10.50\nHolm,7.00\n":                       {"ORGANIZATION Weser GmbH", "MONEY 10.50", "ORGANIZATION Holm", "MONEY 7.00"},
		"Weser GmbH,10.50\nHolm,7.00\n":                                        {"ORGANIZATION Weser GmbH", "MONEY 10.50", "ORGANIZATION Holm", "MONEY 7.00"},
		"Customer,Size\nwould like a call back,S\n":                            nil,
		"SKU,Name,Price\nB-1,Hex bolt,2\n":                                     {"MONEY 2"},
		"Name,Email\nAnn Lee,n/a\n":                                            {"PERSON Ann Lee"},
		"Vendor\nLee, Ann\nAcme\n":                                             {"ORGANIZATION Lee, Ann", "ORGANIZATION Acme"},
		"Item,Qty,Size,Note\nBolt,2,S,\nItem,Qty,Size,Note\nContact,Jo Li,,\n": {"QUANTITY 2", "PERSON Jo Li"},
		"Item,Qty,Size\nBolt,2,S\n\nPayee,Amount,Note\nAcme,3,x\n":             {"QUANTITY 2", "ORGANIZATION Acme", "MONEY 3"},
	} {
		_, records := read(t, "a.csv", content, Options{})
		assert.Equal(t, want, found(records), content)
	}
}
