package nn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// Clues is the number of statistics that speak for a word boundary in the gap
// between two tokens: BI, BE and CI of the NEFTL-Boud paper, section 3.2.
const Clues = 3

// Boundary is that paper's boundary module. Each head of an attention weighs
// the clues into a gap's reliability as a boundary, Po of its equation 11, and
// attends the less to a token the more reliable boundaries lie in between. So
// it pools each token with the rest of its likely word.
type Boundary struct {
	reliability *Linear // α, β and γ for each head
	attention   *Attention
	// confidence tells the layers above of the clues on either side of a token.
	confidence *Linear
}

// NewBoundary returns a module for features of size dim, which it leaves
// nearly unchanged until it is trained.
func NewBoundary(name string, dim int, rng *rand.Rand) *Boundary {
	heads := 4
	for dim%heads != 0 {
		heads /= 2
	}
	l := &Boundary{
		reliability: NewLinear(name+".reliability", Clues, heads, rng),
		attention:   NewAttention(name+".attention", dim, heads, 0, rng),
		confidence:  NewLinear(name+".confidence", 2*Clues, dim, rng),
	}
	kernel.Affine(l.reliability.W.Data, l.reliability.W.Data, 0.5, 1)
	kernel.Affine(l.reliability.B.Data, l.reliability.B.Data, 0, -1)
	kernel.Scale(0.1, l.attention.output.W.Data)
	return l
}

// Params lists the weights.
func (l *Boundary) Params() []*Param { return Stack{l.reliability, l.attention, l.confidence}.Params() }

// Forward adds the pooled features to x. before and after hold the clues for
// the gaps on either side of each token.
func (l *Boundary) Forward(t *Tape, x *Tensor, b Batch, before, after *Tensor) *Tensor {
	reliability := l.reliability.Apply(t, before)
	pooled := l.attention.Guided(t, x, b, func(scores blas32.General, start, head int) func(blas32.General) {
		return separate(t, scores, reliability, start*reliability.Cols+head)
	})
	return Add(t, Add(t, x, pooled), l.confidence.Apply(t, Concat(t, before, after)))
}

// separate lowers the score of each pair of tokens by the sum of softplus(Po)
// over the gaps between them. The first token's Po is reliability.Data[first].
func separate(t *Tape, scores blas32.General, reliability *Tensor, first int) (backward func(blas32.General)) {
	n := scores.Rows
	at := func(i int) int { return first + i*reliability.Cols }
	distance := t.Zeros(n) // from the first token
	for i := 1; i < n; i++ {
		po := float64(reliability.Data[at(i)])
		distance[i] = distance[i-1] + float32(max(po, 0)+math.Log1p(math.Exp(-math.Abs(po))))
	}
	for i := range n {
		left, right := scores.Data[i*n:][:i], scores.Data[i*n+i:][:n-i]
		kernel.Axpy(1, distance[:i], left)
		kernel.Affine(left, left, 1, -distance[i])
		kernel.Axpy(-1, distance[i:], right)
		kernel.Affine(right, right, 1, distance[i])
	}
	if !t.Training() {
		return nil
	}
	return func(d blas32.General) {
		dDistance := t.Zeros(n)
		for i := range n {
			left, right := d.Data[i*n:][:i], d.Data[i*n+i:][:n-i]
			kernel.Axpy(1, left, dDistance[:i])
			kernel.Axpy(-1, right, dDistance[i:])
			dDistance[i] += kernel.Sum(right) - kernel.Sum(left)
		}
		grad, beyond := t.GradOf(reliability), float32(0)
		for i := n - 1; i > 0; i-- {
			beyond += dDistance[i]
			grad[at(i)] += beyond / float32(1+math.Exp(-float64(reliability.Data[at(i)])))
		}
	}
}
