package server

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
)

const (
	interchange = "UNB+UNOC:3+NORTHGATE+HAITONG+260312:0915+R1'" +
		"UNH+1+INVOIC:D:96A:UN'NAD+SU+++Weser Guss GmbH'MOA+77:120.50'UNT+4+1'" +
		"UNH+2+INVOIC:D:96A:UN'NAD+SU+++Holm Ltd'MOA+77:99.00'UNT+4+2'UNZ+2+R1'"
	namedColumns = "vendor,city,total,john_smith,Landed cost\nHolm Ltd,Leeds,10.00,USD 4.00,USD 1.00\nAcme Ltd,Hull,20.00,USD 5.00,USD 2.00\n"
	namedKeys    = `{"john_smith": {"Landed cost": "USD 10.00", "total": -12.5}, "note": "caf\u00e9 for ann@north.example"}`
)

type reviewed struct {
	Record   int
	Fields   []struct{ Path, Label, Text string }
	Entities []struct {
		correctedEntity
		Path string
	}
}

func (s *service) review(name, document string) []reviewed {
	return decode[struct{ Records []reviewed }](s.do("POST /v1/detect?fields=true&name="+url.QueryEscape(name), document).is(200)).Records
}

func (s *service) submitCorrected(name, document string, corrections any) answer {
	text, err := json.Marshal(corrections)
	require.NoError(s.t, err)
	return s.do("POST /v1/submit", "", form("file:"+name, document, "corrections", string(text)))
}

// values returns the entities of a sealed file, without their records' numbers.
func (s *service) values(sealed string) (values []client.Value) {
	for _, r := range decode[opened](s.do("POST /v1/open", sealed, asJSON).is(200)).Records {
		for _, v := range r.Entities {
			v.Record = 0
			values = append(values, v)
		}
	}
	return values
}

func samples(t *testing.T) map[string]string {
	documents := map[string]string{
		"two.edi": interchange, "columns.csv": namedColumns, "keys.json": namedKeys,
		"names.xml": `<a><john_smith ann_lee="x&amp;y">1</john_smith></a>`,
	}
	wants, err := filepath.Glob("../document/testdata/*.want")
	require.NoError(t, err)
	require.NotEmpty(t, wants)
	for _, want := range wants {
		path := strings.TrimSuffix(want, ".want")
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		documents[filepath.Base(path)] = string(data)
	}
	return documents
}

func TestWhatDetectGivesIsSealedWithOrWithoutCorrections(t *testing.T) {
	s := start(t, Config{})
	for name, document := range samples(t) {
		records := s.review(name, document)
		var want []client.Value
		for _, r := range records {
			for _, e := range r.Entities {
				want = append(want, client.Value{Type: e.Type, Path: e.Path, Text: e.Text})
			}
		}
		for _, corrected := range [][]reviewed{nil, records[:1], records} {
			assert.Equal(t, want, s.values(s.submitCorrected(name, document, corrected).ok()), "%s, %d records corrected", name, len(corrected))
		}
	}
}

// scatter cuts a field's text into entities at random.
func scatter(rng *rand.Rand, field int, text string) (entities []correctedEntity) {
	for start, runes := rng.IntN(2), []rune(text); start < len(runes); {
		end := start + 1 + rng.IntN(len(runes)-start)
		if strings.Trim(string(runes[start:end]), "=+-@ \t") != "" {
			entities = append(entities, correctedEntity{Type: []string{"PERSON", "ATTACHMENT"}[rng.IntN(2)], Field: field, Start: start, End: end})
		}
		start = end + rng.IntN(2)
	}
	return entities
}

func TestNoCorrectionLosesData(t *testing.T) {
	s := start(t, Config{})
	for name, document := range samples(t) {
		records := s.review(name, document)
		for seed := range uint64(2) {
			rng := rand.New(rand.NewPCG(seed, 0))
			var corrections []correction
			for _, r := range records {
				c := correction{Record: &r.Record, Entities: []correctedEntity{}}
				for _, e := range r.Entities {
					// Each field that holds an entity is marked anew, once.
					if e.Type != "ATTACHMENT" && !slices.ContainsFunc(c.Entities, func(m correctedEntity) bool { return m.Field == e.Field }) {
						c.Entities = append(c.Entities, scatter(rng, e.Field, r.Fields[e.Field].Text)...)
					}
				}
				corrections = append(corrections, c)
			}
			assert.Equal(t, document, s.do("POST /v1/open", s.submitCorrected(name, document, corrections).ok()).ok(), name)
		}
	}
}

func TestMarksThatSealingCannotHonourAreRefused(t *testing.T) {
	s := start(t, Config{})
	mark := func(name, document, text string, spans ...[2]int) answer {
		for _, r := range s.review(name, document) {
			for i, f := range r.Fields {
				if f.Text == text {
					c := correction{Record: &r.Record}
					for _, span := range spans {
						c.Entities = append(c.Entities, correctedEntity{Type: "PERSON", Field: i, Start: span[0], End: span[1]})
					}
					return s.submitCorrected(name, document, []correction{c})
				}
			}
		}
		require.FailNow(t, "no such field", text)
		return answer{}
	}
	x12 := samples(t)["x12-810.edi"]
	assert.Contains(t, mark("a.edi", x12, "a*b~c>d", [2]int{0, 1}, [2]int{2, 3}).is(400).body, "attachment")
	assert.Contains(t, mark("a.csv", namedColumns, "Landed cost", [2]int{0, 6}).is(400).body, "paths")
	assert.Contains(t, mark("a.json", namedKeys, "Landed cost", [2]int{0, 6}).is(400).body, "paths")
	assert.Contains(t, mark("a.edi", x12, "HAITONG        ", [2]int{8, 10}).is(400).body, "blanks")
	assert.Contains(t, mark("a.json", namedKeys, "-12.5", [2]int{0, 1}).is(400).body, "signs")
	assert.Empty(t, s.entries(""))
	mark("a.edi", x12, "a*b~c>d", [2]int{0, 7}).ok()
	mark("a.csv", namedColumns, "john_smith", [2]int{0, 4}).ok()
}

func TestAHeaderStaysSealedWithoutItsMarks(t *testing.T) {
	s := start(t, Config{})
	bank := as(s.tokenOf("clerk@lender"))
	for _, c := range []struct{ name, document, record, secret string }{
		{"a.csv", namedColumns, "0", "john_smith"},
		{"a.edi", interchange, "1", "NORTHGATE"}, // detect gives the envelope with the first message
	} {
		sealed := s.do("POST /v1/submit?party=lender=bank", "", form("file:"+c.name, c.document, "corrections", `[{"record":`+c.record+`,"entities":[]}]`)).ok()
		seen := s.do("POST /v1/open", sealed, bank).ok()
		assert.Contains(t, seen, "Holm Ltd")
		assert.NotContains(t, seen, c.secret)
		assert.Contains(t, decode[opened](s.do("POST /v1/open", sealed, asJSON)).Records[0].Text, c.secret)
		assert.Equal(t, c.document, s.do("POST /v1/open", sealed).ok())
	}
}
