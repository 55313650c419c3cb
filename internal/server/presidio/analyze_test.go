package presidio_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/server/presidio"
	"sealbook/model"
)

func parse[T any](t *testing.T, body string) *T {
	req := new(T)
	require.NoError(t, json.Unmarshal([]byte(body), req), body)
	return req
}

func analyze(t *testing.T, text, options string) ([]presidio.Result, error) {
	detector, err := model.Default()
	require.NoError(t, err)
	results, err := presidio.Analyze(detector, parse[presidio.AnalyzeRequest](t, fmt.Sprintf(`{"text": %q, "language": "en", %s}`, text, options)))
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

func adHoc(recognizer string) string {
	return `"entities": ["X"], "ad_hoc_recognizers": [{"supported_entity": "X", ` + recognizer + `}]`
}

func TestAnalyze(t *testing.T) {
	const (
		mail    = "😀 发邮件 ann@north.example or bob@South.example, IBAN DE89 3704 0044 0532 0130 00"
		onlyTo  = `"entities": ["EMAIL_ADDRESS", "CRYPTO"]`
		address = "Address: 1200 Harbor Street, Oakland, CA 94607"
		zip     = `"patterns": [{"name": "zip", "regex": "\\b\\d{5}\\b", "score": 0.01}]`
	)
	for name, c := range map[string]struct{ text, options, want string }{
		"entities, at code points": {mail, onlyTo, "EMAIL_ADDRESS ann@north.example|EMAIL_ADDRESS bob@South.example"},
		"exact allow list":         {mail, onlyTo + `, "allow_list": ["ann@north.example", "bob@south.example"]`, "EMAIL_ADDRESS bob@South.example"},
		"allow list of patterns":   {mail, onlyTo + `, "allow_list": ["@south", ""], "allow_list_match": "regex"`, "EMAIL_ADDRESS ann@north.example"},
		"flags":                    {mail, onlyTo + `, "allow_list": ["@south", "^ann"], "allow_list_match": "regex", "regex_flags": 0`, "EMAIL_ADDRESS bob@South.example"},
		"LOCATION has addresses":   {address, `"entities": ["LOCATION"]`, "LOCATION 1200 Harbor Street, Oakland, CA 94607"},
		"unless ADDRESS is named":  {address, `"entities": ["LOCATION", "ADDRESS"]`, "ADDRESS 1200 Harbor Street, Oakland, CA 94607"},
		"pattern within an entity": {address, adHoc(zip), "X 94607"},
		"threshold":                {address, adHoc(zip) + `, "score_threshold": 0.4`, ""},
		"context word in the text": {"ZIP 94607, and five more words later 10023", adHoc(zip+`, "context": ["zip"]`) + `, "score_threshold": 0.4`, "X 94607"},
		"context of the request":   {"94607", adHoc(zip+`, "context": ["zip"]`) + `, "score_threshold": 0.4, "context": ["Zip code"]`, "X 94607"},
		"context for the detector": {"620184773901", `"entities": ["US_BANK_NUMBER"], "context": ["bank account"]`, "US_BANK_NUMBER 620184773901"},
		"look-around":              {"😀 lot 7 bin 8", adHoc(`"patterns": [{"regex": "(?<=LOT )(?P<n>\\d)", "score": 1}]`), "X 7"},
		"deny list":                {"😀 mr. Li, 李先生, Mrs. Wu", adHoc(`"deny_list": ["Mr.", "先生"]`), "X mr.|X 先生"},
		"one result for one match": {"lot 77", adHoc(`"deny_list": ["77"], "patterns": [{"regex": "7", "score": 0.5}]`), "X 77"},
		"another language":         {address, adHoc(zip + `, "supported_language": "de"`), ""},
	} {
		results, err := analyze(t, c.text, c.options)
		require.NoError(t, err, name)
		var got []string
		for _, r := range results {
			got = append(got, r.EntityType+" "+string([]rune(c.text)[r.Start:r.End]))
		}
		assert.Equal(t, c.want, strings.Join(got, "|"), name)
	}
}

func TestDecisionProcess(t *testing.T) {
	results, err := analyze(t, "lot 7", adHoc(`"name": "Lots", "context": ["lot"], "patterns": [{"regex": "7", "score": 0.5}]`)+`, "return_decision_process": 1`)
	require.NoError(t, err)
	require.Len(t, results, 1)
	e := results[0].Explanation
	assert.Equal(t, []string{"Lots", "lot"}, []string{e.Recognizer, e.SupportiveContextWord})
	assert.InDeltaSlice(t, []float32{0.5, 0.85}, []float32{e.OriginalScore, results[0].Score}, 1e-6)
}

func TestAnalyzeRefuses(t *testing.T) {
	text := "secret" + strings.Repeat("a", 60) + "!"
	for options, want := range map[string]string{
		`"text": []`: "No text provided",
		`"text": [""` + strings.Repeat(`,""`, 100_000) + `]`: "limit of 100000 texts",
		`"context": ["` + strings.Repeat("a", 9000) + `"]`:   "limit of 8 KiB",
		`"language": ""`:         "No language provided",
		`"language": "de"`:       "No matching recognizers",
		`"entities": ["CRYPTO"]`: "No matching recognizers",
		`"allow_list": ["a"], "allow_list_match": "fuzzy"`:      "allow_list_match",
		adHoc(`"name": "empty"`):                                "with patterns or with deny list",
		adHoc(`"patterns": [{"regex": "(secret"}]`):             "ad_hoc_recognizers[0]: patterns[0]",
		adHoc(`"patterns": [{"regex": "(a|aa)+$", "score":1}]`): "took too long",
	} {
		_, err := analyze(t, text, options)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestLongMatchOfARepeatedGroup(t *testing.T) {
	text := strings.Repeat("lot 7, ", 20_000)
	results, err := analyze(t, text, adHoc(`"patterns": [{"regex": "(\\w+,? )+$", "score": 1}]`))
	require.NoError(t, err)
	require.Len(t, results, 1)
	assert.Equal(t, []int{0, len(text)}, []int{results[0].Start, results[0].End})
}
