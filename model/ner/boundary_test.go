package ner

import (
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

func TestCluesAreStrongerBetweenWordsThanWithin(t *testing.T) {
	var texts []string
	for r := '丁'; r < '丁'+120; r += 4 {
		texts = append(texts, string([]rune{r, r + 1, '发', '票', r + 2, r + 3}), string([]rune{r + 3, r + 2, r + 1, r, r + 2, r, r + 3, r + 1, r + 3}))
		texts = append(texts, string([]rune{r + 500, r + 501, r + 502, r + 503, r + 700, r + 701, r + 702, r + 703}))
	}
	var c clues
	c.add(&boundary{phrases: countPhrases(Sources{Texts: texts})}, Tokenize("开发票吧"))
	gap := func(i int) []float32 { return c.before[i*nn.Clues:][:nn.Clues] }
	require.Equal(t, []float32{0, 0, 0}, gap(2))
	require.InDeltaSlice(t, []float32{3.4 / 6, 3.4 / 6, 1}, gap(1), 0.01, "log 30 for both, and cut at both grains")
	require.Equal(t, gap(1), gap(3))
	require.Equal(t, gap(3), c.after[2*nn.Clues:][:nn.Clues])
}

func TestBoundaryModelLearnsAndIsStoredWhole(t *testing.T) {
	c, dir, test := smallConfig(), t.TempDir(), orders(30, 3)
	c.Boundary = true
	m := trainOn(t, c, Sources{Examples: orders(150, 1)})
	require.Greater(t, m.Evaluate(test).F1, 0.9)
	require.NoError(t, m.Save(dir))
	loaded, err := Load(dir)
	require.NoError(t, err)
	require.Equal(t, m.Predict(corpus.Texts(test)), loaded.Predict(corpus.Texts(test)))
}

func TestHMMHoldsTheCountedProbabilities(t *testing.T) {
	c := smallConfig()
	c.Arch = HMM
	m := trainOn(t, c, Sources{Examples: orders(300, 1)})
	require.Greater(t, m.Evaluate(orders(30, 3)).F1, 0.8)
	transitions := m.decoder.Params()[0]
	require.Greater(t, transitions.Row(int(nn.Outside))[nn.Outside], transitions.Row(int(nn.Outside))[nn.Begin])

	c.Boundary = true
	require.ErrorContains(t, c.Validate(), "an HMM has no features")
}
