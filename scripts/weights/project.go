package main

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/mat"

	"sealbook/internal/kernel"
)

// componentScale is the root mean square that the network expects of a component.
const componentScale = 0.5

// ridge keeps the estimates from resting on directions in which the vectors hardly vary.
const ridge = 1

// shorten returns a vector of size dim for each of vectors: its facts, then a
// linear estimate of each of its targets, then principal components. The
// estimates keep what tells names apart, which the discarded components hold too.
func shorten(vectors, facts, targets [][]float32, dim int) ([][]float32, error) {
	for _, vector := range vectors {
		unit(vector)
	}
	x := centred(vectors)
	scatter := product(x, x)
	for i := range x.Cols {
		scatter.Set(i, i, scatter.At(i, i)+ridge)
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(x.Cols, scatter.RawMatrix().Data), true) {
		return nil, errors.New("the word vectors have no principal components")
	}
	var axes, probes mat.Dense
	eigen.VectorsTo(&axes)
	estimates := 0
	if targets != nil {
		estimates = len(targets[0])
		if err := probes.Solve(scatter, product(x, centred(targets))); err != nil {
			return nil, err
		}
	}
	basis := general(x.Cols, dim-len(facts[0]))
	for i := range basis.Rows {
		for j := range basis.Cols {
			if j < estimates {
				basis.Data[i*basis.Stride+j] = float32(probes.At(i, j))
			} else { // The eigenvalues ascend.
				basis.Data[i*basis.Stride+j] = float32(axes.At(i, x.Cols-1-(j-estimates)))
			}
		}
	}
	y := general(x.Rows, basis.Cols)
	kernel.Gemm(blas.NoTrans, blas.NoTrans, 1, x, basis, 0, y)
	standardise(y)
	short := make([][]float32, len(vectors))
	for i := range short {
		short[i] = append(facts[i], y.Data[i*y.Stride:(i+1)*y.Stride]...)
	}
	return short, nil
}

func general(rows, cols int) blas32.General {
	return blas32.General{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
}

// unit scales the vector to length one, in place.
func unit(vector []float32) []float32 {
	v := blas32.Vector{N: len(vector), Inc: 1, Data: vector}
	blas32.Scal(1/float32(math.Sqrt(float64(blas32.Dot(v, v))+1e-12)), v)
	return vector
}

// centred returns the rows less their mean.
func centred(rows [][]float32) blas32.General {
	m := general(len(rows), len(rows[0]))
	mean := make([]float32, m.Cols)
	for _, row := range rows {
		kernel.Axpy(1/float32(m.Rows), row, mean)
	}
	for i, row := range rows {
		for j, v := range row {
			m.Data[i*m.Stride+j] = v - mean[j]
		}
	}
	return m
}

// product returns the transpose of a, times b.
func product(a, b blas32.General) *mat.Dense {
	c := general(a.Cols, b.Cols)
	kernel.Gemm(blas.Trans, blas.NoTrans, 1, a, b, 0, c)
	wide := mat.NewDense(c.Rows, c.Cols, nil)
	wide.Apply(func(i, j int, _ float64) float64 { return float64(c.Data[i*c.Stride+j]) }, wide)
	return wide
}

// standardise scales each column to componentScale.
func standardise(m blas32.General) {
	squares := make([]float64, m.Cols)
	for i, v := range m.Data {
		squares[i%m.Stride] += float64(v * v)
	}
	for i := range m.Data {
		m.Data[i] *= float32(componentScale / math.Sqrt(squares[i%m.Stride]/float64(m.Rows)))
	}
}
