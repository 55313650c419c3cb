package ner

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
)

// renamed gives the examples another domain's names for their types.
func renamed(examples []corpus.Example) []corpus.Example {
	for _, e := range examples {
		for i, span := range e.Entities {
			e.Entities[i].Label = map[string]string{"PERSON": "CONTACT", "ORGANIZATION": "SUPPLIER"}[span.Label]
		}
	}
	return examples
}

func TestAnotherTaskTrainsTheSharedBody(t *testing.T) {
	own := renamed(orders(60, 3))
	other := slices.Repeat([]corpus.Example{marked("Load [CARGO copper] today")}, 5)
	learned := func(tasks ...Task) bool {
		m := newModel(t, smallConfig(), Sources{Examples: slices.Concat(own, Unlabelled(other))})
		copper := func() []float32 { return m.embedding.Row(int(m.vocabulary.get(Tokenize("copper")[0].hash))) }
		before := slices.Clone(copper())
		_, err := m.Train(t.Context(), Options{Examples: Fixed(own), Tasks: tasks, Epochs: 8, AdaGrad: true, Rate: 0.1, Workers: 2})
		require.NoError(t, err)
		require.Equal(t, []string{"CONTACT", "SUPPLIER"}, m.Types())
		require.Greater(t, m.Evaluate(own).F1, 0.8)
		return !slices.Equal(before, copper())
	}
	require.False(t, learned())
	require.True(t, learned(Task{Examples: other, Share: 0.3}))
}

func TestDerivedModelKeepsWhatWasLearned(t *testing.T) {
	texts := corpus.Texts(orders(10, 5))
	same, err := shared().Derive(Sources{Examples: slices.Concat(orders(150, 1), orders(9, 6))})
	require.NoError(t, err)
	require.NotEqual(t, shared().embedding.Rows, same.embedding.Rows)
	require.Equal(t, Labels(shared().Predict(texts)), Labels(same.Predict(texts)))

	other, err := shared().Derive(Sources{Examples: renamed(orders(9, 6))})
	require.NoError(t, err)
	require.Equal(t, shared().context.Params()[0].Data, other.context.Params()[0].Data)
	require.NotEqual(t, shared().prototypes.Centers.Data, other.prototypes.Centers.Data)
}

func TestEntityVectorsAreNearerWithinAType(t *testing.T) {
	examples := []corpus.Example{
		marked("Goods from [ORGANIZATION Korael Ltd] were signed for by [PERSON Mivena]."), marked("None here"),
		marked("Goods from [ORGANIZATION Zutuis Ltd]"),
	}
	mentions, vectors := shared().EntityVectors(examples)
	require.Equal(t, []Mention{{0, 0}, {0, 1}, {2, 0}}, mentions)
	distance := func(a, b []float32) (sum float32) {
		for i := range a {
			sum += (a[i] - b[i]) * (a[i] - b[i])
		}
		return sum
	}
	require.Less(t, distance(vectors[0], vectors[2]), distance(vectors[0], vectors[1]))
}
