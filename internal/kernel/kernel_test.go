package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// eachSet runs a test or benchmark on every set that the processor supports.
func eachSet[T interface{ Run(string, func(T)) bool }](t T, body func(T)) {
	defer func(s set) { active = s }(active)
	for _, active = range supported() {
		t.Run(active.name, body)
	}
}

func normals(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.NormFloat64())
	}
	return x
}

func requireClose(t *testing.T, want, got []float32, tolerance float64, context ...any) {
	t.Helper()
	require.Len(t, got, len(want))
	for i, w := range want {
		if w != got[i] && !(math.Abs(float64(w-got[i])) <= tolerance*max(1, math.Abs(float64(w)))) {
			require.Fail(t, fmt.Sprintf("element %d is %g, want %g", i, got[i], w), context...)
		}
	}
}

// vectors are the operands of one call: five of one length, and the gates of an LSTM.
type vectors struct {
	a, b, c, d, e, gates []float32
	codes                []int8
	result               float32
}

// newVectors cuts the operands from one buffer with gaps between them, so that
// comparing buffers also shows a write out of bounds.
func newVectors(n int) (*vectors, []float32) {
	const gap = 17
	buffer := normals(rand.New(rand.NewPCG(1, uint64(n))), 9*n+7*gap)
	part := func(i, size int) []float32 { return buffer[gap+i*(n+gap):][:size] }
	v := &vectors{a: part(0, n), b: part(1, n), c: part(2, n), d: part(3, n), e: part(4, n), gates: part(5, 4*n), codes: make([]int8, n)}
	for i := range n {
		v.e[i] *= v.e[i]
		v.codes[i] = int8(i*37%255 - 127)
	}
	return v, buffer
}

var loops = []struct {
	name string
	run  func(v *vectors)
}{
	{"Add", func(v *vectors) { Add(v.a, v.b, v.c) }},
	{"Mul", func(v *vectors) { Mul(v.a, v.b, v.c) }},
	{"Axpy", func(v *vectors) { Axpy(0.3, v.a, v.b) }},
	{"Affine", func(v *vectors) { Affine(v.a, v.b, 2, -1) }},
	{"Dot", func(v *vectors) { v.result = Dot(v.a, v.b) }},
	{"Sum", func(v *vectors) { v.result = Sum(v.a) }},
	{"Max", func(v *vectors) { Affine(v.a, v.e, -1, -1); v.result = Max(v.a) }},
	{"Exp", func(v *vectors) { Exp(v.a, v.b) }},
	{"Sigmoid", func(v *vectors) { active.sigmoid(v.a, v.b) }},
	{"Tanh", func(v *vectors) { active.tanh(v.a, v.b) }},
	{"GELU", func(v *vectors) { GELU(v.a, v.b) }},
	{"GELUBackward", func(v *vectors) { GELUBackward(v.a, v.b, v.c) }},
	{"Softmax", func(v *vectors) { v.result = Softmax(v.a) }},
	{"SoftmaxBackward", func(v *vectors) { copy(v.a, v.c); SoftmaxBackward(v.a, v.b) }},
	{"LayerNorm", func(v *vectors) { v.result = LayerNorm(v.a, v.b, v.c, v.d, 1e-3).InvStd }},
	{"LayerNormBackward", func(v *vectors) {
		LayerNormBackward(v.gates[:len(v.a)], v.a, v.b, v.c, v.d, v.e, Moments{0.1, 0.9})
	}},
	{"LSTMForward", func(v *vectors) { LSTMForward(v.gates, v.a, v.b, v.c) }},
	{"LSTMBackward", func(v *vectors) { LSTMBackward(v.gates, v.a, v.b, v.c, v.d) }},
	{"Adam", func(v *vectors) {
		copy(v.b, v.d)
		Adam(v.a, v.b, v.c, v.e, AdamStep{Rate: 0.1, Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, WeightDecay: 0.1, GradScale: 0.5, Step: 3})
	}},
	{"DropoutMask", func(v *vectors) { DropoutMask(v.a, 0.3, 7) }},
	{"QuantizeRow", func(v *vectors) { v.result = quantizeRow(v.codes, v.a) }},
	{"AxpyInt8", func(v *vectors) { AxpyInt8(0.01, v.codes, v.a) }},
}

