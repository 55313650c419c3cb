package nn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// Attention is multi-head self-attention within each sequence.
type Attention struct {
	query, key, value, output *Linear
	heads                     int
	dropout                   float32
}

// NewAttention returns a layer with BERT's names for its weights. heads must
// divide dim. dropout applies to the attention's probabilities.
func NewAttention(name string, dim, heads int, dropout float32, rng *rand.Rand) *Attention {
	linear := func(part string) *Linear { return NewLinear(name+"."+part, dim, dim, rng) }
	return &Attention{linear("self.query"), linear("self.key"), linear("self.value"), linear("output.dense"), heads, dropout}
}

// Params implements [Layer].
func (a *Attention) Params() []*Param { return Stack{a.query, a.key, a.value, a.output}.Params() }

// Forward implements [Layer].
func (a *Attention) Forward(t *Tape, x *Tensor, b Batch) *Tensor { return a.Guided(t, x, b, nil) }

// A Guide adds to the scores of one head in the sequence whose first row is
// start, a row of scores for each query. In training it returns the step that
// takes the gradient of those scores.
type Guide func(scores blas32.General, start, head int) (backward func(dScores blas32.General))

// Guided is Forward with a guide, which may be nil.
func (a *Attention) Guided(t *Tape, x *Tensor, b Batch, guide Guide) *Tensor {
	size := x.Cols / a.heads
	p := attentionPass{
		query: a.query.Apply(t, x), key: a.key.Apply(t, x), value: a.value.Apply(t, x), mixed: t.New(x.Rows, x.Cols),
		size: size, scale: float32(1 / math.Sqrt(float64(size))), dropout: a.dropout, guide: guide,
	}
	longest := b.longest()
	p.scratch = t.Floats(longest * longest)
	for i := range b.Len() {
		p.start, p.length = b[i], b[i+1]-b[i]
		for p.head = range a.heads {
			p.forward(t)
		}
	}
	return a.output.Apply(t, p.mixed)
}

// An attentionPass is the work of one head on one sequence.
type attentionPass struct {
	query, key, value, mixed  *Tensor
	start, length, head, size int
	scale, dropout            float32
	guide                     Guide
	scratch                   []float32 // room for the scores of any sequence
}

// part returns the head's columns of the sequence's rows in a tensor's data or gradient.
func (p *attentionPass) part(data []float32) blas32.General {
	return columnRange(matrix(data[p.start*p.mixed.Cols:], p.length, p.mixed.Cols), p.head*p.size, p.size)
}

func (p *attentionPass) square(data []float32) blas32.General {
	return matrix(data, p.length, p.length)
}

func (p *attentionPass) forward(t *Tape) {
	weights := p.square(p.scratch)
	if t.Training() {
		weights.Data = t.Floats(len(weights.Data))
	}
	kernel.Gemm(blas.NoTrans, blas.Trans, p.scale, p.part(p.query.Data), p.part(p.key.Data), 0, weights)
	var guideBackward func(blas32.General)
	if p.guide != nil {
		guideBackward = p.guide(weights, p.start, p.head)
	}
	for i := range p.length {
		kernel.Softmax(row(weights.Data, p.length, i))
	}
	if t.Training() {
		seed := t.Rand.Uint32()
		t.Record(p.backward(t, weights, seed, guideBackward))
		weights = p.drop(weights, seed)
	}
	kernel.Gemm(blas.NoTrans, blas.NoTrans, 1, weights, p.part(p.value.Data), 0, p.part(p.mixed.Data))
}

// drop returns m after dropout, in the scratch memory. Drawing a mask again
// from its seed is cheaper than keeping it.
func (p *attentionPass) drop(m blas32.General, seed uint32) blas32.General {
	dropped := p.square(p.scratch)
	kernel.DropoutMask(dropped.Data, p.dropout, seed)
	kernel.Mul(dropped.Data, dropped.Data, m.Data)
	return dropped
}

func (p attentionPass) backward(t *Tape, weights blas32.General, seed uint32, guideBackward func(blas32.General)) func() {
	return func() {
		grad := func(x *Tensor) blas32.General { return p.part(t.GradOf(x)) }
		kernel.Gemm(blas.Trans, blas.NoTrans, 1, p.drop(weights, seed), grad(p.mixed), 1, grad(p.value))
		d := p.square(t.Floats(len(weights.Data)))
		kernel.Gemm(blas.NoTrans, blas.Trans, 1, grad(p.mixed), p.part(p.value.Data), 0, d)
		d = p.drop(d, seed)
		for i := range p.length {
			kernel.SoftmaxBackward(row(d.Data, p.length, i), row(weights.Data, p.length, i))
		}
		if guideBackward != nil {
			guideBackward(d)
		}
		kernel.Gemm(blas.NoTrans, blas.NoTrans, p.scale, d, p.part(p.key.Data), 1, grad(p.query))
		kernel.Gemm(blas.Trans, blas.NoTrans, p.scale, d, p.part(p.query.Data), 1, grad(p.key))
	}
}
