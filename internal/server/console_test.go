package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
)

const (
	markup = `<img src=x onerror=alert(1)><u>急件</u>`
	order  = "😀 " + markup + "\nPay USD 41,400.00 for lot 蓝7 and write to ann@north.example or orders@north.example.\n"
)

// TestConsole plays a participant, a reader and an auditor, who use the keyboard for all but dropping files.
func TestConsole(t *testing.T) {
	s := start(t, Config{})
	carrier, auditor := s.tokenOf("clerk@ship"), s.tokenOf("ann@audit")
	b := newBrowser(t)
	b.do(chromedp.Navigate(s.SignInLink()))
	b.sees("#identity", "admin@org1")
	assert.NotContains(t, evaluate[string](b, "location.href"), "token")
	b.inspect("start")

	reviewSamples(b)
	sealed := participate(b, s)

	b.press("#sign-out", kb.Enter)
	b.sees("h1", "Sign in")
	b.inspect("sign-in")
	b.press("[name=token]", "sbt_WRONG"+kb.Enter)
	b.sees(".status", "unknown, revoked or expired")
	b.press("[name=token]", carrier+kb.Enter)
	b.sees("#identity", "clerk@ship")
	read(b, s)

	evaluate[string](b, `location.hash = "token=`+auditor+`"`)
	b.sees("#identity", "ann@audit")
	audit(b, s, sealed)
}

func reviewSamples(b *browser) {
	b.drop(b.put("broken.json", "{\n\"a\": }"))
	b.sees(".status", "broken.json: line 2")
	b.drop(b.put("rows.csv", table+markup+",USD 40.00\n"))
	b.sees("#review-document td", markup)
	b.inspect("review-table")

	b.drop(b.put("columns.csv", namedColumns))
	b.sees("#review-document mark", "john_smith")
	assert.Equal(b.t, "Record\nvendor\ncity\ntotal\ncolumn 4\nLanded cost", b.sees("#review-document th", "Record"))
	b.drop(b.put("two.edi", interchange))
	b.sees("#review-document mark", "NORTHGATE")
	b.inspect("review-edi")

	for _, name := range []string{"invoice.json", "invoice.txt"} {
		path, err := filepath.Abs(filepath.Join("../../testdata", name))
		require.NoError(b.t, err)
		b.do(chromedp.SetUploadFiles(chromedp.CSS("#submit-file"), []string{path}))
		b.sees("#review-name", name)
		if name == "invoice.txt" {
			b.press("[name=org]", "ship\tcarrier"+kb.Enter)
			b.sees("#views", "As ship")
			b.keys("lender\tbank" + kb.Enter)
			b.sees("#views", "As lender")
		}
		b.inspect("review-" + strings.TrimPrefix(filepath.Ext(name), "."))
	}
}

func participate(b *browser, s *service) (sealed string) {
	t := b.t
	b.drop(b.put("订单.txt", order))
	b.sees("#review-document", markup)
	b.sees("mark[data-type=MONEY]", "USD 41,400.00")

	// One mark is taken away, one gets another type, and one is added.
	b.press("mark", kb.End+kb.Delete)
	assert.NotContains(t, b.sees("mark", "ann@north.example"), "orders@")
	b.keys(kb.Enter)
	b.sees("dialog", "Correct this entity")
	b.inspect("correct")
	b.keys("Credential\t" + kb.Enter)
	b.sees("mark[data-type=CREDENTIAL]", "ann@north.example")
	evaluate[bool](b, `find("蓝7", true, false, true)`)
	b.do(chromedp.Click(chromedp.CSS("#mark-text")))
	b.keys("Document\t" + kb.Enter)
	b.sees("mark[data-type=DOCUMENT_NUMBER]", "蓝7")

	b.press("#views button:nth-child(2)", kb.Enter)
	assert.NotContains(t, b.sees("#review-document", "Sealed: "), "Pay")
	b.inspect("preview")
	b.press("#share-body", " ")
	assert.NotContains(t, b.sees("#review-document", "Pay Sealed for lot 蓝7"), "ann@")

	b.press("#export-examples", kb.Enter)
	example, err := corpus.ParseLine([]byte(b.downloaded("corrections.jsonl")))
	require.NoError(t, err)
	var labels []string
	for _, e := range example.Entities {
		labels = append(labels, e.Label+" "+example.Text[e.Start:e.End])
	}
	assert.Subset(t, labels, []string{"DOCUMENT_NUMBER 蓝7", "CREDENTIAL ann@north.example", "NONE orders@north.example"})

	b.press("#seal", kb.Enter)
	b.sees("#submitted", "ship as carrier, lender as bank")
	b.inspect("submitted")
	b.press("#save-sealed", kb.Enter)
	sealed = b.downloaded("订单.txt.sealed")
	assert.Equal(t, order, s.do("POST /v1/open", sealed).ok())
	require.NoError(t, os.Remove(filepath.Join(b.dir, "订单.txt")))
	return sealed
}

