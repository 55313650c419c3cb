package document

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// testPDF makes a page of each content stream. Font /C takes UCS-2.
func testPDF(pages ...string) string {
	const resources = `<</Font<</L<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>
		/C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font
		/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>>>]>>>>>>`
	var kids, objects strings.Builder
	for i, content := range pages {
		n := 3 + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", n)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources%s/Contents %d 0 R>> endobj\n", n, resources, n+1)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", n+1, len(content), content)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj\n%strailer <</Root 1 0 R>>\n",
		len(pages), &kids, &objects)
}

const (
	latinPage   = "BT /L 12 Tf 50 700 Td (Pay Ann Lee) Tj ET"
	chinesePage = "BT /C 12 Tf 50 700 Td <80547CFB5F204E09> Tj ET"
	scannedPage = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
)

func TestPDF(t *testing.T) {
	r, records := read(t, "", testPDF(latinPage, "", chinesePage), Options{})
	assert.Equal(t, PDF, r.Format())
	assert.Equal(t, "page 3", records[0].Fields[1].Path)
	assert.Equal(t, "Pay [X_1]\n\f\n\f联系[X_2]\n", redact(t, r, records, finding("Ann Lee", "张三")))
}

func TestPDFLabelsGetTheirValues(t *testing.T) {
	_, records := read(t, "", testPDF("BT /L 12 Tf 300 700 Td (A-17) Tj 0 -20 Td (9.50) Tj -250 20 Td (Order:) Tj 0 -20 Td (Total:) Tj ET"), Options{})
	assert.Equal(t, "Order: A-17\nTotal: 9.50\n", string(records[0].Raw))
}

func TestPDFWithoutTextIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		testPDF(latinPage, scannedPage):        "a.pdf: page 2 has no text layer, as in a scan; run OCR on it first",
		testPDF(scannedPage + " " + latinPage): "a.pdf: page 1 has no text layer, as in a scan; run OCR on it first",
		testPDF(""):                            "a.pdf: the PDF has no text layer, as in a scan; run OCR on it first",
		"%PDF-1.4 cut short":                   "a.pdf: not a PDF file, or a damaged one",
	} {
		_, _, err := tryRead("a.pdf", content, Options{})
		assert.EqualError(t, err, want)
	}
}
