package ner

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
)

// BenchmarkStep times training on the batch that scripts/peers/torch_step.py
// gives PyTorch: 32 sentences of 32 characters out of 3,000, with 8 types.
func BenchmarkStep(b *testing.B) {
	const sentences, length, steps = 32, 32, 50
	rng := rand.New(rand.NewPCG(1, 1))
	examples := make([]corpus.Example, steps*sentences)
	for i := range examples {
		var text strings.Builder
		for range length {
			text.WriteRune('一' + rng.Int32N(3000))
		}
		label := string('A' + rng.Int32N(8))
		examples[i] = corpus.Example{Text: text.String(), Entities: []corpus.Span{{Start: 6, End: 24, Label: label}}}
	}
	for _, arch := range []string{"bilstm", "bilstm-crf", "fspn"} {
		b.Run(arch, func(b *testing.B) {
			c := DefaultConfig()
			c.Arch, c.Embedding, c.Hidden, c.Layers = arch, 100, 128, 1
			m := newModel(b, c, Sources{Examples: examples})
			for b.Loop() {
				_, err := m.Train(b.Context(), Options{Examples: Fixed(examples), Epochs: 1, BatchTokens: sentences * length})
				require.NoError(b, err)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*steps), "ms/step")
		})
	}
}
