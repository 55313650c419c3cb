package nn

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"

	"sealbook/internal/kernel"
)

// Prototypes is the entity matching module (section 3.3). A type is a point,
// the mean of its examples' features, and a token's score for the type is
// minus its distance from that point.
type Prototypes struct {
	// Centers has a row for each type. Between two recomputations of the means,
	// it follows its gradient: as a mere running mean it would trail the
	// features, which push away from it, and both would drift without end.
	Centers *Param
}

// NewPrototypes returns prototypes that start at random points.
func NewPrototypes(name string, types, dim int, rng *rand.Rand) *Prototypes {
	return &Prototypes{NewParam(name+".centers", types, dim, 1, rng)}
}

// A Support is the examples of one type in an episode.
type Support struct {
	Rows []int
	// Share is their weight against the stored prototype, from 0 to 1. A batch
	// shows few examples of some types and none of others, and the stored
	// prototype stands in for the rest.
	Share float32
}

// Episode returns the prototypes that follow from a support set for each type
// (equation 7), or the stored ones if there are none. Gradients flow into the
// supporting rows of features.
func (p *Prototypes) Episode(t *Tape, features *Tensor, supports []Support) *Tensor {
	centers := t.New(p.Centers.Rows, p.Centers.Cols)
	copy(centers.Data, p.Centers.Data)
	for typ, support := range supports {
		kernel.Scale(1-support.Share, centers.Row(typ))
		for _, i := range support.Rows {
			kernel.Axpy(support.Share/float32(len(support.Rows)), features.Row(i), centers.Row(typ))
		}
	}
	if t.Training() {
		t.Record(func() {
			for typ, support := range supports {
				kernel.Axpy(1-support.Share, row(t.GradOf(centers), centers.Cols, typ), row(t.Grad(p.Centers), centers.Cols, typ))
				for _, i := range support.Rows {
					kernel.Axpy(support.Share/float32(len(support.Rows)),
						row(t.GradOf(centers), centers.Cols, typ), row(t.GradOf(features), features.Cols, i))
				}
			}
		})
	}
	return centers
}

// Match returns minus the Euclidean distance of each row of features from each
// center (equation 11). Their softmax is equation 12.
func Match(t *Tape, features, centers *Tensor) *Tensor {
	// The root has no slope at zero, so distances start just above it.
	const epsilon = 1e-3
	y := t.New(features.Rows, centers.Rows)
	kernel.Gemm(blas.NoTrans, blas.Trans, -2, features.Matrix(), centers.Matrix(), 0, y.Matrix())
	norms := t.Floats(centers.Rows)
	for k := range norms {
		norms[k] = kernel.Dot(centers.Row(k), centers.Row(k))
	}
	for i := range y.Rows {
		norm, scores := kernel.Dot(features.Row(i), features.Row(i)), y.Row(i)
		for k, cross := range scores {
			scores[k] = -float32(math.Sqrt(float64(larger(norm+cross+norms[k], 0) + epsilon)))
		}
	}
	if t.Training() {
		t.Record(func() { matchBackward(t, features, centers, y) })
	}
	return y
}

// matchBackward uses ∂y/∂f = (f−c)/y = −∂y/∂c.
func matchBackward(t *Tape, features, centers, y *Tensor) {
	ratios, byCenter := t.New(y.Rows, y.Cols), t.Zeros(y.Cols)
	for i, dy := range t.GradOf(y) {
		ratios.Data[i] = dy / y.Data[i]
	}
	df := matrix(t.GradOf(features), features.Rows, features.Cols)
	dc := matrix(t.GradOf(centers), centers.Rows, centers.Cols)
	kernel.Gemm(blas.NoTrans, blas.NoTrans, -1, ratios.Matrix(), centers.Matrix(), 1, df)
	kernel.Gemm(blas.Trans, blas.NoTrans, -1, ratios.Matrix(), features.Matrix(), 1, dc)
	for i := range y.Rows {
		kernel.Axpy(kernel.Sum(ratios.Row(i)), features.Row(i), row(df.Data, df.Cols, i))
		kernel.Add(byCenter, byCenter, ratios.Row(i))
	}
	for k, sum := range byCenter {
		kernel.Axpy(sum, centers.Row(k), row(dc.Data, dc.Cols, k))
	}
}

// JointLoss returns λ·classification + (1−λ)·squared distance from the right
// prototype (equations 8 to 10), over the rows of matches whose type is not −1.
func JointLoss(t *Tape, matches *Tensor, types []int, weights []float32, lambda float32) float64 {
	loss, scaled := 0.0, t.Floats(len(types))
	for i, typ := range types {
		if typ < 0 {
			continue
		}
		scaled[i] = lambda * weightAt(weights, i)
		pull, score := (1-lambda)*weightAt(weights, i), matches.Row(i)[typ]
		loss += float64(pull * score * score)
		if t.Training() {
			t.GradOf(matches)[i*matches.Cols+typ] += 2 * pull * score
		}
	}
	return loss + CrossEntropy(t, matches, types, scaled)
}

// TagScores joins a score for each position with one for each type into a
// score for each tag, which is how the type's evidence reaches the boundary
// module (section 3.4). Outside has no prototype: text that is no entity has
// nothing in common to average.
func TagScores(t *Tape, positions, matches *Tensor) *Tensor {
	y := t.New(matches.Rows, Tags(matches.Cols).Len())
	for i := range y.Rows {
		p, scores := quad32(positions.Row(i)), y.Row(i)
		scores[0] = p[Outside]
		for k, match := range matches.Row(i) {
			s := quad32(scores[4*k:])
			s[Begin], s[Inside], s[End], s[Single] = p[Begin]+match, p[Inside]+match, p[End]+match, p[Single]+match
		}
	}
	if t.Training() {
		t.Record(func() {
			for i := range y.Rows {
				dy, dp := row(t.GradOf(y), y.Cols, i), row(t.GradOf(positions), Positions, i)
				dm := row(t.GradOf(matches), matches.Cols, i)
				dp[Outside] += dy[0]
				for k := range dm {
					for p := Begin; p <= Single; p++ {
						dp[p] += dy[Tag(p, k)]
						dm[k] += dy[Tag(p, k)]
					}
				}
			}
		})
	}
	return y
}
