package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/nn"
	"sealbook/internal/nn/nntest"
)

const twoTypes = nn.Tags(2)

// somePaths allows each token of b Outside and about half of the other tags.
func somePaths(b nn.Batch) []bool {
	rng, allowed := nntest.Rand(), make([]bool, b.Rows()*twoTypes.Len())
	for i := range allowed {
		allowed[i] = i%twoTypes.Len() == 0 || rng.IntN(2) == 0
	}
	return allowed
}

func TestDecoderGradients(t *testing.T) {
	rng, b := nntest.Rand(), nn.NewBatch(4, 1, 6)
	crf := &nn.CRF{A: nn.NewParam("a", nn.Positions, nn.Positions, 1, rng)}
	for _, decoder := range []nn.Decoder{crf, nn.Greedy{}} {
		scores := nntest.Random(rng, b.Rows(), twoTypes.Len())
		nntest.CheckGradients(t, decoder.Params(), []*nn.Tensor{scores}, func(tape *nn.Tape) float64 {
			return decoder.Loss(tape, scores, b, somePaths(b), []float32{1, 2, 0.5})
		})
	}
}

// A path is a well-formed sequence of tags, with its entities and e to its score.
type path struct {
	tags   []int
	chunks []nn.Chunk
	weight float64
}

// allPaths extends p in every way to the end of scores.
func allPaths(crf *nn.CRF, scores *nn.Tensor, p path) []path {
	start := len(p.tags)
	if start == scores.Rows {
		before, sum := nn.Outside, 0.0
		for i, tag := range p.tags {
			now, _ := nn.SplitTag(tag)
			sum += float64(scores.Row(i)[tag] + crf.A.Row(int(before))[now])
			before = now
		}
		p.weight = math.Exp(sum)
		return []path{p}
	}
	paths := allPaths(crf, scores, path{tags: append(slices.Clone(p.tags), 0), chunks: p.chunks})
	for typ := range int(twoTypes) {
		for end := start + 1; end <= scores.Rows; end++ {
			longer := path{tags: slices.Clone(p.tags), chunks: append(slices.Clone(p.chunks), nn.Chunk{Start: start, End: end, Type: typ})}
			for i := start; i < end; i++ {
				longer.tags = append(longer.tags, nn.Tag(nn.PositionIn(i, start, end), typ))
			}
			paths = append(paths, allPaths(crf, scores, longer)...)
		}
	}
	return paths
}

func TestCRFAgreesWithEnumeration(t *testing.T) {
	rng := nntest.Rand()
	for round := range 40 {
		b := nn.NewBatch(1 + round%5)
		crf := &nn.CRF{A: nn.NewParam("a", nn.Positions, nn.Positions, 1, rng)}
		scores, allowed := nntest.Random(rng, b.Rows(), twoTypes.Len()), somePaths(b)
		paths := allPaths(crf, scores, path{})
		share := func(keep func(path) bool) float64 {
			kept, all := 0.0, 0.0
			for _, p := range paths {
				if all += p.weight; keep(p) {
					kept += p.weight
				}
			}
			return kept / all
		}

		likelihood := share(func(p path) bool {
			for i, tag := range p.tags {
				if !allowed[i*scores.Cols+tag] {
					return false
				}
			}
			return true
		})
		assert.InDelta(t, -math.Log(likelihood), crf.Loss(nn.NewTape(), scores, b, allowed, nil), 1e-4)

		best := slices.MaxFunc(paths, func(p, q path) int { return int(math.Copysign(1, p.weight-q.weight)) })
		found := crf.Decode(nn.NewTape(), nil, scores, b)
		require.Len(t, found, len(best.chunks))
		for i, want := range best.chunks {
			assert.InDelta(t, share(func(p path) bool { return slices.Contains(p.chunks, want) }), found[i].Probability, 1e-4)
			found[i].Probability = 0
			assert.Equal(t, want, found[i])
		}
	}
}

func TestCRFSurvivesExtremeScores(t *testing.T) {
	rng, b := nntest.Rand(), nn.NewBatch(300)
	crf, scores := nn.NewCRF("crf", rng), nntest.Random(rng, 300, twoTypes.Len())
	for i := range scores.Data {
		scores.Data[i] *= 500
	}
	tape := nn.NewTrainingTape(rng)
	assert.Less(t, crf.Loss(tape, scores, b, somePaths(b), nil), math.MaxFloat32)
	for _, g := range scores.Grad {
		require.InDelta(t, 0, g, 1.001)
	}
	for _, chunk := range crf.Decode(tape, nil, scores, b) {
		require.InDelta(t, 0.5, chunk.Probability, 0.5)
	}
}

func TestGreedyKeepsOnlyWellFormedEntities(t *testing.T) {
	tags := []int{nn.Tag(nn.Begin, 0), nn.Tag(nn.End, 1), nn.Tag(nn.Single, 1), nn.Tag(nn.End, 1), nn.Tag(nn.Begin, 0), nn.Tag(nn.End, 0)}
	scores := &nn.Tensor{Rows: len(tags), Cols: twoTypes.Len(), Data: make([]float32, len(tags)*twoTypes.Len())}
	for i, tag := range tags {
		scores.Row(i)[tag] = 50
	}
	assert.Equal(t, []nn.Chunk{{Start: 2, End: 3, Type: 1, Probability: 1}, {Start: 4, End: 6, Probability: 1}},
		nn.Greedy{}.Decode(nn.NewTape(), nil, scores, nn.NewBatch(len(tags))))
}
