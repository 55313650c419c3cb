package document

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata")

var samples = map[string]string{
	"ubl-invoice.xml": XML, "ubl-order.json": JSON, "cii-invoice.xml": XML, "epcis-1.2.xml": XML, "epcis-2.0.jsonld": JSON,
	"x12-810.edi": X12, "edifact-invoic.edi": EDIFACT, "ledger-zh.csv": CSV, "shipments.jsonl": JSONLines,
}

func sample(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(data)
}

// findAnn stands in for the detector on names.
func findAnn(f entity.Field) []entity.Entity {
	if !strings.Contains(f.Text, "Ann Lee") {
		return nil
	}
	return []entity.Entity{{Type: entity.Person, Text: "Ann Lee", Score: 1}}
}

func tryRead(name, content string, opts Options) (*Reader, []*Record, error) {
	r, err := NewReader(strings.NewReader(content), name, opts)
	if err == nil {
		r.ScreenNames(findAnn)
	}
	var records []*Record
	for err == nil {
		var rec *Record
		if rec, err = r.Next(); err == nil {
			records = append(records, rec)
		}
	}
	if err == io.EOF {
		err = nil
	}
	return r, records, err
}

// read reads a document and checks the contract that all formats share.
func read(t testing.TB, name, content string, opts Options) (*Reader, []*Record) {
	t.Helper()
	r, records, err := tryRead(name, content, opts)
	require.NoError(t, err)
	require.NotEmpty(t, records)
	var joined []byte
	for i, rec := range records {
		require.Equal(t, i+min(records[0].Number, 1), rec.Number)
		joined = append(joined, rec.Raw...)
	}
	if r.Container() != nil {
		joined = r.Container()
	}
	require.True(t, content == string(joined), "the records must add up to the file")
	return r, records
}

// typed stands in for the detector: each field that its format types is an entity.
func typed(rec *Record) (entities []entity.Entity) {
	for i, f := range rec.Fields {
		if text := strings.TrimSpace(f.Text); f.Kind != entity.Free {
			start := strings.Index(f.Text, text)
			entities = append(entities, entity.Entity{Type: f.Type, Text: text, Start: start, End: start + len(text), Field: i})
		}
	}
	return entities
}

// finding stands in for the detector by finding the given strings.
func finding(values ...string) func(*Record) []entity.Entity {
	return func(rec *Record) (entities []entity.Entity) {
		for i, f := range rec.Fields {
			for _, v := range values {
				if at := strings.Index(f.Text, v); at >= 0 {
					entities = append(entities, entity.Entity{Type: "X", Text: v, Start: at, End: at + len(v), Field: i})
				}
			}
		}
		return entities
	}
}

func redact(t testing.TB, r *Reader, records []*Record, detect func(*Record) []entity.Entity) string {
	var out bytes.Buffer
	redactor := NewRedactor(&out, r)
	for _, rec := range records {
		require.NoError(t, redactor.Write(rec, detect(rec)))
	}
	require.NoError(t, redactor.Close())
	return out.String()
}

// found lists the typed values as "TYPE text".
func found(records []*Record) (list []string) {
	for _, rec := range records {
		for _, e := range typed(rec) {
			list = append(list, e.Type+" "+e.Text)
		}
	}
	return list
}

func describe(records []*Record) string {
	var out strings.Builder
	for _, rec := range records {
		fmt.Fprintf(&out, "record %d, line %d\n", rec.Number, rec.Line)
		for _, f := range rec.Fields {
			kind := map[entity.Kind]string{entity.Free: "free", entity.Name: "name "}[f.Kind] + f.Type
			fmt.Fprintf(&out, "  %-18s %q at %s\n", kind, f.Text, f.Path)
		}
	}
	return out.String()
}

func TestSamples(t *testing.T) {
	for name, format := range samples {
		t.Run(name, func(t *testing.T) {
			r, records := read(t, "", sample(t, name), Options{})
			assert.Equal(t, format, r.Format(), "recognised without a name")
			redacted := redact(t, r, records, typed)
			got := describe(records) + "\n" + redacted
			if *update {
				require.NoError(t, os.WriteFile(filepath.Join("testdata", name+".want"), []byte(got), 0o644))
			}
			assert.Equal(t, sample(t, name+".want"), got)
			_, again := read(t, name, redacted, Options{})
			assert.Len(t, again, len(records))
		})
	}
}

