package pcm

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
	"sealbook/internal/nn"
)

// PerLM's rates (section 3.2.1).
const (
	chosenShare   = 0.15 // of the words
	permutedShare = 0.9  // of the chosen tokens; the rest stay as negative samples
)

// gramShares are the chances of choosing one, two, three and four words in a row.
var gramShares = [...]float64{0.4, 0.3, 0.2, 0.1}

// A passage is a sequence of the text for pre-training.
type passage struct {
	sequence
	// words holds the first token of each word and the one after its last.
	words [][2]int
}

// chooseWords returns the indexes of about 15% of n words, in runs of one to four.
func chooseWords(n int, rng *rand.Rand) []int {
	// Rounding at random keeps the share right for short passages too.
	want := max(1, int(chosenShare*float64(n)+rng.Float64()))
	taken := make([]bool, n)
	var chosen []int
	for _, first := range rng.Perm(n) {
		if len(chosen) >= want {
			break
		}
		length := 1
		for p := rng.Float64(); length < len(gramShares) && p >= gramShares[length-1]; length++ {
			p -= gramShares[length-1]
		}
		end := min(first+min(length, want-len(chosen)), n)
		if slices.Contains(taken[max(first-1, 0):min(end+1, n)], true) {
			continue
		}
		for i := first; i < end; i++ {
			taken[i], chosen = true, append(chosen, i)
		}
	}
	return chosen
}

// permute shuffles some of the passage's tokens. For each chosen position it
// returns the position at which the token that belongs there now stands.
func (p passage) permute(rng *rand.Rand) (permuted sequence, chosen, targets []int) {
	for _, w := range chooseWords(len(p.words), rng) {
		for i := p.words[w][0]; i < p.words[w][1]; i++ {
			chosen = append(chosen, i)
		}
	}
	rng.Shuffle(len(chosen), func(i, j int) { chosen[i], chosen[j] = chosen[j], chosen[i] })
	moved := int(permutedShare*float64(len(chosen)) + rng.Float64())
	permuted, targets = sequence{slices.Clone(p.ids), p.second}, slices.Clone(chosen)
	for i := range moved {
		// One cycle through a random order leaves none of them in place.
		targets[i] = chosen[(i+1)%moved]
		permuted.ids[targets[i]] = p.ids[chosen[i]]
	}
	return permuted, chosen, targets
}

// perLM is the head that pre-training puts on the encoder.
type perLM struct {
	*Encoder
	dense *nn.Linear
	norm  *nn.LayerNorm
	bias  *nn.Param // b of equation 5, a value for each position
}

func newPerLM(e *Encoder, rng *rand.Rand) *perLM {
	return &perLM{
		Encoder: e,
		dense:   nn.NewLinear("perlm.dense", e.Dim(), e.Dim(), rng),
		norm:    nn.NewLayerNorm("perlm.LayerNorm", e.Dim(), 1e-12, rng),
		bias:    nn.NewParam("perlm.bias", 1, e.config.Positions, 0, rng),
	}
}

func (h *perLM) params() []*nn.Param {
	return slices.Concat(h.Params(), h.dense.Params(), h.norm.Params(), []*nn.Param{h.bias})
}

// A tally sums the outcomes of predictions.
type tally struct {
	loss         float64
	right, count int
}

// loss permutes the passages, and scores the search for each chosen token (equations 4 to 6).
func (h *perLM) loss(t *nn.Tape, passages []passage, rng *rand.Rand) (sum tally) {
	sequences := make([]sequence, len(passages))
	targets := make([][]int, len(passages))
	var rows []int
	first := 0
	for i, p := range passages {
		var chosen []int
		sequences[i], chosen, targets[i] = p.permute(rng)
		for _, position := range chosen {
			rows = append(rows, first+position)
		}
		first += len(p.ids)
	}
	states, b := h.forward(t, sequences), batchOf(sequences)
	queries := nn.GELU(t, h.dense.Apply(t, nn.Gather(t, states, rows)), nil)
	queries = h.norm.Forward(t, nn.Dropout(t, queries, h.config.Dropout), nil)
	for i, want := range targets {
		scores := h.point(t, rowRange{queries, sum.count, len(want)}, rowRange{states, b[i], b[i+1] - b[i]})
		sum.loss, sum.count = sum.loss+nn.CrossEntropy(t, scores, want, nil), sum.count+len(want)
		for j, target := range want {
			if scores.Row(j)[target] == kernel.Max(scores.Row(j)) {
				sum.right++
			}
		}
	}
	return sum
}

type rowRange struct {
	*nn.Tensor
	first, count int
}

// of returns the rows in the tensor's data or gradient.
func (r rowRange) of(data []float32) blas32.General {
	return blas32.General{Rows: r.count, Cols: r.Cols, Stride: r.Cols, Data: data[r.first*r.Cols:]}
}

// point returns the scores of equation 5. It scales the products as attention
// does, since those of two normalised vectors would start the softmax saturated.
func (h *perLM) point(t *nn.Tape, queries, states rowRange) *nn.Tensor {
	scale := float32(1 / math.Sqrt(float64(h.Dim())))
	scores := t.New(queries.count, states.count)
	for i := range scores.Rows {
		copy(scores.Row(i), h.bias.Data)
	}
	kernel.Gemm(blas.NoTrans, blas.Trans, scale, queries.of(queries.Data), states.of(states.Data), 1, scores.Matrix())
	if t.Training() {
		t.Record(func() {
			d := rowRange{scores, 0, scores.Rows}.of(t.GradOf(scores))
			kernel.Gemm(blas.NoTrans, blas.NoTrans, scale, d, states.of(states.Data), 1, queries.of(t.GradOf(queries.Tensor)))
			kernel.Gemm(blas.Trans, blas.NoTrans, scale, d, queries.of(queries.Data), 1, states.of(t.GradOf(states.Tensor)))
			for row := range slices.Chunk(d.Data, d.Cols) {
				kernel.Axpy(1, row, t.Grad(h.bias)[:d.Cols])
			}
		})
	}
	return scores
}
