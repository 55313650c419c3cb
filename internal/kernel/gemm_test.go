package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

type shape struct{ m, k, n int }

func (s shape) String() string { return fmt.Sprintf("%dx%dx%d", s.m, s.k, s.n) }

// shapes has every height and width of tile, and sizes beyond each block.
func shapes() []shape {
	all := []shape{{rowBlock + 5, 9, 20}, {inPlaceRows + 1, 2*depthBlock + 3, 130}, {3, depthBlock + 8, 128}, {2, 0, 5}}
	for m := 1; m <= 13; m++ {
		for n := 1; n <= 81; n += 1 + n%7 {
			all = append(all, shape{m, 1 + (m*n)%19, n}, shape{m, 8, roundUp(n, 8)})
		}
	}
	return all
}

// matrix returns a matrix whose op has the given size, with gaps between its rows.
func matrix(rng *rand.Rand, t blas.Transpose, rows, cols, gap int) blas32.General {
	if t == blas.Trans {
		rows, cols = cols, rows
	}
	return blas32.General{Rows: rows, Cols: cols, Stride: cols + gap, Data: normals(rng, rows*(cols+gap))}
}

func cloned(m blas32.General) blas32.General {
	m.Data = slices.Clone(m.Data)
	return m
}

var transposes = []blas.Transpose{blas.NoTrans, blas.Trans}

func TestGemmMatchesGonum(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		var packed Packed
		for _, s := range shapes() {
			for _, tA := range transposes {
				for _, tB := range transposes {
					a, b, c := matrix(rng, tA, s.m, s.k, 2), matrix(rng, tB, s.k, s.n, 1), matrix(rng, blas.NoTrans, s.m, s.n, 3)
					beta := []float32{0, 1, -0.5}[rng.IntN(3)]
					want, got := cloned(c), cloned(c)
					blas32.Gemm(tA, tB, 0.7, a, b, beta, want)
					Gemm(tA, tB, 0.7, a, b, beta, got)
					requireClose(t, want.Data, got.Data, 1e-4, "%v %c%c", s, tA, tB)
					if tA == blas.NoTrans {
						packed.Pack(tB, b)
						blas32.Gemm(tA, tB, 1, a, b, beta, want)
						GemmPacked(a, &packed, beta, got)
						requireClose(t, want.Data, got.Data, 2e-4, "packed %v %c", s, tB)
					}
				}
			}
		}
	})
}

func TestGemmInt8IsExact(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		var a, w Quantized
		var packed PackedInt8
		for i, s := range shapes() {
			x, weights := matrix(rng, blas.NoTrans, s.m, s.k, 2), matrix(rng, blas.NoTrans, s.n, s.k, 1)
			if i%2 == 0 { // all at ±127, where a 16-bit sum could saturate
				extreme := func(v float32) float32 { return float32(math.Copysign(1, float64(v))) }
				apply(x.Data, x.Data, extreme)
				apply(weights.Data, weights.Data, extreme)
			}
			a.Quantize(x)
			w.Quantize(weights)
			packed.Pack(w)
			got := matrix(rng, blas.NoTrans, s.m, s.n, 3)
			want, beta := cloned(got), float32(i%3)
			GemmInt8(a, &packed, beta, got)
			blas32.Gemm(blas.NoTrans, blas.Trans, 1, dequantized(a), dequantized(w), beta, want)
			requireClose(t, want.Data, got.Data, 1e-4, "%v", s)
		}
	})
}

func dequantized(q Quantized) blas32.General {
	m := blas32.General{Rows: q.Rows, Cols: q.Cols, Stride: q.Cols + 1, Data: make([]float32, q.Rows*(q.Cols+1))}
	for i := range q.Rows {
		AxpyInt8(q.Scale[i], q.Row(i), m.Data[i*m.Stride:][:q.Cols])
	}
	return m
}

func TestQuantizeKeepsHalfAStep(t *testing.T) {
	m := matrix(rand.New(rand.NewPCG(5, 6)), blas.NoTrans, 3, 50, 0)
	clear(m.Data[:50])
	var q Quantized
	q.Quantize(m)
	back := dequantized(q)
	for i := range m.Rows {
		require.InDeltaSlice(t, m.Data[i*50:][:50], back.Data[i*back.Stride:][:50], 0.501*float64(q.Scale[i]))
	}
}