func TestRecognition(t *testing.T) {
	for _, c := range []struct{ name, content, format string }{
		{"", "", Text},
		{"", "Dear Ann, hello\nRegards, Bob\n", Text},
		{"", "Supplier, as agreed, pays\nBuyer, as agreed, collects\n", Text},
		{"", "[1] See the annex", Text},
		{"", "{name} is a template", Text},
		{"", "<ann@example.com> wrote this", Text},
		{"", "UNABLE to deliver to the address", Text},
		{"", "ISA: an account for savings", Text},
		{"", "<html><p>a<br></html>", Text},
		{"", "<order><total>5</total></order>", XML},
		{"", `[{"a": 1}]`, JSON},
		{"", "vendor;amount\nAcme;1,5\n", CSV},
		{"a.txt", "Vendor\tAmount\nAcme\t1.5\n", TSV},
		{"a.txt", "UNH+1+ORDERS:D:96A:UN'UNT+2+1'", EDIFACT},
		{"a.json", "{\"a\":1}\n{\"a\":2}\n", JSONLines},
		{"a.jsonl", "[\n{\"a\":1}\n]\n", JSON},
		{"A.CSV", "x\n", CSV},
	} {
		r, _ := read(t, c.name, c.content, Options{})
		assert.Equal(t, c.format, r.Format(), "%q", c.content)
	}
	r, _ := read(t, "a.json", "{", Options{Format: "TXT"})
	assert.Equal(t, Text, r.Format())
}

func TestFaultsNameLineAndCauseButNoText(t *testing.T) {
	for _, c := range []struct {
		name, content string
		kind          error
		line          int
		cause         string
	}{
		{"a.json", "{\n\"secret\": 1,\n}", ErrMalformed, 2, "comma before"},
		{"a.json", "{\"secret\":\n secret}", ErrMalformed, 2, "does not belong"},
		{"a.json", "// secret\n{}", ErrMalformed, 1, "comment"},
		{"a.json", "{\"a\": \"secret", ErrMalformed, 1, "ends before"},
		{"a.json", " \n", ErrMalformed, 1, "empty"},
		{"a.jsonl", "{}\r\r{} secret\r", ErrMalformed, 3, "more text"},
		{"a.csv", "name,city\nsecret,x\n\"secret,y\nz,z\n", ErrMalformed, 3, "never closed"},
		{"a.csv", "name,city\na,b\nsecret,x,y\nc,d\n", ErrMalformed, 3, "3 cells but the header has 2"},
		{"a.csv", "name,city\nsecret,M\xfcnchen\n", ErrEncoding, 2, "--encoding"},
		{"a.txt", "s\x00e\x00c\x00r\x00e\x00t\x00", ErrEncoding, 1, "--encoding utf-16le"},
		{"a.txt", "\xff\xfea\x00\x00\xd8b\x00", ErrEncoding, 1, "not utf-16le"},
		{"a.xml", "<a>\n<secret></a>", ErrMalformed, 2, "does not match"},
		{"a.xml", "<a>\n<secret>", ErrMalformed, 2, "never closed"},
		{"a.xml", "<a>\n&secret;</a>", ErrMalformed, 2, "&amp;"},
		{"a.xml", "<? secret?><a/>", ErrMalformed, 1, "instruction"},
		{"a.xml", "<secret:a/>", ErrMalformed, 1, "prefix"},
		{"a.xml", "<!DOCTYPE a [\n<!ENTITY x SYSTEM \"secret.txt\">]><a>&x;</a>", ErrUnsupported, 2, "never expanded"},
		{"a.edi", "UNH+1+ORDERS'\nNAD+BY+++O'secret'\nUNT+3+1'", ErrMalformed, 2, "no tag"},
		{"a.edi", "UNB+UNOA:1'\nUNH+1+ORDERS'\nNAD+BY+++secr", ErrMalformed, 2, "cut short"},
		{"a.edi", "UNH+1+ORDERS'NAD+BY+++\xc4\xfe\xb2\xa8'UNT+3+1'", ErrEncoding, 1, "--encoding"},
		{"a.edi", "secret", ErrMalformed, 1, "ISA"},
		{"a.xls", "\xd0\xcf\x11\xe0secret", ErrUnsupported, 0, "save it as .xlsx"},
		{"a.xlsx", "secret", ErrMalformed, 0, "damaged"},
		{"a.json", strings.Repeat("[", maxDepth+1), ErrLimit, 1, "nested deeper"},
		{"a.xml", strings.Repeat("<a>", maxDepth+1), ErrLimit, 1, "nested deeper"},
		{"a.csv", "name,city\nx" + strings.Repeat(",", maxColumns), ErrLimit, 2, "more cells"},
	} {
		_, _, err := tryRead(c.name, c.content, Options{})
		var fault *Error
		if assert.ErrorAs(t, err, &fault, "%.60q", c.content) {
			assert.ErrorIs(t, err, c.kind)
			assert.Equal(t, c.name, fault.Name)
			assert.Equal(t, c.line, fault.Line, err)
			assert.Contains(t, fault.Cause, c.cause)
			assert.NotContains(t, err.Error(), "secr")
		}
	}
}

