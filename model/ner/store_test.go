package ner

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/model/corpus"
)

func saved(t testing.TB, m *Model) []byte {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, m.Save(dir))
	data, err := os.ReadFile(filepath.Join(dir, FileName))
	require.NoError(t, err)
	return data
}

func reloaded(t testing.TB, m *Model) *Model {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, m.Save(dir))
	loaded, err := Load(dir)
	require.NoError(t, err)
	return loaded
}

func TestAModelFromBytesTrainsWithoutChangingThem(t *testing.T) {
	quantized := reloaded(t, shared())
	quantized.Quantize()
	data := saved(t, quantized)
	before := slices.Clone(data)
	m, err := FromBytes(data)
	require.NoError(t, err)
	texts := corpus.Texts(orders(20, 3))
	assert.Equal(t, quantized.Predict(texts), m.Predict(texts))

	report, err := m.Train(t.Context(), smallOptions(orders(10, 6)))
	require.NoError(t, err)
	assert.Greater(t, report.Best.F1, 0.95)
	assert.Equal(t, before, data)
}

func TestDamageIsReported(t *testing.T) {
	whole, rng := saved(t, shared()), rand.New(rand.NewPCG(1, 1))
	for range 200 {
		flipped := slices.Clone(whole)
		flipped[len(whole)/2+rng.IntN(len(whole)/2)] ^= 1 << rng.IntN(8)
		for _, data := range [][]byte{flipped, whole[:rng.IntN(len(whole))]} {
			_, err := parseModel(data, ".")
			require.ErrorIs(t, err, ErrCorrupt)
		}
	}
	_, err := FromBytes(bytes.Replace(whole, []byte(`hidden\":16`), []byte(`hidden\":17`), 1))
	assert.ErrorIs(t, err, ErrCorrupt)
	_, err = FromBytes(bytes.Replace(whole, []byte(`"version":"1"`), []byte(`"version":"9"`), 1))
	assert.ErrorContains(t, err, `format version "9"`)
	_, err = Load(t.TempDir())
	assert.ErrorContains(t, err, "holds no model")
}

// The file was written by the first release. Never write it again: it shows
// that tokens, hashes and layers still mean what stored models assume.
func TestAModelOfVersion1StillReadsTheSame(t *testing.T) {
	m, err := Load(filepath.Join("testdata", "version1"))
	require.NoError(t, err)
	want := marked("Goods from [ORGANIZATION Kolino Ltd] were signed for by [PERSON Zumarel].\n货物由[ORGANIZATION 远安公司]发出。")
	found := m.Predict([]string{want.Text})
	require.Equal(t, want.Entities, Labels(found)[0])
	for i, score := range []float32{0.9999334, 0.9989069, 0.9974117} {
		assert.InDelta(t, logOdds(score), logOdds(found[0][i].Score), 0.05)
	}
}
