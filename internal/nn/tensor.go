// Package nn holds the layers of the networks, in float32 on gonum's matrix
// types, each with its forward and its backward pass. Equation numbers are
// those of the FSPN-NER paper.
//
// Layers keep no state between calls. All that one pass needs lives on a
// [Tape], so one set of weights serves any number of goroutines.
package nn

import (
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// A Tensor is a row-major matrix, usually with a row for each token.
type Tensor struct {
	Rows, Cols int
	Data       []float32
	// Grad is nil until [Tape.GradOf] is asked for it.
	Grad []float32
	// Fixed counts the last columns that come from no trainable weight. A
	// layer may leave their gradient out.
	Fixed int
}

// Row returns row i.
func (x *Tensor) Row(i int) []float32 { return row(x.Data, x.Cols, i) }

// Matrix returns x as gonum's type, sharing its memory.
func (x *Tensor) Matrix() blas32.General { return matrix(x.Data, x.Rows, x.Cols) }

// takeGrad adds g to the gradient of x, and may keep g's memory for that.
func (x *Tensor) takeGrad(g []float32) {
	if x.Grad == nil {
		x.Grad = g
	} else {
		kernel.Add(x.Grad, x.Grad, g)
	}
}

func row(data []float32, cols, i int) []float32 { return data[i*cols : (i+1)*cols] }

func matrix(data []float32, rows, cols int) blas32.General {
	return blas32.General{Rows: rows, Cols: cols, Stride: cols, Data: data[:rows*cols]}
}

// rowRange returns n rows of m from row first on.
func rowRange(m blas32.General, first, n int) blas32.General {
	return matrix(m.Data[first*m.Stride:], n, m.Cols)
}

// columnRange returns n columns of m from column first on.
func columnRange(m blas32.General, first, n int) blas32.General {
	return blas32.General{Rows: m.Rows, Cols: n, Stride: m.Stride, Data: m.Data[first:]}
}

// A Batch says how a tensor's rows divide into sequences, which lie one after
// another without padding: sequence i has the rows from b[i] up to b[i+1].
// No sequence is empty.
type Batch []int

// NewBatch returns the batch of sequences of the given lengths.
func NewBatch(lengths ...int) Batch {
	b := make(Batch, len(lengths)+1)
	for i, n := range lengths {
		b[i+1] = b[i] + n
	}
	return b
}

// Len returns the number of sequences.
func (b Batch) Len() int { return len(b) - 1 }

// Rows returns the number of rows of all sequences.
func (b Batch) Rows() int { return b[len(b)-1] }

// Span returns the first row of sequence i and the one after its last.
func (b Batch) Span(i int) (start, end int) { return b[i], b[i+1] }

// longest returns the length of the longest sequence.
func (b Batch) longest() (n int) {
	for i := range b.Len() {
		n = max(n, b[i+1]-b[i])
	}
	return n
}

// A Layer turns the rows of a batch into as many new rows.
type Layer interface {
	Forward(t *Tape, x *Tensor, b Batch) *Tensor
	Params() []*Param
}

// A Stack is layers applied in order.
type Stack []Layer

// Forward implements [Layer].
func (s Stack) Forward(t *Tape, x *Tensor, b Batch) *Tensor {
	for _, layer := range s {
		x = layer.Forward(t, x, b)
	}
	return x
}

// Params implements [Layer].
func (s Stack) Params() []*Param {
	var params []*Param
	for _, layer := range s {
		params = append(params, layer.Params()...)
	}
	return params
}