func read(b *browser, s *service) {
	b.press("a[href='#open']", kb.Enter)
	b.sees("h1", "Open a sealed file")
	b.drop(b.put("private.sealed", s.do("POST /v1/submit", note).ok()))
	b.sees(".status.failed", "clerk@ship")

	b.drop(b.put("rows.csv.sealed", s.do("POST /v1/submit?name=rows.csv&party=ship=carrier", table).ok()))
	assert.NotContains(b.t, b.sees("#opened-document", "bob@south.example"), "USD")
	b.inspect("open-values")

	b.press("#purpose", "=<u>delivery</u>")
	b.drop("订单.txt.sealed")
	b.sees("#opened-document", markup+"\nPay Sealed for lot 蓝7 and write to Sealed or orders@north.example.")
	b.inspect("open")
	b.press("#save-opened", kb.Enter)
	assert.Contains(b.t, b.downloaded("订单.txt"), "Pay [MONEY] for lot 蓝7")
	b.press("#prove-form select", "Document\t"+kb.Enter)
	b.downloaded("订单.txt.proof")
}

func audit(b *browser, s *service, sealed string) {
	t := b.t
	rows := b.downloaded("rows.csv.sealed")
	s.do("POST /v1/erase?record=2", rows).ok()
	b.press("a[href='#verify']", kb.Enter)
	b.sees("h1", "Verify files")
	b.drop("订单.txt.proof", "rows.csv.sealed", b.put("<u>changed.sealed", tampered(sealed)))
	b.sees(".status", "2 of 3 files verified")
	assert.Regexp(t, `(?s)Not verified.*<u>changed.sealed.*Fails at\s+record 1`, b.sees(".verdict:first-child", "Not verified"))
	assert.Regexp(t, `(?s)Anchored by\s+admin@org1.*UTC.*Endorsed by\s+\w.*clerk@ship.*蓝7.*Erased by the owner\s+record 2`, b.sees(".verdict.good", "Verified"))
	b.inspect("verify")
	b.press("#verify-exports [value=html]", kb.Enter)
	assert.Contains(t, b.downloaded("verification.html"), "&lt;u&gt;changed.sealed")

	b.press("a[href='#log']", kb.Enter)
	b.sees("#entries", "=<u>delivery</u>")
	b.press("[data-kind=grant] summary", kb.Enter)
	b.sees("#entries", "Expires")
	b.inspect("log")
	b.press("#filters [name=kind]", "Grants\t\tship"+kb.Enter)
	b.sees(".status", "4 entries")
	assert.NotContains(t, b.sees("#entries", "Granted"), "Anchored")
	b.press("#log-exports [value=csv]", kb.Enter)
	assert.Equal(t, 3, strings.Count(b.downloaded("log.csv"), ",'=<u>delivery</u>,"))

	for _, report := range []string{"verification.html", b.put("log.html", s.do("GET /v1/log/report", "").ok())} {
		b.do(chromedp.Navigate("file://" + filepath.ToSlash(filepath.Join(b.dir, report))))
		b.sees("body", "<u>")
		b.inspect("report-" + strings.TrimSuffix(report, ".html"))
	}
}
