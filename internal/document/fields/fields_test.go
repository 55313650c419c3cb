package fields

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"sealbook/internal/entity"
)

func verdict(rule Rule, value string) string {
	kind, typ := rule.Resolve(value)
	return map[entity.Kind]string{entity.Free: "free", entity.Structure: "structure", entity.Name: "name "}[kind] + typ
}

func TestKeys(t *testing.T) {
	for want, cases := range map[string][]string{
		"name ORGANIZATION": {"Vendor=Acme", "SUPPLIER_NAME=Acme", "shipTo/details/name=Acme", "Name of supplier=Acme", "收货单位=海通", "customername=Acme"},
		"name PERSON":       {"Approved by=Ann", "name=Ann van Dijk", "buyer/contact/name=Ann", "Contact Person=Ann"},
		"PERSON":            {"first_name=Ann", "收件人姓名=张三"},
		"MONEY":             {"Unit Price=5", "Customs value=5", "保证金=5", "price/value=5", "Amount outstanding=(5.00)", "价税合计=壹佰元整", "ＴＯＴＡＬ=１２", "VAT=20.00", "net_amount_usd=5"},
		"QUANTITY":          {"Total weight=5 kg", "qty=5", "Quantity total=5", "毛重(kg)=5", "No. of cartons=5"},
		"PERCENT":           {"VAT rate=20", "Discount (%)=5", "discount=5%"},
		"DATE_TIME":         {"Date of birth=1 May 1980", "createdAt=1767225600", "发货日期=2026年3月4日"},
		"ADDRESS":           {"address/line1=5 Mill Rd", "收货地址=春晓大道188号", "ZIP=44139"},
		"EMAIL_ADDRESS":     {"E-mail address=a@b.example", "contact=a@b.example"},
		"PHONE_NUMBER":      {"Tel. No.=555 0100", "手机号码=13812345678"},
		"DOCUMENT_NUMBER":   {"PO #=7731", "invoice/id=A1", "DocNo=84088", "运单号=SF123", "B/L No=X9"},
		"BANK_ACCOUNT":      {"Account No=12345678", "A.C No=12345678", "银行账号=6222020200", "Sort code=20-00-00"},
		"TAX_ID":            {"VAT Reg No=GB123456782", "税号=91330206MA2H000001"},
		"COMPANY_ID":        {"VendorID=10008276", "统一社会信用代码=91330206MA2H000001"},
		"ATTACHMENT":        {"payload=" + strings.Repeat("UGFja2luZyBsaXN0", 20), "logo/image=data:image/png;base64,AAAA"},
		"LOCATION":          {"address/state=Ohio", "目的港=Felixstowe"},
		"structure":         {"currency=USD", "单位=KG", "country=DE", "AccountCode=544076"},
		"free": {"items/name=Bolt", "Product name=Bolt", "AccountCode=12345678", "Supplier rating=good", "Address type=home", "amount=n/a",
			"id=7", "name=Hex bolt", "payload=" + strings.Repeat("a", 300), "商品名称=螺栓", "currency=ann@example.com", "Payment terms=30 days", "Payment method=Visa 1", "supplier/widget_name=X"},
	} {
		for _, c := range cases {
			path, value, _ := strings.Cut(c, "=")
			var key Key
			for name := range strings.SplitSeq(strings.Replace(path, "B/L", "B.L", 1), "/") {
				key = key.Child(name)
			}
			assert.Equal(t, want, verdict(key.Rule, value), c)
		}
	}
}

func TestAValueWhereACodeBelongsIsNotSkipped(t *testing.T) {
	ubl := ForNamespace("urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2")
	rule := NewTree().Root(ubl).Child(ubl, "PaymentChannelCode").Rule
	assert.Equal(t, "structure", verdict(rule, "IBAN"))
	for _, value := range []string{"DE89370400440532013000", "ann@example.com", "Ann Lee", "张三"} {
		assert.Equal(t, "free", verdict(rule, value))
	}
}

func TestTablesAreConsistent(t *testing.T) {
	for _, s := range standards {
		assert.NotEmpty(t, s.patterns())
	}
	assert.True(t, X12().Has("N1") && EDIFACT().Has("NAD"))
	for _, typ := range entity.Builtin() {
		assert.Contains(t, shapes, typ)
	}
	classOf, classes := map[string]string{}, map[class]bool{start: true, anyWord: true}
	for _, table := range []string{"words-en", "words-zh"} {
		for name, words := range entries(table) {
			classes[class(name)] = true
			for _, word := range words {
				assert.Empty(t, classOf[word], "%s is listed twice", word)
				classOf[word] = name
			}
		}
	}
	for pair := range loadVocabulary().rules {
		assert.True(t, classes[pair[0]] && classes[pair[1]], "%v has a class without words", pair)
	}
}

func TestSpellings(t *testing.T) {
	for name, want := range map[string][]string{
		"john_smith": {"John Smith"}, "JOHN.SMITH": {"John Smith"}, "billSmith": {"Bill Smith", "Smith"},
		"acct_12345678": {"Acct 12345678", "12345678"}, "max_retries": {"Retries"}, "张三": {"张三"}, "E1EDK01": {"E1EDK01"},
		"unit_price": nil, "2026-03-04": nil, "Ann Lee": nil, "ann@example.com": nil, "_": nil,
	} {
		assert.Equal(t, want, Spellings(name), name)
	}
	assert.Equal(t, Data, Recognise("ann@work,com"))
}
