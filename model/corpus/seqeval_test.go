package corpus

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The cases come from scripts/peers/seqeval_scores.py.
func TestScoresAgreeWithSeqeval(t *testing.T) {
	data, err := os.ReadFile("testdata/seqeval.json")
	require.NoError(t, err)
	var cases []struct {
		Gold, Predicted       []string
		Precision, Recall, F1 float64
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)
	parse := func(sentences []string) []Example {
		var file strings.Builder
		for _, sentence := range sentences {
			file.WriteString("word " + strings.ReplaceAll(sentence, " ", "\nword ") + "\n\n")
		}
		examples, err := Parse(strings.NewReader(file.String()), "tags")
		require.NoError(t, err)
		return examples
	}
	for _, c := range cases {
		var predicted [][]Span
		for _, example := range parse(c.Predicted) {
			predicted = append(predicted, example.Entities)
		}
		got := Score(parse(c.Gold), predicted)
		assert.InDeltaSlice(t, []float64{c.Precision, c.Recall, c.F1}, []float64{got.Precision, got.Recall, got.F1}, 1e-12)
	}
}
