package nn

import (
	"math/rand/v2"
	"slices"

	"sealbook/internal/kernel"
)

// A Tape carries one goroutine's pass through a network. It lends memory,
// which [Tape.Reset] takes back for the next pass, and in training it records
// the backward steps and gathers the gradients of the weights.
type Tape struct {
	// Rand drives dropout and sampling. It is nil in inference.
	Rand *rand.Rand

	floats  arena[float32]
	doubles arena[float64]
	ints    arena[int]
	tensors arena[Tensor]

	quantized kernel.Quantized
	packed    kernel.Packed

	steps  []func()
	dense  map[*Param][]float32
	sparse map[*Param]*sparseGrad
}

// NewTape returns a tape for inference.
func NewTape() *Tape { return new(Tape) }

// NewTrainingTape returns a tape that records.
func NewTrainingTape(rng *rand.Rand) *Tape {
	return &Tape{Rand: rng, dense: map[*Param][]float32{}, sparse: map[*Param]*sparseGrad{}}
}

// Training reports whether the tape records.
func (t *Tape) Training() bool { return t.dense != nil }

// Reset ends a pass: all that the tape has lent becomes invalid. The
// gradients of the weights stay until an [Optimizer] takes them.
func (t *Tape) Reset() {
	t.floats.reset()
	t.doubles.reset()
	t.ints.reset()
	t.tensors.reset()
	clear(t.steps)
	t.steps = t.steps[:0]
}

// Floats lends n values, not initialised.
func (t *Tape) Floats(n int) []float32 { return t.floats.take(n) }

// Ints lends n values, not initialised.
func (t *Tape) Ints(n int) []int { return t.ints.take(n) }

// Zeros lends n zeros.
func (t *Tape) Zeros(n int) []float32 {
	s := t.Floats(n)
	clear(s)
	return s
}

// New lends a tensor whose values are not initialised.
func (t *Tape) New(rows, cols int) *Tensor {
	x := &t.tensors.take(1)[0]
	*x = Tensor{Rows: rows, Cols: cols, Data: t.Floats(rows * cols)}
	return x
}

// Record adds a layer's backward step, which reads the gradient of the layer's
// output and adds to those of its inputs and weights.
func (t *Tape) Record(step func()) { t.steps = append(t.steps, step) }

// Backward runs the recorded steps, last first. The losses have by then added
// their own gradients to those of their inputs.
func (t *Tape) Backward() {
	for _, step := range slices.Backward(t.steps) {
		step()
	}
}

// GradOf returns the gradient of x, which starts at zero.
func (t *Tape) GradOf(x *Tensor) []float32 {
	if x.Grad == nil {
		x.Grad = t.Zeros(len(x.Data))
	}
	return x.Grad
}

// Grad returns this tape's share of the gradient of p.
func (t *Tape) Grad(p *Param) []float32 {
	g, ok := t.dense[p]
	if !ok {
		g = make([]float32, p.Rows*p.Cols)
		t.dense[p] = g
	}
	return g
}

// GradRow returns the gradient of one row of a table, of which a pass touches
// few rows and the optimiser updates only those. It is valid until the next call.
func (t *Tape) GradRow(p *Param, i int) []float32 {
	g, ok := t.sparse[p]
	if !ok {
		g = &sparseGrad{cols: p.Cols, slots: make([]int32, p.Rows)}
		t.sparse[p] = g
	}
	return g.row(i)
}

// sparseGrad is the gradient of some rows of a table.
type sparseGrad struct {
	cols  int
	slots []int32 // for each row of the table, one more than its place in rows
	rows  []int
	data  []float32
}

func (g *sparseGrad) row(i int) []float32 {
	if g.slots[i] == 0 {
		g.rows = append(g.rows, i)
		g.slots[i] = int32(len(g.rows))
		g.data = append(g.data, make([]float32, g.cols)...)
	}
	return row(g.data, g.cols, int(g.slots[i])-1)
}

func (g *sparseGrad) reset() {
	for _, i := range g.rows {
		g.slots[i] = 0
	}
	g.rows, g.data = g.rows[:0], g.data[:0]
}

// An arena hands out parts of one block. A pass that outgrows the block gets
// the rest from the heap, and the next pass a block that would have sufficed.
type arena[T any] struct {
	block []T
	used  int
}

func (a *arena[T]) take(n int) []T {
	// Parts of float32 start on a cache line, as the vector loads prefer.
	const align = 16
	start := a.used
	a.used += (n + align - 1) / align * align
	if a.used > len(a.block) {
		return make([]T, n)
	}
	return a.block[start : start+n : start+n]
}

func (a *arena[T]) reset() {
	if a.used > len(a.block) {
		a.block = make([]T, a.used+a.used/4)
	}
	a.used = 0
}
