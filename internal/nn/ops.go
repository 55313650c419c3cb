package nn

import "sealbook/internal/kernel"

// Add returns a + b.
func Add(t *Tape, a, b *Tensor) *Tensor {
	y := t.New(a.Rows, a.Cols)
	kernel.Add(y.Data, a.Data, b.Data)
	if t.Training() {
		t.Record(func() {
			kernel.Axpy(1, t.GradOf(y), t.GradOf(a))
			kernel.Axpy(1, t.GradOf(y), t.GradOf(b))
		})
	}
	return y
}

// Concat returns the rows of a and b side by side.
func Concat(t *Tape, a, b *Tensor) *Tensor {
	y := t.New(a.Rows, a.Cols+b.Cols)
	if y.Fixed = b.Fixed; b.Fixed == b.Cols {
		y.Fixed += a.Fixed
	}
	for i := range y.Rows {
		copy(y.Row(i), a.Row(i))
		copy(y.Row(i)[a.Cols:], b.Row(i))
	}
	if t.Training() {
		t.Record(func() {
			for i := range y.Rows {
				dy := row(t.GradOf(y), y.Cols, i)
				kernel.Axpy(1, dy[:a.Cols], row(t.GradOf(a), a.Cols, i))
				if b.Fixed < b.Cols {
					kernel.Axpy(1, dy[a.Cols:], row(t.GradOf(b), b.Cols, i))
				}
			}
		})
	}
	return y
}

// Gather returns the given rows of x, in that order. A row of −1 is zeros.
func Gather(t *Tape, x *Tensor, rows []int) *Tensor {
	y := t.New(len(rows), x.Cols)
	y.Fixed = x.Fixed
	for i, from := range rows {
		if from < 0 {
			clear(y.Row(i))
		} else {
			copy(y.Row(i), x.Row(from))
		}
	}
	if t.Training() {
		t.Record(func() {
			for i, from := range rows {
				if from >= 0 {
					kernel.Axpy(1, row(t.GradOf(y), y.Cols, i), row(t.GradOf(x), x.Cols, from))
				}
			}
		})
	}
	return y
}

// Dropout zeroes each value with the given probability in training, and scales the rest to keep the mean.
func Dropout(t *Tape, x *Tensor, rate float32) *Tensor {
	if !t.Training() || rate == 0 {
		return x
	}
	mask := t.Floats(len(x.Data))
	kernel.DropoutMask(mask, rate, t.Rand.Uint32())
	return masked(t, x, mask)
}

// ReLU returns x with its negative values set to zero.
func ReLU(t *Tape, x *Tensor) *Tensor {
	mask := t.Zeros(len(x.Data))
	for i, v := range x.Data {
		if v > 0 {
			mask[i] = 1
		}
	}
	return masked(t, x, mask)
}

// masked multiplies x by constants, which its backward step overwrites.
func masked(t *Tape, x *Tensor, mask []float32) *Tensor {
	y := t.New(x.Rows, x.Cols)
	y.Fixed = x.Fixed
	kernel.Mul(y.Data, x.Data, mask)
	if t.Training() {
		t.Record(func() {
			kernel.Mul(mask, mask, t.GradOf(y))
			x.takeGrad(mask)
		})
	}
	return y
}

// A Func is a layer without weights.
type Func func(t *Tape, x *Tensor, b Batch) *Tensor

// Forward implements [Layer].
func (f Func) Forward(t *Tape, x *Tensor, b Batch) *Tensor { return f(t, x, b) }

// Params implements [Layer].
func (Func) Params() []*Param { return nil }

// Neighbours puts beside each row the one before it and the one after it,
// which is all the context that a model without recurrence or attention gets.
func Neighbours(t *Tape, x *Tensor, b Batch) *Tensor {
	before, after := t.Ints(x.Rows), t.Ints(x.Rows)
	for i := range x.Rows {
		before[i], after[i] = i-1, i+1
	}
	for i := range b.Len() {
		start, end := b.Span(i)
		before[start], after[end-1] = -1, -1
	}
	return Concat(t, Concat(t, Gather(t, x, before), x), Gather(t, x, after))
}
