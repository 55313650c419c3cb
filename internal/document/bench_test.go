package document

import (
	"flag"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
				benchmarkFiles(b, map[string]string{c.name: enlarge(c.content, c.from, c.to, size.bytes)})
			})
		}
	}
}

var folder = flag.String("documents", "", "a folder of real documents for BenchmarkFolder")

// BenchmarkFolder reads each file with a new Reader, by format. Most real
// documents are a few kilobytes, so this shows what starting one costs.
func BenchmarkFolder(b *testing.B) {
	if *folder == "" {
		b.Skip("no -documents folder")
	}
	files := map[string]map[string]string{} // by format and name
	require.NoError(b, filepath.WalkDir(*folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		require.NoError(b, err)
		r, _ := read(b, name, string(data), Options{})
		if files[r.Format()] == nil {
			files[r.Format()] = map[string]string{}
		}
		// One large attachment would hide the cost of all the rest.
		if r.Format() != XML || len(data) < 1e6 {
			files[r.Format()][name] = string(data)
		}
		return nil
	}))
	for _, format := range slices.Sorted(maps.Keys(files)) {
		b.Run(format, func(b *testing.B) { benchmarkFiles(b, files[format]) })
	}
}

func benchmarkFiles(b *testing.B, files map[string]string) {
	size := 0
	for _, content := range files {
		size += len(content)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for name, content := range files {
			r, err := NewReader(strings.NewReader(content), name, Options{})
			for err == nil {
				_, err = r.Next()
			}
			if err != io.EOF {
				b.Fatal(err)
			}
		}
	}
}
