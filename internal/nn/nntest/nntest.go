// Package nntest checks backward passes against finite differences.
package nntest

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
)

// Rand returns the same random numbers on every call.
func Rand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// Random returns a tensor of values from −1 to 1.
func Random(rng *rand.Rand, rows, cols int) *nn.Tensor {
	return &nn.Tensor{Rows: rows, Cols: cols, Data: nn.NewParam("", rows, cols, 1, rng).Data}
}

// Project is a loss that depends on every value of y in a different way.
func Project(t *nn.Tape, y *nn.Tensor) float64 {
	loss, dy := 0.0, t.GradOf(y)
	for i, weight := range Random(Rand(), y.Rows, y.Cols).Data {
		loss += float64(weight) * float64(y.Data[i])
		dy[i] += weight
	}
	return loss
}

// CheckLayer checks the gradients of a layer's weights and of an input with cols columns.
func CheckLayer(t *testing.T, layer nn.Layer, cols int) {
	t.Helper()
	b := nn.NewBatch(3, 1, 5, 3)
	x := Random(Rand(), b.Rows(), cols)
	CheckGradients(t, layer.Params(), []*nn.Tensor{x}, func(tape *nn.Tape) float64 {
		return Project(tape, layer.Forward(tape, x, b))
	})
}

// CheckGradients compares the gradients of loss, for params and inputs, with
// central differences. loss gets the same random numbers on every call.
func CheckGradients(t *testing.T, params []*nn.Param, inputs []*nn.Tensor, loss func(*nn.Tape) float64) {
	t.Helper()
	tape := nn.NewTrainingTape(Rand())
	loss(tape)
	tape.Backward()
	grads := make([][]float32, len(inputs))
	for i, x := range inputs {
		grads[i], x.Grad = tape.GradOf(x), nil
	}
	evaluate := func() float64 {
		for _, p := range params {
			p.Changed()
		}
		for _, x := range inputs {
			x.Grad = nil
		}
		return loss(nn.NewTrainingTape(Rand()))
	}
	for i, x := range inputs {
		compare(t, "input", x.Data, grads[i], evaluate)
	}
	for _, p := range params {
		if p.Frozen {
			continue
		}
		grad := tape.Grad(p)
		for i := range grad {
			grad[i] += tape.GradRow(p, i/p.Cols)[i%p.Cols]
		}
		compare(t, p.Name, p.Data, grad, evaluate)
	}
}

func compare(t *testing.T, name string, values, grad []float32, evaluate func() float64) {
	t.Helper()
	const step, samples = 4e-3, 48
	for _, i := range Rand().Perm(len(values))[:min(samples, len(values))] {
		value := values[i]
		values[i] = value + step
		above := evaluate()
		values[i] = value - step
		below := evaluate()
		values[i] = value
		want := (above - below) / (2 * step)
		require.InDelta(t, want, grad[i], 3e-3+1e-2*math.Abs(want), "gradient of %s[%d]", name, i)
	}
}
