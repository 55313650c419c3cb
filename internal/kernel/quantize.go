package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

// group is the number of int8 products that one lane sums in one instruction.
const group = 4

// Quantized is a matrix in int8 with a scale for each row: element (i, j)
// stands for Scale[i]·Data[i*Stride+j], and lies between −127 and 127.
type Quantized struct {
	Rows, Cols, Stride int
	Data               []int8
	Scale              []float32
}

// Quantize sets q to m, reusing q's memory. It rounds the stride up to a
// multiple of four, as GemmInt8 requires.
func (q *Quantized) Quantize(m blas32.General) {
	q.Rows, q.Cols, q.Stride = m.Rows, m.Cols, roundUp(m.Cols, group)
	q.Data = slices.Grow(q.Data[:0], q.Rows*q.Stride)[:q.Rows*q.Stride]
	q.Scale = slices.Grow(q.Scale[:0], q.Rows)[:q.Rows]
	for i := range q.Rows {
		q.Scale[i] = quantizeRow(q.Row(i), m.Data[i*m.Stride:][:m.Cols])
	}
}

// Row returns the elements of row i.
func (q *Quantized) Row(i int) []int8 { return q.Data[i*q.Stride:][:q.Cols] }

// quantizeRow rounds x into dst and returns the scale that brings it back.
func quantizeRow(dst []int8, x []float32) (scale float32) {
	sameLength(len(dst), len(x))
	// The floor keeps the reciprocal finite for a row of zeros.
	top := max(active.maxAbs(x), 1e-30)
	whole := wholeVectors(len(x))
	active.round(dst[:whole], x[:whole], 127/top)
	roundGo(dst[whole:], x[whole:], 127/top)
	return top / 127
}

// AxpyInt8 adds alpha·x to y, which is how a quantised embedding is looked up.
func AxpyInt8(alpha float32, x []int8, y []float32) {
	sameLength(len(x), len(y))
	whole := wholeVectors(len(x))
	active.axpyInt8(alpha, x[:whole], y[:whole])
	axpyInt8Go(alpha, x[whole:], y[whole:])
}

// wholeVectors rounds n down for the loops over bytes, which have no mask for a tail.
func wholeVectors(n int) int { return n &^ (active.lanes - 1) }

func maxAbsGo(x []float32) (top float32) {
	for _, v := range x {
		top = max(top, v, -v)
	}
	return top
}

func roundGo(dst []int8, x []float32, scale float32) {
	for i, v := range x {
		dst[i] = int8(math.RoundToEven(float64(float32(v * scale))))
	}
}

func axpyInt8Go(alpha float32, x []int8, y []float32) {
	for i, v := range x {
		y[i] += alpha * float32(v)
	}
}
