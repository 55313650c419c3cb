package nn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// Linear computes y = W·x + b for each row x (equation 14). W has a row for
// each output, as in PyTorch.
type Linear struct{ W, B *Param }

// NewLinear returns a layer whose weights are called name.weight and name.bias.
func NewLinear(name string, in, out int, rng *rand.Rand) *Linear {
	return &Linear{
		W: NewParam(name+".weight", out, in, math.Sqrt(6/float64(in+out)), rng),
		B: NewParam(name+".bias", 1, out, 0, rng),
	}
}

// Params implements [Layer].
func (l *Linear) Params() []*Param { return []*Param{l.W, l.B} }

// Forward implements [Layer].
func (l *Linear) Forward(t *Tape, x *Tensor, _ Batch) *Tensor { return l.Apply(t, x) }

// Apply is Forward for rows that need not form sequences.
func (l *Linear) Apply(t *Tape, x *Tensor) *Tensor {
	y := t.New(x.Rows, l.W.Rows)
	l.affine(t, x.Matrix(), y.Matrix())
	if t.Training() {
		t.Record(func() {
			dy := matrix(t.GradOf(y), y.Rows, y.Cols)
			l.weightGradients(t, x.Matrix(), dy)
			if live := x.Cols - x.Fixed; live > 0 {
				dx := columnRange(matrix(t.GradOf(x), x.Rows, x.Cols), 0, live)
				kernel.Gemm(blas.NoTrans, blas.NoTrans, 1, dy, columnRange(l.W.Matrix(), 0, live), 1, dx)
			}
		})
	}
	return y
}

func (l *Linear) affine(t *Tape, x, y blas32.General) {
	for i := range y.Rows {
		copy(row(y.Data, y.Cols, i), l.B.Data)
	}
	l.W.multiply(t, x, y)
}

func (l *Linear) weightGradients(t *Tape, x, dy blas32.General) {
	if l.W.Frozen {
		return
	}
	kernel.Gemm(blas.Trans, blas.NoTrans, 1, dy, x, 1, matrix(t.Grad(l.W), l.W.Rows, l.W.Cols))
	db := t.Grad(l.B)
	for i := range dy.Rows {
		kernel.Add(db, db, row(dy.Data, dy.Cols, i))
	}
}