func TestZeroBetaIgnoresWhatWasThere(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		one := blas32.General{Rows: 1, Cols: 1, Stride: 1, Data: []float32{3}}
		c := blas32.General{Rows: 1, Cols: 1, Stride: 1, Data: []float32{float32(math.NaN())}}
		Gemm(blas.NoTrans, blas.NoTrans, 1, one, one, 0, c)
		require.Equal(t, []float32{9}, c.Data)
	})
}

func TestWrongSizesPanic(t *testing.T) {
	square := blas32.General{Rows: 2, Cols: 2, Stride: 2, Data: make([]float32, 4)}
	short, wide := square, square
	short.Data, wide.Rows = short.Data[:3], 1
	require.Panics(t, func() { Gemm(blas.NoTrans, blas.NoTrans, 1, square, square, 0, short) })
	require.Panics(t, func() { Gemm(blas.NoTrans, blas.NoTrans, 1, square, wide, 0, cloned(square)) })
	require.Panics(t, func() { Axpy(1, square.Data, short.Data) })
}

// BenchmarkGemm reports each product's rate beside gonum's and beside the
// processor's FMA peak, both taken in the same run. Use -cpu 1: gonum runs on
// all cores, and the kernels on one.
func BenchmarkGemm(b *testing.B) {
	for _, s := range []shape{{1, 256, 512}, {8, 256, 512}, {64, 256, 512}, {256, 768, 3072}} {
		b.Run(s.String(), func(b *testing.B) { eachSet(b, func(b *testing.B) { benchmarkShape(b, s) }) })
	}
}

func benchmarkShape(b *testing.B, s shape) {
	rng := rand.New(rand.NewPCG(7, 8))
	c := matrix(rng, blas.NoTrans, s.m, s.n, 0)
	operations := 2 * float64(s.m*s.k*s.n)
	run := func(name string, tA, tB blas.Transpose, prepare func(x, w blas32.General) func()) {
		b.Run(name, func(b *testing.B) {
			x, w := matrix(rng, tA, s.m, s.k, 0), matrix(rng, tB, s.k, s.n, 0)
			product := prepare(x, w)
			for b.Loop() {
				product()
			}
			rate := operations * float64(b.N) / b.Elapsed().Seconds()
			b.ReportMetric(rate/1e9, "GFLOP/s")
			b.ReportMetric(rate/bestRate(operations, func() { blas32.Gemm(tA, tB, 1, x, w, 0, c) }), "x-gonum")
			if active.peak != nil {
				const rounds = 1 << 16
				b.ReportMetric(100*rate/bestRate(float64(rounds*12*2*active.lanes), func() { active.peak(rounds) }), "%peak")
			}
		})
	}
	for _, t := range [][2]blas.Transpose{{blas.NoTrans, blas.NoTrans}, {blas.NoTrans, blas.Trans}, {blas.Trans, blas.NoTrans}} {
		run(fmt.Sprintf("%c%c", t[0], t[1]), t[0], t[1], func(x, w blas32.General) func() {
			return func() { Gemm(t[0], t[1], 1, x, w, 0, c) }
		})
	}
	run("packed", blas.NoTrans, blas.NoTrans, func(x, w blas32.General) func() {
		var packed Packed
		packed.Pack(blas.NoTrans, w)
		return func() { GemmPacked(x, &packed, 0, c) }
	})
	run("int8", blas.NoTrans, blas.Trans, func(x, w blas32.General) func() {
		var q Quantized
		var packed PackedInt8
		q.Quantize(w)
		packed.Pack(q)
		return func() {
			q.Quantize(x)
			GemmInt8(q, &packed, 0, c)
		}
	})
}

// bestRate returns the operations a second of f's quickest call in 20 ms.
func bestRate(operations float64, f func()) (best float64) {
	for begin := time.Now(); time.Since(begin) < 20*time.Millisecond; {
		start := time.Now()
		f()
		best = max(best, operations/time.Since(start).Seconds())
	}
	return best
}
