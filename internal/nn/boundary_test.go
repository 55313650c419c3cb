package nn_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/internal/nn/nntest"
)

func TestBoundaryGradients(t *testing.T) {
	rng, b := nntest.Rand(), nn.NewBatch(4, 1, 6)
	layer := nn.NewBoundary("boundary", 8, rng)
	for _, p := range layer.Params() {
		copy(p.Data, nntest.Random(rng, p.Rows, p.Cols).Data)
	}
	x, before, after := nntest.Random(rng, b.Rows(), 8), nntest.Random(rng, b.Rows(), nn.Clues), nntest.Random(rng, b.Rows(), nn.Clues)
	nntest.CheckGradients(t, layer.Params(), []*nn.Tensor{x, before}, func(tape *nn.Tape) float64 {
		after.Grad = nil
		return nntest.Project(tape, layer.Forward(tape, x, b, before, after))
	})
}

func TestAttentionDoesNotCrossASureBoundary(t *testing.T) {
	rng, b := nntest.Rand(), nn.NewBatch(4)
	layer := nn.NewBoundary("boundary", 8, rng)
	change := func(clue float32) (largest float32) {
		x := nntest.Random(rng, 4, 8)
		clues := &nn.Tensor{Rows: 4, Cols: nn.Clues, Data: make([]float32, 4*nn.Clues)}
		copy(clues.Row(2), []float32{clue, clue, clue})
		first := layer.Forward(nn.NewTape(), x, b, clues, clues)
		clear(x.Row(2))
		for i, v := range layer.Forward(nn.NewTape(), x, b, clues, clues).Row(1) {
			largest = max(largest, v-first.Row(1)[i], first.Row(1)[i]-v)
		}
		return largest
	}
	require.Greater(t, change(0), float32(1e-3))
	require.Less(t, change(10), float32(1e-6))
}
