package nn_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/internal/nn/nntest"
)

func TestTransformerGradients(t *testing.T) {
	const dim = 12
	rng := nntest.Rand()
	shape := nn.TransformerShape{Dim: dim, Heads: 3, Inner: 10, Dropout: 0.1, AttentionDropout: 0.2}
	recurrent := shape
	recurrent.Recurrent = true
	for name, layer := range map[string]nn.Layer{
		"norm":         nn.NewLayerNorm("norm", dim, 1e-5, rng),
		"gelu":         nn.Func(nn.GELU),
		"positions":    nn.Func(nn.AddPositions),
		"attention":    nn.NewAttention("attention", dim, 2, 0.3, rng),
		"feed-forward": nn.NewTransformer("layer", shape, rng),
		"recurrent":    nn.NewTransformer("layer", recurrent, rng),
	} {
		t.Run(name, func(t *testing.T) { nntest.CheckLayer(t, layer, dim) })
	}
}

func TestAttentionStaysWithinASequence(t *testing.T) {
	layer := nn.NewAttention("attention", 8, 2, 0, nntest.Rand())
	x := nntest.Random(nntest.Rand(), 7, 8)
	together := layer.Forward(nn.NewTape(), x, nn.NewBatch(4, 3))
	alone := layer.Forward(nn.NewTape(), &nn.Tensor{Rows: 3, Cols: 8, Data: x.Data[4*8:]}, nn.NewBatch(3))
	require.InDeltaSlice(t, alone.Data, together.Data[4*8:], 1e-6)
}

func TestWaves(t *testing.T) {
	want := []float64{math.Sin(70), math.Cos(70), math.Sin(0.7), math.Cos(0.7)}
	require.InDeltaSlice(t, want, nn.Waves(nn.NewTape(), 71, 4).Row(70), 1e-6)
}
