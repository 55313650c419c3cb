package corpus

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// show writes examples as "[PER Ann] left", a line each.
func show(examples []Example) string {
	var lines []string
	for _, e := range examples {
		line, done := "", 0
		for _, s := range e.Entities {
			line += e.Text[done:s.Start] + "[" + s.Label + " " + e.Text[s.Start:s.End] + "]"
			done = s.End
		}
		lines = append(lines, line+e.Text[done:])
	}
	return strings.Join(lines, "\n")
}

func compressed(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write([]byte(text))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	return b.String()
}

const jsonLine = `{"text":"致😀王明","entities":[{"start":2,"end":4,"label":"PER"}]}`

func TestParse(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"code points":    {jsonLine, "致😀[PER 王明]"},
		"gzip":           {compressed(t, jsonLine), "致😀[PER 王明]"},
		"from Windows":   {"\ufeff\r\n" + jsonLine + "\r\n\r\n" + `{"text":"no"}`, "致😀[PER 王明]\nno"},
		"detect's names": {`{"text":"Ann","entities":[{"start":0,"end":3,"type":"PERSON"}]}`, "[PERSON Ann]"},
		"BIO": {
			"-DOCSTART- -X- O\n\nAnn NNP B-PER\nLee NNP I-PER\nBo NNP B-PER\nleft VBD O\n\n# note\n{\tO\n#\tO\n",
			"[PER Ann Lee] [PER Bo] left\n{ #",
		},
		"IOB1":       {"Ann I-PER\nAcme I-ORG\nLtd I-ORG\n", "[PER Ann] [ORG Acme Ltd]"},
		"BIOES":      {"Bo S-PER\nNew B-LOC\nYork E-LOC\nRome E-LOC\n", "[PER Bo] [LOC New York] [LOC Rome]"},
		"BMES":       {"在 O\nI B-ORG\nB M-ORG\nM E-ORG\n  O\n3 O\n年 O\n", "在[ORG IBM] 3年"},
		"words":      {"北京 S-LOC\nAcme B-ORG\nLtd E-ORG\n。 O\n", "[LOC 北京][ORG Acme Ltd]。"},
		"dash label": {"Dune b-creative-work\n", "[creative-work Dune]"},
	} {
		examples, err := Parse(strings.NewReader(c.file), name)
		require.NoError(t, err)
		assert.Equal(t, c.want, show(examples), name)
	}
}

func TestErrorsNameTheLineAndNoneOfTheText(t *testing.T) {
	entity := func(fields string) string { return jsonLine + "\n" + `{"text":"Secret","entities":[{` + fields + `}]}` }
	for file, want := range map[string]string{
		entity(`"start":0,"end":7,"label":"PER"`):        "f:2: entity 1 spans 0 to 7",
		entity(`"start":3,"end":3,"label":"PER"`):        "f:2: entity 1 spans 3 to 3",
		entity(`"start":-1,"end":3,"label":"PER"`):       "f:2: entity 1 spans -1 to 3",
		entity(`"start":0,"label":"PER"`):                `f:2: entity 1 needs "start" and "end"`,
		entity(`"start":0,"end":6`):                      "f:2: entity 1 has a wrong label",
		entity(`"start":0,"end":6,"label":"Secret one"`): "f:2: entity 1 has a wrong label",
		entity(`"start":"Secret"`):                       `f:2: the field "entities.0.start" has the wrong kind`,
		`{"text":Secret}`:                                "f:1: not valid JSON at byte 9",
		`{"body":"Secret"}`:                              `f:1: the record has no "text"`,
		`[{"text":"Secret"}]`:                            "f:1: each line must be one JSON object",
		`{"text":"Secret","weight":0}`:                   `f:1: "weight" must be above zero`,
		"a O\nSecret X-PER\n":                            "f:2: expected JSON Lines, or a token",
		"a O\nSecret B-\n":                               "f:2: expected JSON Lines, or a token",
		"a O\nSecret\xd6 O\n":                            "f:2: the line is not UTF-8",
		entity(`"start":0.5,"end":3,"label":"PER"`):      "as whole numbers",
		"\n\n":                       "f: there are no examples",
		compressed(t, jsonLine)[:40]: "f: unexpected EOF",
	} {
		_, err := Parse(strings.NewReader(file), "f")
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "Secret")
	}
}

func TestScoreCountsExactSpans(t *testing.T) {
	gold := []Example{
		{Entities: []Span{{0, 3, "PER"}, {5, 9, "ORG"}, {10, 12, "ORG"}}},
		{Entities: []Span{{0, 3, "LOC|ORG"}, {5, 9, AnyLabel}}, Unknown: []string{"PER"}},
	}
	scores := Score(gold, [][]Span{
		{{0, 3, "PER"}, {5, 8, "ORG"}, {10, 12, "PER"}, {14, 15, "LOC"}},
		{{0, 3, "ORG"}, {6, 9, "LOC"}, {11, 12, "PER"}},
	})
	assert.Equal(t, Counts{Precision: 0.4, Recall: 0.5, F1: 4.0 / 9, Gold: 4, Predicted: 5, Correct: 2}, scores.Counts)
	assert.Equal(t, Counts{Precision: 0.5, Recall: 1, F1: 2.0 / 3, Gold: 1, Predicted: 2, Correct: 1}, scores.Types["PER"])
	assert.Equal(t, Counts{Predicted: 1}, scores.Types["LOC"])
	assert.Zero(t, Score(nil, nil).F1)
}

func TestAlignRenamesOnlyWhatTheModelLacks(t *testing.T) {
	examples := []Example{{Entities: []Span{{Label: "PER"}, {Label: "ORG"}, {Label: "MISC"}, {Label: "drug"}}}}
	renamed := Align(examples, []string{"PERSON", "ORGANIZATION", "ORG", "DRUG"})
	assert.Equal(t, map[string]string{"PER": "PERSON", "drug": "DRUG"}, renamed)
	assert.Equal(t, []string{"DRUG", "MISC", "ORG", "PERSON"}, Types(examples))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const record = `{"text": "Ann Lee paid", "entities": [{"start": 0, "end": 7, "label": "É", "text": "Ann Lee"}]}` + "\n"
	example := Example{Text: "Ann Lee paid", Entities: []Span{{0, 7, "É"}}}
	for _, clean := range []string{record, "Ann Lee\tNNP\tB-É\npaid\tVBD\tO\n\n"} {
		for _, change := range [][]string{{}, {"\n", "\r"}, {"\n", "\r\n"}, {"\n", "\r\r\n"}, {"0,", "0.0,"}, {"É", "E\u0301"}} {
			file := strings.NewReplacer(change...).Replace(clean + clean)
			got, err := Parse(iotest.OneByteReader(strings.NewReader(file)), "f")
			require.NoError(t, err, "%q", file)
			assert.Equal(t, []Example{example, example}, got, "%q", file)
		}
	}
	_, err := Parse(strings.NewReader(strings.Replace(record, "Ann Lee paid", "Dr Ann Lee paid", 1)), "f")
	assert.ErrorContains(t, err, `f:1: entity 1 has a "text" that is not`)
}
