package nn

import (
	"math"
	"math/rand/v2"

	"sealbook/internal/kernel"
)

// A CRF is the boundary module (section 3.4): a linear chain over the [Tags]
// that admits only well-formed entities.
//
// Its transition scores A (equation 15) belong to positions and are shared by
// all types. So a token costs time in proportion to the number of types, not
// its square, and a new type needs no new transitions.
type CRF struct{ A *Param }

// NewCRF returns a chain whose transitions are all alike.
func NewCRF(name string, rng *rand.Rand) *CRF {
	return &CRF{NewParam(name+".transitions", Positions, Positions, 0, rng)}
}

// Params implements [Decoder].
func (c *CRF) Params() []*Param { return []*Param{c.A} }

// Between entities, any position that closes one may precede any that opens
// one. A sequence starts as if after Outside, and must end on a closer.
var (
	closers = [3]Position{Outside, End, Single}
	openers = [3]Position{Outside, Begin, Single}
)

// transitions holds a number for each pair of positions, from and to.
type transitions [Positions][Positions]float64

func (c *CRF) potentials() (a transitions) {
	for i, score := range c.A.Data {
		a[i/Positions][i%Positions] = math.Exp(float64(score))
	}
	return a
}

// Loss implements [Decoder], by equations 16 to 18. Its gradient is the
// difference between the expected counts of all paths and of the allowed ones.
func (c *CRF) Loss(t *Tape, scores *Tensor, b Batch, allowed []bool, weights []float32) float64 {
	a, cols := c.potentials(), scores.Cols
	emissions, held := exponentiate(t, scores.Data, cols), t.Floats(len(scores.Data))
	for i, ok := range allowed {
		if held[i] = 0; ok {
			held[i] = emissions[i]
		}
	}
	l := newLattice(t, &a, b, cols)
	loss := 0.0
	for s := range b.Len() {
		start, end := b.Span(s)
		weight := float64(weightAt(weights, s))
		for _, paths := range [2]struct {
			emissions []float32
			sign      float64
		}{{emissions, weight}, {held, -weight}} {
			l.run(paths.emissions[start*cols : end*cols])
			loss += paths.sign * l.logSum()
			if t.Training() {
				l.addCounts(paths.sign, t.GradOf(scores)[start*cols:end*cols], t.Grad(c.A))
			}
		}
	}
	return loss
}

// exponentiate returns e to the scores, each row less its maximum, which
// cancels in every probability. The floor keeps every path possible, so that
// no sum over paths is zero, and products clear of slow subnormal numbers.
func exponentiate(t *Tape, scores []float32, cols int) []float32 {
	const floor = 1e-15
	e := t.Floats(len(scores))
	for i := range len(scores) / cols {
		from := row(scores, cols, i)
		kernel.Affine(row(e, cols, i), from, 1, -kernel.Max(from))
	}
	kernel.Exp(e, e)
	kernel.Affine(e, e, 1, floor)
	return e
}

// Decode implements [Decoder]. An entity's probability is that of all paths that contain it (equation 17).
func (c *CRF) Decode(t *Tape, dst []Chunk, scores *Tensor, b Batch) []Chunk {
	a, cols := c.potentials(), scores.Cols
	l := newLattice(t, &a, b, cols)
	tags, best := t.Ints(len(l.scale)), t.Floats(len(l.alpha))
	for s := range b.Len() {
		start, end := b.Span(s)
		own := scores.Data[start*cols : end*cols]
		c.viterbi(tags[:end-start], best, own)
		first := len(dst)
		if dst = appendChunks(dst, s, tags[:end-start]); len(dst) == first {
			continue
		}
		l.run(exponentiate(t, own, cols))
		for i := first; i < len(dst); i++ {
			dst[i].Probability = float32(min(l.probability(dst[i]), 1))
		}
	}
	return dst
}
