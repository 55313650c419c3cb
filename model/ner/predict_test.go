package ner

import (
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/model/corpus"
)

// joined makes one long example of many.
func joined(examples []corpus.Example) corpus.Example {
	var text strings.Builder
	var spans []corpus.Span
	for _, e := range examples {
		for _, s := range e.Entities {
			spans = append(spans, corpus.Span{Start: text.Len() + s.Start, End: text.Len() + s.End, Label: s.Label})
		}
		text.WriteString(e.Text + "\n")
	}
	return corpus.Example{Text: text.String(), Entities: spans}
}

func TestALongTextIsReadToItsEnd(t *testing.T) {
	long := joined(orders(1500, 4))
	require.Greater(t, len(Tokenize(long.Text)), groupSize)
	assert.Greater(t, shared().Evaluate([]corpus.Example{orders(1, 5)[0], long}).F1, 0.995)
}

func TestPredictionDoesNotDependOnTheBatchOrTheGoroutine(t *testing.T) {
	texts := append(corpus.Texts(orders(100, 3)), "", " \n")
	together := Labels(shared().Predict(texts))
	var wg sync.WaitGroup
	for i := range texts {
		wg.Go(func() { assert.Equal(t, together[i:i+1], Labels(shared().Predict(texts[i:i+1]))) })
	}
	wg.Wait()
}

func TestOutsideBiasTradesPrecisionForRecall(t *testing.T) {
	m, texts := reloaded(t, shared()), corpus.Texts(orders(1, 3))
	require.NotEmpty(t, m.Predict(texts)[0])
	m.Config.OutsideBias = 100
	assert.Empty(t, reloaded(t, m).Predict(texts)[0])
}

func TestPredictAllocatesNothingForEachToken(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes sync.Pool drop items at random")
	}
	r, texts := &reader{model: shared(), tape: nn.NewTape()}, []string{joined(orders(300, 4)).Text}
	r.predict(texts)
	assert.Less(t, testing.AllocsPerRun(3, func() { r.predict(texts) }), 50.0)
}

func FuzzPredict(f *testing.F) {
	f.Add("Ship to Bara Kolin\u0301a, 请联系王明\xff\u200b１２")
	f.Add(strings.Repeat("Bara ", 700))
	f.Fuzz(func(t *testing.T, text string) {
		end := 0
		for _, s := range shared().Predict([]string{text})[0] {
			require.True(t, end <= s.Start && s.Start < s.End && s.End <= len(text))
			require.True(t, !utf8.ValidString(text) || utf8.ValidString(text[s.Start:s.End]))
			require.InDelta(t, 0.5, s.Score, 0.5)
			end = s.End
		}
	})
}
