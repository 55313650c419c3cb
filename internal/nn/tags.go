package nn

import (
	"math"
	"slices"

	"sealbook/internal/kernel"
)

// A Position is a token's place in an entity, in the BIOES scheme.
type Position int

// The positions, and their number.
const (
	Outside Position = iota
	Begin
	Inside
	End
	Single
	Positions = 5
)

// PositionIn returns the position of token i in the entity from start up to end.
func PositionIn(i, start, end int) Position {
	switch {
	case end-start == 1:
		return Single
	case i == start:
		return Begin
	case i == end-1:
		return End
	}
	return Inside
}

// Tags numbers the tags of so many entity types: 0 is Outside, and the four
// other positions of each type follow together.
type Tags int

// Len returns the number of tags.
func (k Tags) Len() int { return 1 + 4*int(k) }

// Tag returns the number of a position other than Outside in a type.
func Tag(p Position, typ int) int { return 4*typ + int(p) }

// SplitTag undoes [Tag]. Outside has type −1.
func SplitTag(tag int) (p Position, typ int) {
	if tag == 0 {
		return Outside, -1
	}
	return Position((tag-1)%4 + 1), (tag - 1) / 4
}

// A Chunk is an entity found in a sequence of a batch. Start and End count that sequence's tokens.
type Chunk struct {
	Sequence, Start, End, Type int
	Probability                float32
}

// A Decoder turns scores, with a column for each of the [Tags], into entities.
type Decoder interface {
	// Loss returns −log P(the tags are among those allowed), summed over the
	// sequences with their weights (nil for all one). allowed has the shape of
	// scores: one tag a token is the usual likelihood, and more stand for what
	// the labels leave open.
	Loss(t *Tape, scores *Tensor, b Batch, allowed []bool, weights []float32) float64
	// Decode appends the likeliest entities to dst, in order.
	Decode(t *Tape, dst []Chunk, scores *Tensor, b Batch) []Chunk
	Params() []*Param
}

// appendChunks appends the well-formed entities of one sequence's tags.
func appendChunks(dst []Chunk, sequence int, tags []int) []Chunk {
	start, open := 0, -1
	for i, tag := range tags {
		p, typ := SplitTag(tag)
		if p == Begin || p == Single {
			start, open = i, typ
		}
		if typ == open && (p == End || p == Single) {
			dst = append(dst, Chunk{Sequence: sequence, Start: start, End: i + 1, Type: typ})
		}
		if typ != open || p == End || p == Single {
			open = -1
		}
	}
	return dst
}

// Greedy is the decoder of the models without a CRF: each token takes its own best tag.
type Greedy struct{}

// Params implements [Decoder].
func (Greedy) Params() []*Param { return nil }

// Loss implements [Decoder].
func (Greedy) Loss(t *Tape, scores *Tensor, b Batch, allowed []bool, weights []float32) float64 {
	loss := 0.0
	free, held := t.Floats(scores.Cols), t.Floats(scores.Cols)
	for s := range b.Len() {
		weight := weightAt(weights, s)
		for i, end := b.Span(s); i < end; i++ {
			copy(free, scores.Row(i))
			restrict(held, free, allowed[i*scores.Cols:])
			loss += float64(weight * (kernel.Softmax(free) - kernel.Softmax(held)))
			if t.Training() {
				grad := row(t.GradOf(scores), scores.Cols, i)
				kernel.Axpy(weight, free, grad)
				kernel.Axpy(-weight, held, grad)
			}
		}
	}
	return loss
}

// restrict copies scores to dst, with −∞ for the tags that are not allowed.
func restrict(dst, scores []float32, allowed []bool) {
	for i, score := range scores {
		if dst[i] = score; !allowed[i] {
			dst[i] = float32(math.Inf(-1))
		}
	}
}

// Decode implements [Decoder].
func (Greedy) Decode(t *Tape, dst []Chunk, scores *Tensor, b Batch) []Chunk {
	tags, best := t.Ints(scores.Rows), t.Floats(scores.Rows)
	p := t.Floats(scores.Cols)
	for i := range tags {
		copy(p, scores.Row(i))
		kernel.Softmax(p)
		best[i] = kernel.Max(p)
		tags[i] = max(slices.Index(p, best[i]), 0)
	}
	for s := range b.Len() {
		start, end := b.Span(s)
		first := len(dst)
		dst = appendChunks(dst, s, tags[start:end])
		for i := first; i < len(dst); i++ {
			dst[i].Probability = slices.Min(best[start+dst[i].Start : start+dst[i].End])
		}
	}
	return dst
}
