package document

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"sealbook/internal/entity"
)

// pieces makes entities of arbitrary pieces of each field, as a detector might.
func pieces(seed uint8) func(*Record) []entity.Entity {
	return func(rec *Record) (entities []entity.Entity) {
		size := int(seed%7) + 1
		for i, f := range rec.Fields {
			if f.Kind != entity.Free {
				entities = append(entities, entity.Entity{Type: f.Type, Text: f.Text, End: len(f.Text), Field: i})
				continue
			}
			start, n := 0, int(seed/8)
			for at, r := range f.Text {
				if n++; n%size == 0 {
					end := at + utf8.RuneLen(r)
					if n/size%3 != 0 {
						entities = append(entities, entity.Entity{Type: "X", Text: f.Text[start:end], Start: start, End: end, Field: i})
					}
					start = end
				}
			}
		}
		return entities
	}
}

// checkContract holds a reader to the package's promises on any input, and
// returns the redacted file if the input was accepted.
func checkContract(t *testing.T, content string, opts Options, seed uint8) (redacted string, ok bool) {
	if _, _, err := tryRead("f", content, opts); err != nil {
		require.ErrorAs(t, err, new(*Error))
		return "", false
	}
	r, records := read(t, "f", content, opts)
	for _, rec := range records {
		for _, f := range rec.Fields {
			require.True(t, utf8.ValidString(f.Text) && utf8.ValidString(f.Path))
		}
		at := 0
		for _, e := range pieces(seed)(rec) {
			start, end, _ := rec.Cut(e, "[X]")
			if start < at || end < start || end > len(rec.Raw) {
				t.Fatalf("%+v is cut at %d-%d, after %d", e, start, end, at)
			}
			at = end
		}
	}
	if NewMender(r.Format()) != nil {
		require.True(t, content == without(r, records), "with nothing erased there is nothing to mend")
		require.NotPanics(t, func() { without(r, records, int(seed%3)+1) })
	}
	return redact(t, r, records, pieces(seed)), true
}

// fuzzFormat also checks that the redacted file parses, here and for valid.
func fuzzFormat(f *testing.F, format string, valid func(string) bool, seeds ...string) {
	for name, sampleFormat := range samples {
		if sampleFormat == format {
			seeds = append(seeds, sample(f, name))
		}
	}
	for i, seed := range seeds {
		f.Add(seed, uint8(i))
	}
	f.Add(utf16File(seeds[0]), uint8(9))
	f.Fuzz(func(t *testing.T, content string, seed uint8) {
		opts := Options{Format: format}
		redacted, ok := checkContract(t, content, opts, seed)
		if !ok || valid == nil || !valid(content) {
			return
		}
		require.True(t, valid(redacted), "%q", redacted)
	})
}

func readsAs(format string) func(string) bool {
	return func(content string) bool {
		_, _, err := tryRead("f", content, Options{Format: format})
		return err == nil
	}
}

// readsUnder keeps to one sound envelope. Under a mangled one the separators are
// a guess, which placeholders may change.
func readsUnder(format, tag, rest string) func(string) bool {
	envelope := regexp.MustCompile("^" + tag + rest)
	return func(content string) bool {
		return envelope.MatchString(content) && strings.Count(content, tag) == 1 && readsAs(format)(content)
	}
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, JSON, func(s string) bool { return json.Valid([]byte(s)) }, `{"Ann Lee":["\ud800\u0041",-0.5e+10]}`)
}

func FuzzJSONLines(f *testing.F) { fuzzFormat(f, JSONLines, readsAs(JSONLines), "1\r\n\"a\"") }

func FuzzDelimited(f *testing.F) {
	fuzzFormat(f, CSV, func(s string) bool {
		rows, err := csv.NewReader(strings.NewReader(s)).ReadAll()
		return err == nil && !strings.ContainsAny(s, "\t;|\r\x00") && len(rows) > 0 && len(rows[0]) > 1 && utf8.ValidString(s)
	}, "a,b\n\"1,\",-2\n", "sep=;\nname;qty\r\"a\"\"\n\";-1\n;;\n", "a\tb\n\"1\t2\n")
}

func FuzzXML(f *testing.F) {
	fuzzFormat(f, XML, func(s string) bool {
		if strings.Contains(s, "<!DOCTYPE") { // encoding/xml only counts its brackets
			return readsAs(XML)(s)
		}
		// Both must agree, since each is lenient in its own places.
		for decoder := xml.NewDecoder(strings.NewReader(s)); ; {
			if _, err := decoder.Token(); err != nil {
				return err == io.EOF && readsAs(XML)(s)
			}
		}
	}, `<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><?p q?><a b='&#x41;'>x]<![CDATA[y]]]>&gt;<!--z-z--></a>`,
		`<a xmlns:p="q"><p:ann_lee ann_lee="1" AnnLee="2">x</p:ann_lee></a>`)
}

func FuzzX12(f *testing.F) {
	fuzzFormat(f, X12, readsUnder(X12, "ISA", `(\*[^*~\r\n]*){15}\*>~\nGS`), "ST*850*1\nN1*ST*A\nSE*3*1\n")
}

func FuzzEDIFACT(f *testing.F) {
	fuzzFormat(f, EDIFACT, readsUnder(EDIFACT, "UNA", `:\+,\? '`), "UNH+1'FTX+A+++a?\n'\xe9'UNT+3+1'")
}

func FuzzRecognition(f *testing.F) {
	for name := range samples {
		f.Add(sample(f, name), uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, seed uint8) {
		if !strings.Contains(content, "%PDF-") {
			checkContract(t, content, Options{Encoding: []string{"", "gb18030", "windows-1252"}[seed%3]}, seed)
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	parts := unzip(f, testWorkbook(f))
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c t="inlineStr"><is><t>a"b</t></is></c></row><row><c s="2"><v>46085</v></c></row>`, uint8(1))
	f.Fuzz(func(t *testing.T, rows string, seed uint8) {
		checkContract(t, withSheet(t, parts, rows), Options{}, seed)
	})
}
