package document

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// enlarge repeats the part of a sample from one marker up to another.
func enlarge(content, from, to string, size int) string {
	start, end := strings.Index(content, from), strings.LastIndex(content, to)
	return content[:start] + strings.Repeat(content[start:end], size/(end-start)+1) + content[end:]
}

// BenchmarkRead measures parsing with field rules. Run it with -cpu 1.
func BenchmarkRead(b *testing.B) {
	invoice := sample(b, "../../../testdata/invoice.json")
	for _, c := range []struct{ name, content, from, to string }{
		{"text.txt", sample(b, "../../../testdata/invoice.txt"), "", ""},
		{"invoices.json", "[" + invoice + ",{}]", "{", "{}"},
		{"invoices.jsonl", strings.Join(strings.Fields(invoice), " ") + "\n", "", ""},
		{"ubl.json", sample(b, "ubl-order.json"), `"ID"`, `"OrderLine"`},
		{"table.csv", sample(b, "ledger-zh.csv"), "宁波", ""},
		{"ubl.xml", sample(b, "ubl-invoice.xml"), "<b:ID>", "</Invoice>"},
		{"cii.xml", sample(b, "cii-invoice.xml"), "<rsm:Exch", "</rsm:Cross"},
		{"epcis.xml", sample(b, "epcis-1.2.xml"), "<ObjectEvent>", "</EventList>"},
		{"x12.edi", sample(b, "x12-810.edi"), "ST*", "GE*"},
		{"edifact.edi", sample(b, "edifact-invoic.edi"), "UNH+", "UNO+"},
	} {
		for _, size := range []struct {
			name  string
			bytes int
		}{{"1MB", 1e6}, {"10MB", 1e7}} {
			b.Run(c.name+"/"+size.name, func(b *testing.B) {
				content := enlarge(c.content, c.from, c.to, size.bytes)
				b.SetBytes(int64(len(content)))
				b.ReportAllocs()
				for b.Loop() {
					r, err := NewReader(strings.NewReader(content), c.name, Options{})
					for err == nil {
						_, err = r.Next()
					}
					require.Equal(b, io.EOF, err)
				}
			})
		}
	}
}
