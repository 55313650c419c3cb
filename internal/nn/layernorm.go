package nn

import (
	"math/rand/v2"

	"sealbook/internal/kernel"
)

// LayerNorm brings each row to zero mean and unit variance, then scales and
// shifts each column (equation 4).
type LayerNorm struct {
	Gain, Bias *Param
	epsilon    float32
}

// NewLayerNorm returns a layer whose weights are called name.weight and name.bias.
func NewLayerNorm(name string, dim int, epsilon float32, rng *rand.Rand) *LayerNorm {
	l := &LayerNorm{NewParam(name+".weight", 1, dim, 0, rng), NewParam(name+".bias", 1, dim, 0, rng), epsilon}
	kernel.Affine(l.Gain.Data, l.Gain.Data, 0, 1)
	return l
}

// Params implements [Layer].
func (l *LayerNorm) Params() []*Param { return []*Param{l.Gain, l.Bias} }

// Forward implements [Layer].
func (l *LayerNorm) Forward(t *Tape, x *Tensor, _ Batch) *Tensor {
	y := t.New(x.Rows, x.Cols)
	means, invStds := t.Floats(x.Rows), t.Floats(x.Rows)
	for i := range x.Rows {
		m := kernel.LayerNorm(y.Row(i), x.Row(i), l.Gain.Data, l.Bias.Data, l.epsilon)
		means[i], invStds[i] = m.Mean, m.InvStd
	}
	if t.Training() {
		t.Record(func() {
			dGain, dBias := t.Floats(x.Cols), t.Floats(x.Cols)
			if !l.Gain.Frozen {
				dGain, dBias = t.Grad(l.Gain), t.Grad(l.Bias)
			}
			d := t.Floats(x.Cols)
			for i := range x.Rows {
				m := kernel.Moments{Mean: means[i], InvStd: invStds[i]}
				kernel.LayerNormBackward(d, row(t.GradOf(y), y.Cols, i), x.Row(i), l.Gain.Data, dGain, dBias, m)
				kernel.Axpy(1, d, row(t.GradOf(x), x.Cols, i))
			}
		})
	}
	return y
}
