package kernel

import "math"

// A curve is height/(1 + exp(slope·x)) + shift.
type curve struct{ slope, height, shift float32 }

// expConstants are in the order in which curveNEON loads them.
var expConstants = [...]float32{-88, 89, math.Log2E, 355.0 / 512, math.Ln2 - 355.0/512, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1}

// curveNEON applies c to the whole vectors of x or, unless logistic is set, only its exponential.
//
//go:noescape
func curveNEON(dst, x []float32, c *curve, series *[len(expConstants)]float32, logistic bool)

func (c curve) apply(dst, x []float32, logistic bool, twin func(dst, x []float32)) {
	whole := len(x) &^ 3
	curveNEON(dst, x, &c, &expConstants, logistic)
	twin(dst[whole:], x[whole:])
}

func expNEON(dst, x []float32)     { curve{slope: 1}.apply(dst, x, false, expGo) }
func sigmoidNEON(dst, x []float32) { curve{-1, 1, 0}.apply(dst, x, true, sigmoidGo) }
func tanhNEON(dst, x []float32)    { curve{-2, 2, -1}.apply(dst, x, true, tanhGo) }

func lstmForwardNEON(gates, prev, cell, hidden []float32) {
	input, forget, candidate, output := splitGates(gates)
	sigmoidNEON(input, input)
	sigmoidNEON(forget, forget)
	tanhNEON(candidate, candidate)
	sigmoidNEON(output, output)
	for j := range cell {
		cell[j] = forget[j]*prev[j] + input[j]*candidate[j]
	}
	tanhNEON(hidden, cell)
	mulGo(hidden, hidden, output)
}