func TestWrongOptions(t *testing.T) {
	for _, opts := range []Options{{Format: "docx"}, {Encoding: "klingon"}, {Encoding: "iso-2022-jp"}} {
		_, _, err := tryRead("a.txt", "a", opts)
		assert.ErrorIs(t, err, ErrOption)
	}
}

// endless yields one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestEndlessLineIsRefused(t *testing.T) {
	r, err := NewReader(io.MultiReader(strings.NewReader("{}\n\""), endless('a')), "a.jsonl", Options{})
	require.NoError(t, err)
	_, err = r.Next()
	require.NoError(t, err)
	_, err = r.Next()
	assert.ErrorIs(t, err, ErrLimit)
}

func TestRecordsSpanReads(t *testing.T) {
	for _, name := range []string{"ledger-zh.csv", "shipments.jsonl", "x12-810.edi", "edifact-invoic.edi"} {
		content := sample(t, name)
		_, once := read(t, name, content, Options{})
		head, body := "", content
		if once[0].Number == 0 {
			head, body, once = string(once[0].Raw), content[len(once[0].Raw):], once[1:]
		}
		n := 3 * chunkBytes / len(body)
		for _, encode := range []func(string) string{strings.Clone, utf16File} {
			_, records := read(t, name, encode(head+strings.Repeat(body, n)), Options{})
			records = records[len(records)-n*len(once):]
			for i, rec := range records {
				require.Equal(t, once[i%len(once)].Fields, rec.Fields, name)
			}
		}
	}
}

func TestTextField(t *testing.T) {
	_, records := read(t, "", "{\"Body\":\"a\\nb\",\"price\":5}\n{\"Body\":\"\"}\n", Options{TextField: "Body"})
	assert.Equal(t, []entity.Field{{Path: "Body", Text: "a\nb"}}, records[0].Fields)
	assert.Len(t, records, 2)

	_, _, err := tryRead("a.jsonl", "{\"text\":\"a\"}\n{\"note\":\"b\"}\n", Options{TextField: "text"})
	assert.EqualError(t, err, `a.jsonl: line 2: no field "text", which --text-field names`)
}

func TestPathsHoldNoValues(t *testing.T) {
	for name, content := range map[string]string{
		"a.json": `{"Ann Lee": {"total": 5}, "Acme Bank": 1, "张三": "x", "by": {"INV-20417": {"note": "y"}}}`,
		"a.csv":  "Ann Lee,Acme Bank,INV-20417\n张三,Other Bank,5\n",
		"b.csv":  "Product,Ann Lee,Acme Bank,张三\nBolts,1,2,3\n",
	} {
		_, records := read(t, name, content, Options{})
		var texts []string
		for _, rec := range records {
			for _, f := range rec.Fields {
				assert.NotRegexp(t, "Ann|Acme|张三|20417", f.Path)
				texts = append(texts, f.Text)
			}
		}
		assert.Subset(t, texts, []string{"Ann Lee", "Acme Bank", "张三"}, name)
	}
}

func TestTooManyValuesAreRefusedBeforeTheyAreKept(t *testing.T) {
	for name, content := range map[string]string{
		"a.json":  "[" + strings.Repeat("1,", maxFields) + "1]",
		"a.jsonl": "[" + strings.Repeat("1,", maxFields) + "1]\n",
		"a.xml":   "<a>" + strings.Repeat("x<b/>", maxFields+1) + "</a>",
		"a.edi":   "UNH+1'" + strings.Repeat("XYZ"+strings.Repeat("+word", 100)+"'", maxFields/100+1) + "UNT+1+1'",
	} {
		r, _, err := tryRead(name, content, Options{})
		assert.ErrorIs(t, err, ErrLimit, name)
		assert.Less(t, cap(r.builder.fields), maxFields/10, name)
	}
	_, records := read(t, "a.json", `["`+strings.Repeat(",", maxFields)+`\n", 1]`, Options{})
	assert.Len(t, records[0].Fields, 2, "a record that is counted and fits is then read")
}

func TestDeepPathsStayShortAndDistinct(t *testing.T) {
	_, records := read(t, "a.json", strings.Repeat(`{"price":1,"next":`, 2000)+"1"+strings.Repeat("}", 2000), Options{})
	paths := map[string]bool{}
	for _, f := range records[0].Fields {
		require.LessOrEqual(t, len(f.Path), maxPathBytes)
		paths[f.Path] = true
	}
	assert.Len(t, paths, 2001)
}
