package kernel

import "math"

// Exp sets dst to eˣ. Results too small for a normal float32 may be zero.
func Exp(dst, x []float32) {
	sameLength(len(dst), len(x))
	active.exp(dst, x)
}

// GELU sets dst to x·Φ(x), the form with the error function that BERT uses.
func GELU(dst, x []float32) {
	sameLength(len(dst), len(x))
	active.gelu(dst, x)
}

// GELUBackward sets dx to dy times the slope of GELU at x.
func GELUBackward(dx, dy, x []float32) {
	sameLength(len(dx), len(dy), len(x))
	active.geluBackward(dx, dy, x)
}

func expGo(dst, x []float32)     { apply(dst, x, exp32) }
func sigmoidGo(dst, x []float32) { apply(dst, x, sigmoid32) }
func tanhGo(dst, x []float32)    { apply(dst, x, tanh32) }

func geluGo(dst, x []float32) {
	apply(dst, x, func(v float32) float32 { return v * normalCDF(v) })
}

func geluBackwardGo(dx, dy, x []float32) {
	for i, v := range x {
		density := exp32(-v*v/2) / (math.Sqrt2 * math.SqrtPi)
		dx[i] = dy[i] * (normalCDF(v) + v*density)
	}
}

func apply(dst, x []float32, f func(float32) float32) {
	for i, v := range x {
		dst[i] = f(v)
	}
}

func exp32(x float32) float32     { return float32(math.Exp(float64(x))) }
func sigmoid32(x float32) float32 { return 1 / (1 + exp32(-x)) }
func tanh32(x float32) float32    { return 2*sigmoid32(2*x) - 1 }
func sqrt32(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func normalCDF(x float32) float32 { return float32(math.Erfc(float64(-x)/math.Sqrt2) / 2) }
