package neftl

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"

	"sealbook/internal/kernel"
)

// A Gap is the distance between the source's entities and a group of the
// target's: the squared MMD (equation 5) plus the squared distance of their centres.
type Gap struct {
	Before float32 `json:"before"` // with all source entities weighted alike
	After  float32 `json:"after"`
}

// weigh returns the weight matrix of section 3.1.2. For each group of target
// entities it has a row of weights, one for each source entity, that sum to one
// and minimise the gap to that group. A reward for entropy keeps the weight
// from gathering on a few entities.
func weigh(source [][]float32, groups [][][]float32, rng *rand.Rand) (weights [][]float32, gaps []Gap) {
	const rounds, rate, entropyReward = 150, 1, 0.02
	phi := newMapping(len(source[0]), rng)
	mapped := phi.apply(source)
	means := newMatrix(len(groups), mapped.Cols)
	for g, group := range groups {
		members := phi.apply(group)
		for i := range group {
			kernel.Axpy(1/float32(len(group)), rowOf(members, i), rowOf(means, g))
		}
	}

	// Mirror descent: gradient steps on the weights' logarithms keep them a distribution.
	logs, w, residuals := newMatrix(len(groups), len(source)), newMatrix(len(groups), len(source)), newMatrix(len(groups), mapped.Cols)
	gaps = make([]Gap, len(groups))
	for round := range rounds {
		copy(w.Data, logs.Data)
		for g := range groups {
			kernel.Softmax(rowOf(w, g))
		}
		copy(residuals.Data, means.Data)
		kernel.Gemm(blas.NoTrans, blas.NoTrans, 1, w, mapped, -1, residuals)
		for g := range gaps {
			if gaps[g].After = kernel.Dot(rowOf(residuals, g), rowOf(residuals, g)); round == 0 {
				gaps[g].Before = gaps[g].After
			}
		}
		kernel.Gemm(blas.NoTrans, blas.Trans, -rate, residuals, mapped, 1-rate*entropyReward, logs)
	}
	for g := range groups {
		weights = append(weights, rowOf(w, g))
	}
	return weights, gaps
}

// A mapping is φ of equation 5 for a Gaussian kernel, by random Fourier
// features, which makes the MMD linear in the number of entities. It appends
// the vector itself, so that one squared distance holds both parts of a [Gap].
type mapping struct {
	frequencies blas32.General
	scale       float32 // brings a standardised vector to about unit length
}

func newMapping(dim int, rng *rand.Rand) mapping {
	const waves = 96
	m := mapping{newMatrix(waves, dim), float32(1 / math.Sqrt(float64(dim)))}
	for i := range m.frequencies.Data {
		m.frequencies.Data[i] = float32(rng.NormFloat64()) * m.scale
	}
	return m
}

func (m mapping) apply(vectors [][]float32) blas32.General {
	waves := m.frequencies.Rows
	mapped, height := newMatrix(len(vectors), 2*waves+m.frequencies.Cols), 1/math.Sqrt(float64(waves))
	for i, v := range vectors {
		row := rowOf(mapped, i)
		for j := range waves {
			sin, cos := math.Sincos(float64(kernel.Dot(rowOf(m.frequencies, j), v)))
			row[2*j], row[2*j+1] = float32(height*sin), float32(height*cos)
		}
		kernel.Affine(row[2*waves:], v, m.scale, 0)
	}
	return mapped
}

func newMatrix(rows, cols int) blas32.General {
	return blas32.General{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
}

func rowOf(m blas32.General, i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }
