package nn

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// A Param is a named matrix of weights, held in float32 or, for inference alone, in int8.
type Param struct {
	Name       string
	Rows, Cols int
	// Data is nil while the weights are in Int8. Whoever writes to either
	// after a forward pass calls [Param.Changed].
	Data []float32
	Int8 kernel.Quantized
	// Frozen weights get no gradient.
	Frozen bool

	// The layout that matrix products want is made on first use.
	packing    sync.Mutex
	isPacked   atomic.Bool
	packed     kernel.Packed
	packedInt8 kernel.PackedInt8
}

// NewParam returns weights drawn evenly from −bound to bound. With a nil rng it
// only states their shape, for a loader to fill: every layer's constructor
// passes its rng on, so that a stored model costs no initialisation.
func NewParam(name string, rows, cols int, bound float64, rng *rand.Rand) *Param {
	p := &Param{Name: name, Rows: rows, Cols: cols}
	if rng == nil {
		return p
	}
	p.Data = make([]float32, rows*cols)
	if bound > 0 {
		for i := range p.Data {
			p.Data[i] = float32(bound) * (2*rng.Float32() - 1)
		}
	}
	return p
}

// Row returns row i of float32 weights.
func (p *Param) Row(i int) []float32 { return row(p.Data, p.Cols, i) }

// Matrix returns float32 weights as gonum's type, sharing their memory.
func (p *Param) Matrix() blas32.General { return matrix(p.Data, p.Rows, p.Cols) }

// Changed discards what was derived from the weights.
func (p *Param) Changed() { p.isPacked.Store(false) }

// Quantized reports whether the weights are in int8.
func (p *Param) Quantized() bool { return p.Int8.Data != nil }

// Quantize rounds the weights to int8, with a scale for each row.
func (p *Param) Quantize() {
	if p.Quantized() || p.Rows == 0 {
		return
	}
	p.Int8.Quantize(p.Matrix())
	p.Data = nil
	p.Changed()
}

// Thaw gives p float32 weights in memory of its own, as training needs: those
// of a loaded model may be in int8, or part of a read-only file.
func (p *Param) Thaw() {
	data := make([]float32, p.Rows*p.Cols)
	for i := range p.Rows {
		p.addRow(row(data, p.Cols, i), i)
	}
	p.Data, p.Int8 = data, kernel.Quantized{}
	p.Changed()
}

// addRow adds row i to dst.
func (p *Param) addRow(dst []float32, i int) {
	if p.Quantized() {
		kernel.AxpyInt8(p.Int8.Scale[i], p.Int8.Row(i), dst)
	} else {
		kernel.Add(dst, dst, p.Row(i))
	}
}

// multiply adds x·pᵀ to y.
func (p *Param) multiply(t *Tape, x, y blas32.General) {
	if !p.isPacked.Load() {
		p.pack()
	}
	if p.Quantized() {
		t.quantized.Quantize(x)
		kernel.GemmInt8(t.quantized, &p.packedInt8, 1, y)
	} else {
		kernel.GemmPacked(x, &p.packed, 1, y)
	}
}

func (p *Param) pack() {
	p.packing.Lock()
	defer p.packing.Unlock()
	if p.isPacked.Load() {
		return
	}
	if p.Quantized() {
		p.packedInt8.Pack(p.Int8)
	} else {
		p.packed.Pack(blas.Trans, p.Matrix())
	}
	p.isPacked.Store(true)
}
