package ner

import (
	"math"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
)

// An adversary moves a batch's token vectors a little in the direction that
// harms the network most (the fast gradient method). Learning from the moved
// batch too keeps the network from leaning on any single feature.
type adversary struct {
	// vectors are those of the last pass.
	vectors *nn.Tensor
	// shift is added to those of the next pass, unless it is empty.
	shift []float32
}

// apply notes the token vectors x of a pass, and adds any shift to them.
func (a *adversary) apply(x *nn.Tensor) {
	if a.vectors = x; len(a.shift) > 0 {
		// A constant added in place changes no gradient's path.
		kernel.Add(x.Data, x.Data, a.shift)
		a.shift = a.shift[:0]
	}
}

// aim sets the shift from the last pass's gradient. For each sequence, its
// length is the given share of the length of the trainable part of the vectors.
func (a *adversary) aim(t *nn.Tape, b nn.Batch, share float32) {
	x := a.vectors
	a.shift = append(a.shift, t.GradOf(x)...)
	live := x.Cols - x.Fixed
	for s := range b.Len() {
		start, end := b.Span(s)
		var squares float32
		for i := start; i < end; i++ {
			squares += kernel.Dot(x.Row(i)[:live], x.Row(i)[:live])
			clear(a.shift[i*x.Cols+live : (i+1)*x.Cols])
		}
		shift := a.shift[start*x.Cols : end*x.Cols]
		kernel.Scale(share*float32(math.Sqrt(float64(squares)/(float64(kernel.Dot(shift, shift))+1e-20))), shift)
	}
}