func TestLoopsMatchTheirTwins(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		tested := active
		for _, loop := range loops {
			for n := range 70 {
				want, wantBuffer := newVectors(n)
				got, gotBuffer := newVectors(n)
				active = portable
				loop.run(want)
				active = tested
				loop.run(got)
				requireClose(t, wantBuffer, gotBuffer, 2e-5, "%s of %d", loop.name, n)
				require.Equal(t, want.codes, got.codes)
				if n > 0 {
					requireClose(t, []float32{want.result}, []float32{got.result}, 2e-5, "%s of %d", loop.name, n)
				}
			}
		}
	})
}

func TestActivationsOverTheirWholeRange(t *testing.T) {
	x := []float32{-1e30, -1000, 1000, 1e30}
	for v := float32(-86); v < 86; v += 0.013 {
		x = append(x, v)
	}
	eachSet(t, func(t *testing.T) {
		check := func(loop func(dst, x []float32), exact func(float64) float64) {
			want, got := make([]float32, len(x)), make([]float32, len(x))
			apply(want, x, func(v float32) float32 { return float32(exact(float64(v))) })
			loop(got, x)
			requireClose(t, want, got, 1e-6)
		}
		check(Exp, math.Exp)
		check(active.tanh, math.Tanh)
		check(active.sigmoid, func(v float64) float64 { return 1 / (1 + math.Exp(-v)) })
		check(GELU, func(v float64) float64 { return v * (1 + math.Erf(v/math.Sqrt2)) / 2 })
	})
}

func TestSoftmaxGivesForbiddenScoresNothing(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := []float32{500, float32(math.Inf(-1)), 500}
		require.InDelta(t, 500+math.Ln2, Softmax(x), 1e-4)
		require.Equal(t, []float32{0.5, 0, 0.5}, x)
	})
}

func TestAdamsFirstStepIsItsRate(t *testing.T) {
	w, g := []float32{1, 1}, []float32{5, -0.01}
	Adam(w, g, make([]float32, 2), make([]float32, 2), AdamStep{Rate: 0.1, Beta1: 0.9, Beta2: 0.999, Epsilon: 1e-8, GradScale: 1, Step: 1})
	requireClose(t, []float32{0.9, 1.1}, w, 1e-5)
	require.Equal(t, []float32{0, 0}, g)
}

func TestAdaGradsStepsShrinkWithTheRoot(t *testing.T) {
	w, m, v := []float32{0}, []float32{0}, []float32{0}
	for range 3 {
		AdaGrad(w, []float32{-7}, m, v, AdamStep{Rate: 1, GradScale: 0.5})
	}
	require.InDelta(t, 1+1/math.Sqrt(2)+1/math.Sqrt(3), w[0], 1e-6)
}

func TestDropoutMaskKeepsTheMean(t *testing.T) {
	mask, other := make([]float32, 1<<16), make([]float32, 1<<16)
	DropoutMask(mask, 0.25, 1)
	DropoutMask(other, 0.25, 2)
	require.Zero(t, slices.Min(mask))
	require.InDelta(t, 1, Sum(mask)/(1<<16), 0.01)
	require.InDelta(t, 1, Dot(mask, other)/(1<<16), 0.02, "masks of neighbouring seeds are independent")
}

func BenchmarkLoops(b *testing.B) {
	const n = 256
	for _, loop := range loops {
		b.Run(loop.name, func(b *testing.B) {
			eachSet(b, func(b *testing.B) {
				v, _ := newVectors(n)
				for b.Loop() {
					loop.run(v)
				}
			})
		})
	}
}
