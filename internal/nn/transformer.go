package nn

import (
	"math"
	"math/rand/v2"

	"sealbook/internal/kernel"
)

// TransformerShape describes a [Transformer].
type TransformerShape struct {
	Dim, Heads int
	// Inner is the width inside the feed-forward block.
	Inner int
	// Recurrent puts a BiLSTM with Inner outputs in place of the feed-forward
	// block's first layer (section 4.4).
	Recurrent                 bool
	Dropout, AttentionDropout float32
	// Epsilon is added to the variance in normalising. Zero stands for BERT's 1e-12.
	Epsilon float32
}

// A Transformer is one of BERT's layers (equation 3): attention, then a
// feed-forward block, each added to its input and normalised.
type Transformer struct {
	attention, feedForward Layer
	first, second          *LayerNorm
	dropout                float32
}

// NewTransformer returns a layer with BERT's names for its weights.
func NewTransformer(name string, s TransformerShape, rng *rand.Rand) *Transformer {
	var inner Layer
	if s.Recurrent {
		s.Inner -= s.Inner % 2
		inner = NewBiLSTM(name+".intermediate.lstm", s.Dim, s.Inner/2, rng)
	} else {
		inner = Stack{NewLinear(name+".intermediate.dense", s.Dim, s.Inner, rng), Func(GELU)}
	}
	epsilon := max(s.Epsilon, 1e-12)
	return &Transformer{
		attention:   NewAttention(name+".attention", s.Dim, s.Heads, s.AttentionDropout, rng),
		first:       NewLayerNorm(name+".attention.output.LayerNorm", s.Dim, epsilon, rng),
		feedForward: Stack{inner, NewLinear(name+".output.dense", s.Inner, s.Dim, rng)},
		second:      NewLayerNorm(name+".output.LayerNorm", s.Dim, epsilon, rng),
		dropout:     s.Dropout,
	}
}

// Params implements [Layer].
func (l *Transformer) Params() []*Param {
	return Stack{l.attention, l.first, l.feedForward, l.second}.Params()
}

// Forward implements [Layer].
func (l *Transformer) Forward(t *Tape, x *Tensor, b Batch) *Tensor {
	x = l.first.Forward(t, Add(t, x, Dropout(t, l.attention.Forward(t, x, b), l.dropout)), b)
	return l.second.Forward(t, Add(t, x, Dropout(t, l.feedForward.Forward(t, x, b), l.dropout)), b)
}

// GELU is BERT's activation, as a [Func].
func GELU(t *Tape, x *Tensor, _ Batch) *Tensor {
	y := t.New(x.Rows, x.Cols)
	kernel.GELU(y.Data, x.Data)
	if t.Training() {
		t.Record(func() {
			dy := t.GradOf(y)
			kernel.GELUBackward(dy, dy, x.Data)
			x.takeGrad(dy)
		})
	}
	return y
}

// Waves returns sines and cosines of the positions from 0 up to length, from
// quick to slow, in rows of dim values. It is the first Transformer's code for position.
func Waves(t *Tape, length, dim int) *Tensor {
	waves := t.New(length, dim)
	for j := range dim {
		// Turning by a fixed angle spares a sine for each position.
		sin, cos := math.Sincos(math.Pow(1e4, -float64(j-j%2)/float64(dim)))
		turn, z := complex(cos, sin), complex(float64(j%2), float64(j%2-1))
		for i := range length {
			waves.Data[i*dim+j] = float32(real(z))
			z *= turn
		}
	}
	return waves
}

// AddPositions adds [Waves] to each sequence, as a [Func]. Without them
// attention knows no order.
func AddPositions(t *Tape, x *Tensor, b Batch) *Tensor {
	places := t.Ints(x.Rows)
	for s := range b.Len() {
		start, end := b.Span(s)
		for i := start; i < end; i++ {
			places[i] = i - start
		}
	}
	return Add(t, x, Gather(t, Waves(t, b.longest(), x.Cols), places))
}
